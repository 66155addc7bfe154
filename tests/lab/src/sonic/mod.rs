//! Community SONiC, over gNMI.

mod address;
mod database;
mod grpc;
mod model;
mod operational;
mod options;
mod patch;
mod proto;
mod rules;
mod service;
mod state;
mod subscribe;

use std::io;
use std::sync::{Arc, LazyLock};

pub use options::{Options, Release, Routing};
use parking_lot::Mutex;
use serde_json::{Value, json};

use self::database::Database;
use self::model::Model;
use self::service::Service;
use self::state::State;
use crate::chassis::Chassis;
use crate::error::Attempt as _;
use crate::https::{self, Server, Version};
use crate::{Device, Error, Fault, Login, Result, Stats, Step};

static MODEL: LazyLock<io::Result<Model>> = LazyLock::new(|| Model::read(include_bytes!("../../schema/sonic.json.gz")));

/// A switch with one ASIC and 32 ports.
pub struct Switch {
    service: Arc<Service>,
    server: Server,
}

impl Switch {
    /// Returns once it listens. It needs no async runtime, and works within one.
    pub fn start(name: &str, options: Options) -> Result<Self> {
        let model = MODEL.as_ref().attempt("read the SONiC schema table")?;
        let factory = parse(&database::factory(name, &options).to_string())?;
        let chassis = Chassis::new(name)?;
        if options.certificate_login {
            chassis.demand_certificate(database::CLIENT)?;
        }
        let service = Arc::new(Service { chassis, state: Mutex::new(State::new(options, model, factory)) });
        let answering = service.clone();
        let server = https::serve_streams(&service.chassis, Version::Http2, move |it| answering.clone().answer(it))?;
        Ok(Self { service, server })
    }

    /// CONFIG_DB, to be indexed by table, key and field.
    pub fn config(&self) -> Value {
        json!(*self.service.state.lock().running())
    }

    /// STATE_DB. `INTERFACE_TABLE` has the VRF that each routed interface is really in.
    pub fn state(&self) -> Value {
        let serial = self.service.chassis.stats().serial;
        self.service.state.lock().state_db(&serial)
    }
}

/// Redis has no empty table.
fn parse(text: &str) -> Result<Database> {
    let parsed = serde_json::from_str::<Database>(text);
    let mut config = parsed.map_err(|error| Error::Refused(format!("this is no config_db.json: {error}")))?;
    config.retain(|_, table| !table.is_empty());
    Ok(config)
}

impl Device for Switch {
    fn name(&self) -> &str {
        &self.service.chassis.name
    }

    fn platform(&self) -> &'static str {
        "sonic"
    }

    fn login(&self) -> Login {
        self.service.chassis.login(self.server.address)
    }

    fn show(&self) -> String {
        format!("{:#}\n", self.config())
    }

    fn startup(&self) -> String {
        format!("{:#}\n", json!(*self.service.state.lock().startup))
    }

    /// Merges fields as `config load` does. `null` in place of a table, an entry or a field removes it.
    fn edit(&self, payload: &str) -> Result<()> {
        let payload =
            serde_json::from_str(payload).map_err(|error| Error::Refused(format!("this is no JSON: {error}")))?;
        let mut state = self.service.state.lock();
        let mut config = json!(*state.running());
        patch::merge(&mut config, payload);
        let config = parse(&config.to_string())?;
        // What was already wrong does not stop an edit by hand.
        if let Err(problem) = state.validate(&config)
            && state.validate(&state.running()).is_ok()
        {
            return Err(Error::Refused(problem));
        }
        state.install(Arc::new(config));
        Ok(())
    }

    fn load(&self, config: &str) -> Result<()> {
        parse(config).map(|config| self.service.state.lock().reload(Arc::new(config)))
    }

    fn stats(&self) -> Stats {
        let stats = self.service.chassis.stats();
        let state = self.service.state.lock();
        Stats { unsaved: state.running() != state.startup, ..stats }
    }

    fn fault(&self, fault: Fault) -> Result<()> {
        if let Fault::PowerOff = fault {
            let mut state = self.service.state.lock();
            let saved = state.startup.clone();
            state.reload(saved);
        }
        self.service.chassis.inject(fault)
    }

    /// The vendor's `validate` takes only a whole configuration, so these are what each accepted Set led to.
    fn payloads(&self) -> Vec<String> {
        self.service.state.lock().results.payloads()
    }

    fn last_read(&self) -> String {
        self.service.chassis.last_read()
    }

    fn steps(&self) -> Vec<Step> {
        self.service.chassis.steps()
    }
}
