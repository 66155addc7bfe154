//! A switch's databases, and the pipeline that a Set goes through.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::watch;

use super::database::{Database, changes, entries, entry, text};
use super::model::Model;
use super::patch::{Action, Operation, simulate};
use super::{Options, rules};
use crate::Step;
use crate::journal::Journal;

const INTERFACE_TABLES: [&str; 3] = ["INTERFACE", "PORTCHANNEL_INTERFACE", "VLAN_INTERFACE"];

pub(super) struct State {
    pub options: Options,
    pub startup: Arc<Database>,
    /// The configuration after each Set that was carried out.
    pub results: Journal,
    model: &'static Model,
    running: watch::Sender<Arc<Database>>,
    /// The VRF that each routed interface is really in.
    vrfs: BTreeMap<String, String>,
}

pub(super) enum Refusal {
    /// The configuration that would result does not pass the models.
    Invalid,
    Other(String),
}

impl State {
    pub(super) fn new(options: Options, model: &'static Model, factory: Database) -> Self {
        let (startup, results) = (Arc::new(factory), Journal::default());
        Self { options, running: watch::Sender::new(startup.clone()), startup, results, model, vrfs: BTreeMap::new() }
    }

    pub(super) fn running(&self) -> Arc<Database> {
        self.running.borrow().clone()
    }

    pub(super) fn follow(&self) -> watch::Receiver<Arc<Database>> {
        self.running.subscribe()
    }

    /// The interface manager passes over a move between VRFs unless the interface was removed in between.
    pub(super) fn install(&mut self, config: Arc<Database>) {
        let routed = INTERFACE_TABLES.iter().flat_map(|table| entries(&config, table));
        let mut before = std::mem::take(&mut self.vrfs);
        for (name, interface) in routed.filter(|(key, _)| !key.contains('|')) {
            let vrf = before.remove(name).unwrap_or_else(|| text(interface, "vrf_name").to_owned());
            self.vrfs.insert(name.to_owned(), vrf);
        }
        self.running.send_replace(config);
    }

    /// As at a restart, every daemon starts from this configuration.
    pub(super) fn reload(&mut self, config: Arc<Database>) {
        self.vrfs.clear();
        self.install(config);
    }

    pub(super) fn state_db(&self, serial: &str) -> Value {
        let mut tables = json!({"EEPROM_INFO": {
            "0x21": {"Name": "Product Name", "Value": "LAB-32X100G"},
            "0x23": {"Name": "Serial Number", "Value": serial},
        }});
        for (name, vrf) in &self.vrfs {
            tables["INTERFACE_TABLE"][name] = json!({"vrf": vrf});
        }
        tables
    }

    pub(super) fn validate(&self, config: &Database) -> Result<(), String> {
        self.model.check(config, self.options.release).and_then(|()| rules::check(config))
    }

    /// Saves too, with whatever else was unsaved.
    pub(super) fn set(&mut self, operations: &[Operation]) -> Result<(), Refusal> {
        let target = Arc::new(self.target(operations)?);
        self.results.record(Step::Edit, &json!(*target).to_string());
        self.install(target.clone());
        self.startup = target;
        Ok(())
    }

    /// Fails at the first entry that holds `node`. The entries before it stay, unsaved.
    pub(super) fn set_until(&mut self, operations: &[Operation], node: &str) {
        let Ok(target) = self.target(operations) else { return };
        let before = self.running();
        let mut config = Database::clone(&before);
        for (table, key) in changes(&before, &target) {
            let (names, wanted) = (vec![table.into(), key.replace('/', "~1")], entry(&target, table, key));
            if (Operation { names, action: Action::Add(json!(wanted)) }).touches(node) {
                break;
            }
            let entries = config.entry(table.to_owned()).or_default();
            entries.remove(key);
            entries.extend(wanted.map(|wanted| (key.to_owned(), wanted.clone())));
        }
        config.retain(|_, table| !table.is_empty());
        self.install(Arc::new(config));
    }

    fn target(&self, operations: &[Operation]) -> Result<Database, Refusal> {
        let (before, release) = (self.running(), self.options.release);
        let target = simulate(&before, operations, release).map_err(Refusal::Other)?;
        let refuse = |why: String| Err(Refusal::Other(why));
        if let Some((name, _)) = target.iter().find(|(_, table)| table.is_empty()) {
            return refuse(format!("the patch would leave the table {name} empty"));
        }
        let changes = changes(&before, &target);
        if let Some((name, _)) = changes.iter().find(|(name, _)| !self.model.has(name, release)) {
            return refuse(format!("the patch changes {name}, which has no YANG model"));
        }
        let loopback = ("LOOPBACK_INTERFACE", "Loopback0");
        if changes.contains(&loopback) && entry(&target, loopback.0, loopback.1).is_none() {
            return refuse("Loopback0 cannot be removed".into());
        }
        self.validate(&target).map_err(|_| Refusal::Invalid)?;
        Ok(target)
    }
}
