//! Cisco IOS-XE, over NETCONF.

mod access;
mod factory;
mod links;
mod notifications;
mod operations;
mod options;
mod quirks;
mod rules;
mod secrets;
mod session;
mod shared;
mod ssh;
mod state;
mod status;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};

pub use options::{Datastore, Model, OnCut, Options, Release};
use russh::keys::HashAlg;
use russh::keys::ssh_key::LineEnding;
use tokio::task::JoinSet;

use self::shared::Shared;
use self::state::State;
use crate::error::Attempt as _;
use crate::yang::Table;
use crate::{Device, Error, Fault, Identity, Login, Result, Stats, Step, background};

const NATIVE: &str = "http://cisco.com/ns/yang/Cisco-IOS-XE-native";
const CISCO_IA: &str = "http://cisco.com/yang/cisco-ia";

static TABLE: LazyLock<io::Result<Table>> =
    LazyLock::new(|| Table::read(include_bytes!("../../schema/iosxe.jsonl.gz")));

/// A Catalyst 9000 or 8000V.
pub struct Switch {
    name: String,
    shared: Arc<Shared>,
    address: SocketAddr,
    second_address: Option<SocketAddr>,
    private_key: String,
    /// Dropping these closes every socket.
    _tasks: JoinSet<()>,
}

impl Switch {
    /// Returns once it listens. It needs no async runtime, and works within one.
    pub fn start(name: &str, options: Options) -> Result<Self> {
        let table = TABLE.as_ref().attempt("read the IOS-XE schema table")?;
        let model = options.model.name();
        let schema = table.root(model, options.release.bit());
        let schema = schema.ok_or_else(|| Error::Invalid(format!("the IOS-XE schema table lacks {model}")))?;
        let (twin, login_key) = (options.twin, ssh::new_key()?);
        let state = State::new(name, options, schema, table.modules(model), login_key.public_key().clone())?;
        let shared = Arc::new(Shared::new(state));

        let _background = background::runtime()?.enter();
        let mut tasks = JoinSet::new();
        tasks.spawn(shared.clone().run_timer());
        let address = ssh::listen(&shared, &mut tasks)?;
        let second_address = twin.then(|| ssh::listen(&shared, &mut tasks)).transpose()?;
        let private_key = login_key.to_openssh(LineEnding::LF).attempt("encode the login key")?.to_string();
        Ok(Self { name: name.to_owned(), shared, address, second_address, private_key, _tasks: tasks })
    }

    /// The text of every element of the running configuration at a path of local names below `native`, such as
    /// `vlan/vlan-list/name`.
    pub fn values(&self, path: &str) -> Vec<String> {
        let running = self.shared.read(|state| state.stores.running.clone());
        running.select(&format!("native/{path}")).into_iter().map(|node| node.text.clone()).collect()
    }

    /// Like [`Self::values`], with each element's name. `*` stands for any name.
    pub fn leaves(&self, path: &str) -> Vec<(String, String)> {
        let running = self.shared.read(|state| state.stores.running.clone());
        let found = running.select(&format!("native/{path}"));
        found.into_iter().map(|node| (node.name.clone(), node.text.clone())).collect()
    }
}

impl Device for Switch {
    fn name(&self) -> &str {
        &self.name
    }

    fn platform(&self) -> &'static str {
        "iosxe"
    }

    fn login(&self) -> Login {
        self.shared.read(|state| Login {
            address: self.address,
            second_address: self.second_address,
            username: access::USERNAME.to_owned(),
            password: state.access.password.clone(),
            enable_password: None,
            private_key: Some(self.private_key.clone()),
            client_certificate: None,
            prefers_key: state.options.key_login,
            identity: Identity::HostKey(state.host_key.fingerprint(HashAlg::Sha256).to_string()),
        })
    }

    fn show(&self) -> String {
        self.shared.read(|state| state.stores.running.clone()).pretty()
    }

    fn startup(&self) -> String {
        self.shared.read(|state| state.startup.clone()).pretty()
    }

    fn edit(&self, payload: &str) -> Result<()> {
        let payload = state::unwrap_config(payload)?;
        Ok(self.shared.update(|state| state.edit_by_hand(&payload))?)
    }

    fn load(&self, config: &str) -> Result<()> {
        let config = state::unwrap_config(config)?;
        self.shared.update(|state| state.load(config));
        Ok(())
    }

    fn stats(&self) -> Stats {
        self.shared.read(State::stats)
    }

    fn fault(&self, fault: Fault) -> Result<()> {
        self.shared.update(|state| state.inject(fault))
    }

    fn payloads(&self) -> Vec<String> {
        self.shared.read(|state| state.journal.payloads())
    }

    fn last_read(&self) -> String {
        self.shared.read(|state| state.journal.last_read())
    }

    fn steps(&self) -> Vec<Step> {
        self.shared.read(|state| state.journal.steps())
    }
}
