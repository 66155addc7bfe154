//! Cisco NX-OS, over NX-API REST.

mod api;
mod body;
mod classes;
mod factory;
mod naming;
mod object;
mod operational;
mod options;
mod platform;
mod query;
mod read;
mod refusal;
mod rules;
mod state;
mod values;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use options::Options;

use self::body::Body;
use self::state::State;
use crate::chassis::USERNAME;
use crate::https::{self, Server};
use crate::{Device, Fault, Login, Result, Stats, Step};

/// A Nexus 9000.
pub struct Switch {
    state: Arc<State>,
    server: Server,
}

impl Switch {
    /// Returns once it listens. It needs no async runtime, and works within one.
    pub fn start(name: &str, options: Options) -> Result<Self> {
        let state = Arc::new(State::new(name, options)?);
        let served = state.clone();
        let server = https::serve(&state.chassis, move |request| api::answer(served.clone(), request))?;
        Ok(Self { state, server })
    }

    /// Like [`Device::edit`], for a body that is posted to `dn`.
    pub fn post(&self, dn: &str, payload: &str) -> Result<()> {
        Ok(self.state.post(dn, &Body::parse(payload)?)?)
    }

    /// Each object of the running configuration by its DN, with its class and the properties that are set.
    pub fn objects(&self) -> BTreeMap<String, (&'static str, BTreeMap<String, String>)> {
        let mut found = BTreeMap::new();
        self.state.running().flatten("sys".to_owned(), &mut found);
        found
    }

    /// What a property reads as, whether or not it is set.
    pub fn effective(&self, dn: &str, property: &str) -> Option<String> {
        let (class, mut set) = self.objects().remove(dn)?;
        let default = || Some(values::unset(class, property, self.state.platform.property(class, property)?).into());
        set.remove(property).or_else(default)
    }

    /// A line for each object that can be deleted, and for each property that is set and does not name its object.
    pub fn settings(&self) -> BTreeSet<String> {
        let mut lines = BTreeSet::new();
        self.state.running().add_settings("sys", &mut lines);
        lines
    }

    /// What a property was set to. The DN is spelt as the device spells it.
    pub fn value(&self, dn: &str, property: &str) -> Option<String> {
        self.objects().remove(dn)?.1.remove(property)
    }
}

impl Device for Switch {
    fn name(&self) -> &str {
        &self.state.chassis.name
    }

    fn platform(&self) -> &'static str {
        "nxos"
    }

    fn login(&self) -> Login {
        self.state.chassis.login(self.server.address)
    }

    fn show(&self) -> String {
        format!("{:#}\n", self.state.running().to_body())
    }

    fn startup(&self) -> String {
        format!("{:#}\n", self.state.startup().to_body())
    }

    /// The body names its own place with `dn`, unless it is `sys` or a child of that.
    fn edit(&self, payload: &str) -> Result<()> {
        let body = Body::parse(payload)?;
        Ok(self.state.post(body.attribute("dn").unwrap_or("sys"), &body)?)
    }

    fn load(&self, config: &str) -> Result<()> {
        Ok(self.state.load(config)?)
    }

    fn stats(&self) -> Stats {
        let (state, stats) = (&self.state, self.state.chassis.stats());
        let reachable = stats.reachable && state.takes_password(USERNAME, &state.chassis.password);
        Stats { unsaved: state.running() != state.startup(), reachable, ..stats }
    }

    fn fault(&self, fault: Fault) -> Result<()> {
        match fault {
            Fault::ExpireTokens => {
                self.state.expire_tokens();
                return Ok(());
            }
            Fault::PowerOff => self.state.restart(),
            _ => {}
        }
        self.state.chassis.inject(fault)
    }

    fn payloads(&self) -> Vec<String> {
        self.state.chassis.payloads()
    }

    fn last_read(&self) -> String {
        self.state.chassis.last_read()
    }

    fn steps(&self) -> Vec<Step> {
        self.state.chassis.steps()
    }
}
