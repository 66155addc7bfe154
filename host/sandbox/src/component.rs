//! A provider that is compiled, linked and ready to be instantiated.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use linecard_intent::Scrubber;
use linecard_transport::https::ReadGrant;
use wasmtime::Store;
use wasmtime::component::{InstancePre, Linker};

use crate::bindings::{bootstrap, config, describe, lowering, probe, query, save, state, transaction, watch};
use crate::clock::Clock;
use crate::host::{Access, Call, Host, Setting};
use crate::text::printable;
use crate::{CallError, Description, Exports, Instance, Link, LoadError, StopReason, Terms, inspect};

/// Clones share the compiled code, which is freed with the last of them.
#[derive(Clone)]
pub struct Component(pub(crate) Arc<Loaded>);

pub(crate) struct Loaded {
    pub(crate) code: Code,
    digest: String,
    description: Description,
    /// Compiled once, and not for each instance.
    post_grants: BTreeMap<String, Arc<ReadGrant>>,
}

pub(crate) struct Code {
    pre: InstancePre<Host>,
    clock: Arc<Clock>,
    describe: describe::GuestIndices,
    config: config::GuestIndices,
    probe: Option<probe::GuestIndices>,
    transaction: Option<transaction::GuestIndices>,
    save: Option<save::GuestIndices>,
    watch: Option<watch::GuestIndices>,
    lower: Option<lowering::GuestIndices>,
    state: Option<state::GuestIndices>,
    query: Option<query::GuestIndices>,
    bootstrap: Option<bootstrap::GuestIndices>,
}

/// One instance of the code, with its own memory.
pub(crate) struct Guest {
    pub(crate) store: Store<Host>,
    pub(crate) config: config::Guest,
    pub(crate) probe: Option<probe::Guest>,
    pub(crate) transaction: Option<transaction::Guest>,
    pub(crate) save: Option<save::Guest>,
    pub(crate) watch: Option<watch::Guest>,
    pub(crate) lower: Option<lowering::Guest>,
    pub(crate) state: Option<state::Guest>,
    pub(crate) query: Option<query::Guest>,
    pub(crate) bootstrap: Option<bootstrap::Guest>,
}

impl Component {
    /// The digest of the component's own bytes, wherever they came from.
    pub fn digest(&self) -> &str {
        &self.0.digest
    }

    pub fn description(&self) -> &Description {
        &self.0.description
    }

    pub fn exports(&self) -> Exports {
        let code = &self.0.code;
        Exports {
            probe: code.probe.is_some(),
            transaction: code.transaction.is_some(),
            save: code.save.is_some(),
            watch: code.watch.is_some(),
            lower: code.lower.is_some(),
            state: code.state.is_some(),
            query: code.query.is_some(),
            bootstrap: code.bootstrap.is_some(),
        }
    }

    /// The names of its imports, and of its exports.
    pub fn interfaces(&self) -> (Vec<String>, Vec<String>) {
        inspect::names(self.0.code.pre.component())
    }

    /// A fresh instance, which knows nothing of any other. Without a link, every device is unreachable.
    pub async fn instantiate(
        &self,
        terms: &Terms,
        scrubber: Scrubber,
        link: Option<Link>,
    ) -> Result<Instance, CallError> {
        let description = self.description();
        let grants = terms.grants.intersection(&description.read_grants);
        let setting = Setting {
            provider: description.name.clone(),
            transport: Some(description.transport),
            budget: terms.budget,
            grants: grants.clone().cloned().collect(),
            post_grants: grants.filter_map(|grant| self.0.post_grants.get(grant).cloned()).collect(),
            login: description.login.clone().unwrap_or_default(),
            scrubber,
            link,
        };
        Ok(Instance::start(self.clone(), setting).await?)
    }
}

impl fmt::Debug for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let description = self.description();
        write!(f, "{} {} ({})", description.name, description.version, self.digest())
    }
}

impl Loaded {
    /// Tries the code out under the default budget, and keeps what it says of itself.
    pub(crate) async fn describe(code: Code, digest: String) -> Result<Self, LoadError> {
        let setting = Arc::new(Setting { provider: digest.clone(), ..Setting::default() });
        let (mut store, instance) = code.instantiate(&setting).await.map_err(LoadError::Stopped)?;
        let export = code.describe.load(&mut store, &instance).map_err(mismatch)?;
        let mut guest = code.bind(store, &instance).map_err(mismatch)?;

        guest.store.data_mut().enter(Call { name: "describe", access: Access::None });
        let outcome = code.clock.limit(&setting.budget, export.call_describe(&mut guest.store)).await;
        let described = guest.store.data_mut().leave(outcome).map_err(LoadError::Stopped)?;
        let description = Description::check(described).map_err(LoadError::BadDescription)?;
        let compile = |grant: &String| Some((grant.clone(), Arc::new(grant.parse().ok()?)));
        let post_grants = description.read_grants.iter().filter_map(compile).collect();
        Ok(Self { code, digest, description, post_grants })
    }
}

impl Code {
    pub(crate) fn link(
        linker: &Linker<Host>,
        component: &wasmtime::component::Component,
        exports: Exports,
        clock: Arc<Clock>,
    ) -> Result<Self, LoadError> {
        let pre = linker.instantiate_pre(component).map_err(mismatch)?;
        Ok(Self {
            describe: describe::GuestIndices::new(&pre).map_err(mismatch)?,
            config: config::GuestIndices::new(&pre).map_err(mismatch)?,
            probe: exports.probe.then(|| probe::GuestIndices::new(&pre)).transpose().map_err(mismatch)?,
            transaction: (exports.transaction.then(|| transaction::GuestIndices::new(&pre)).transpose())
                .map_err(mismatch)?,
            save: exports.save.then(|| save::GuestIndices::new(&pre)).transpose().map_err(mismatch)?,
            watch: exports.watch.then(|| watch::GuestIndices::new(&pre)).transpose().map_err(mismatch)?,
            lower: exports.lower.then(|| lowering::GuestIndices::new(&pre)).transpose().map_err(mismatch)?,
            state: exports.state.then(|| state::GuestIndices::new(&pre)).transpose().map_err(mismatch)?,
            query: exports.query.then(|| query::GuestIndices::new(&pre)).transpose().map_err(mismatch)?,
            bootstrap: exports.bootstrap.then(|| bootstrap::GuestIndices::new(&pre)).transpose().map_err(mismatch)?,
            pre,
            clock,
        })
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(crate) async fn start(&self, setting: &Arc<Setting>) -> Result<Guest, StopReason> {
        let (store, instance) = self.instantiate(setting).await?;
        self.bind(store, &instance).map_err(|error| StopReason::Trap(mismatch(error).to_string()))
    }

    /// Start functions are guest code too, so this runs under the budget and without the device.
    async fn instantiate(
        &self,
        setting: &Arc<Setting>,
    ) -> Result<(Store<Host>, wasmtime::component::Instance), StopReason> {
        let mut store = Host::store(self.pre.engine(), Arc::clone(setting));
        Clock::attach(&mut store);
        let outcome = self.clock.limit(&setting.budget, self.pre.instantiate_async(&mut store)).await;
        let instance = store.data_mut().leave(outcome)?;
        Ok((store, instance))
    }

    fn bind(&self, mut store: Store<Host>, instance: &wasmtime::component::Instance) -> wasmtime::Result<Guest> {
        Ok(Guest {
            config: self.config.load(&mut store, instance)?,
            probe: self.probe.as_ref().map(|found| found.load(&mut store, instance)).transpose()?,
            transaction: self.transaction.as_ref().map(|found| found.load(&mut store, instance)).transpose()?,
            save: self.save.as_ref().map(|found| found.load(&mut store, instance)).transpose()?,
            watch: self.watch.as_ref().map(|found| found.load(&mut store, instance)).transpose()?,
            lower: self.lower.as_ref().map(|found| found.load(&mut store, instance)).transpose()?,
            state: self.state.as_ref().map(|found| found.load(&mut store, instance)).transpose()?,
            query: self.query.as_ref().map(|found| found.load(&mut store, instance)).transpose()?,
            bootstrap: self.bootstrap.as_ref().map(|found| found.load(&mut store, instance)).transpose()?,
            store,
        })
    }
}

fn mismatch(error: wasmtime::Error) -> LoadError {
    LoadError::Mismatch(printable(&format!("{error:#}")))
}
