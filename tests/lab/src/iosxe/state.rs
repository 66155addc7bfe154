//! Everything that one device remembers, and what can be done to it from outside NETCONF.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use russh::keys::{PrivateKey, PublicKey};

use super::access::{Access, USERNAME};
use super::{Datastore, OnCut, Options, factory, quirks, rules, ssh};
use crate::journal::Journal;
use crate::netconf::{BASE, Datastores, RpcError, SessionId, Store};
use crate::wiring::Wiring;
use crate::yang::edit::{self, Operation};
use crate::yang::{Module, Node, Schema, check};
use crate::{Error, Fault, Result, Rule, Stats};

/// The sessions that the lab plays itself. Those of clients are numbered after them.
pub(super) const OWN_SESSION: SessionId = 1;
const FOREIGN_SESSION: SessionId = 2;

pub(super) struct State {
    pub options: Options,
    pub schema: Schema,
    pub modules: &'static [Module],
    pub serial: String,
    pub host_key: PrivateKey,
    pub wiring: Wiring,
    pub access: Access,
    pub stores: Datastores,
    pub startup: Arc<Node>,
    /// Running, as subscribers last heard of it.
    pub announced: Arc<Node>,
    pub connections: BTreeMap<SessionId, Connection>,
    last_session: SessionId,
    pub faults: Faults,
    pub counts: Stats,
    pub journal: Journal,
}

/// A connection ends when its entry is removed.
#[derive(Default)]
pub(super) struct Connection {
    pub user: String,
    /// From the opening of the NETCONF channel until `close-session`.
    pub is_session: bool,
    pub is_stalled: bool,
    /// The notifications yet to be sent, once it has subscribed.
    pub outbox: Option<Vec<Node>>,
}

#[derive(Default)]
pub(super) struct Faults {
    pub rules: Vec<Rule>,
    pub own_lock: Spell,
    pub sync: Spell,
    pub rejects_logins: bool,
    is_off: bool,
    has_foreign_edit: bool,
}

/// A condition that holds for a while after each event.
#[derive(Default)]
pub(super) struct Spell {
    length: Duration,
    until: Option<Instant>,
}

impl Spell {
    fn lasting(millis: u32) -> Self {
        Self { length: Duration::from_millis(millis.into()), until: None }
    }

    pub(super) fn begin(&mut self) {
        self.until = Some(Instant::now() + self.length);
    }

    pub(super) fn is_on(&self) -> bool {
        self.until.is_some_and(|until| Instant::now() < until)
    }
}

/// The configuration in a document: bare, or within `config`, `data`, `edit-config`, `rpc` or `rpc-reply`.
pub(super) fn unwrap_config(document: &str) -> Result<Node, RpcError> {
    fn tops(node: &Arc<Node>) -> Vec<Arc<Node>> {
        match node.name.as_str() {
            "edit-config" => node.children.iter().filter(|child| child.name == "config").flat_map(tops).collect(),
            "rpc" | "rpc-reply" | "config" | "data" => node.children.iter().flat_map(tops).collect(),
            _ => vec![node.clone()],
        }
    }
    Ok(Node { children: tops(&Arc::new(Node::parse(document)?)), ..Node::new(BASE, "config") })
}

impl State {
    pub(super) fn new(
        name: &str,
        options: Options,
        schema: Schema,
        modules: &'static [Module],
        login_key: PublicKey,
    ) -> Result<Self> {
        let password = format!("lab-{:016x}", rand::random::<u64>());
        let config = unwrap_config(&factory::config(name, &password, &options))?;
        let mut state = Self {
            options,
            schema,
            modules,
            serial: format!("LAB{:08X}", rand::random::<u32>()),
            host_key: ssh::new_key()?,
            wiring: Wiring::default(),
            access: Access::new(password, login_key),
            stores: Datastores::holding(Arc::new(config.emptied())),
            startup: Arc::default(),
            announced: Arc::default(),
            connections: BTreeMap::new(),
            last_session: FOREIGN_SESSION,
            faults: Faults::default(),
            counts: Stats::default(),
            journal: Journal::default(),
        };
        state.edit_by_hand(&config)?;
        state.startup = state.stores.running.clone();
        Ok(state)
    }

    /// What `store` would hold after an edit, and the edit as the device understood it.
    pub(super) fn edited(&self, store: Store, payload: &Node, default: Operation) -> Result<(Node, Node), RpcError> {
        let (before, mut payload) = (self.stores.get(store), payload.clone());
        check::payload(self.schema, &mut payload)?;
        quirks::rewrite(&mut payload, before);
        Ok((edit::apply(self.schema, before, &payload, default)?, payload))
    }

    pub(super) fn admit(&self, config: &Node) -> Result<(), RpcError> {
        rules::admit(self.schema, self.options.model, &self.stores.running, config)
    }

    pub(super) fn edit_by_hand(&mut self, payload: &Node) -> Result<(), RpcError> {
        let (config, understood) = self.edited(Store::Running, payload, Operation::Merge)?;
        self.admit(&config)?;
        if self.stores.is_dirty() {
            // Otherwise the next commit would quietly undo it.
            let candidate = self.stores.get(Store::Candidate);
            if let Ok(candidate) = edit::apply(self.schema, candidate, &understood, Operation::Merge) {
                self.stores.stage(candidate, Node::default());
            }
        }
        self.stores.running = Arc::new(quirks::without_repeated_rules(config, &self.stores.running));
        self.faults.sync.begin();
        Ok(())
    }

    pub(super) fn load(&mut self, config: Node) {
        self.access.adopt(&config);
        self.stores.reset(Arc::new(config));
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.stores.running != self.startup
    }

    pub(super) fn has_path(&self) -> bool {
        !self.faults.is_off && self.access.has_path(&self.stores.running)
    }

    pub(super) fn connect(&mut self) -> Option<SessionId> {
        self.has_path().then(|| {
            self.last_session += 1;
            self.connections.insert(self.last_session, Connection::default());
            self.last_session
        })
    }

    pub(super) fn connection(&mut self, session: SessionId, change: impl FnOnce(&mut Connection)) {
        self.connections.get_mut(&session).map(change);
    }

    pub(super) fn disconnect(&mut self, session: SessionId) {
        self.connections.remove(&session);
        self.stores.end_session(session);
    }

    fn disconnect_all(&mut self) {
        while let Some((session, _)) = self.connections.pop_first() {
            self.stores.end_session(session);
        }
    }

    /// Draws the consequences of whatever just changed, the time included.
    pub(super) fn settle(&mut self, now: Instant) {
        if self.stores.deadline().is_some_and(|deadline| deadline <= now) {
            self.stores.roll_back();
        }
        if self.options.on_cut == OnCut::Drop && !self.has_path() {
            self.disconnect_all();
        }
        self.announce_change();
    }

    pub(super) fn stats(&self) -> Stats {
        let count = |which: fn(&&Connection) -> bool| self.connections.values().filter(which).count();
        let has_account = self.access.takes_password(&self.stores.running, USERNAME, &self.access.password);
        Stats {
            open_sessions: count(|connection| connection.is_session),
            stalled: count(|connection| connection.is_stalled),
            rollbacks: self.stores.rollbacks(),
            locks_held: self.stores.locks_held(),
            pending_timer: self.stores.deadline().is_some(),
            candidate_dirty: self.stores.is_dirty(),
            unsaved: self.is_unsaved(),
            reachable: self.has_path() && has_account && !self.faults.rejects_logins,
            serial: self.serial.clone(),
            ..self.counts.clone()
        }
    }

    pub(super) fn inject(&mut self, fault: Fault) -> Result<()> {
        self.wiring.note(&fault);
        match fault {
            Fault::Down { .. } | Fault::Neighbor { .. } => {}
            Fault::At(rule) => self.faults.rules.push(rule),
            Fault::Release => self.release(),
            Fault::HoldLock => self.stores.lock(FOREIGN_SESSION, "colleague", Store::Running)?,
            Fault::LockAfterWrite { millis } => self.faults.own_lock = Spell::lasting(millis),
            Fault::SlowSync { millis } => self.faults.sync = Spell::lasting(millis),
            Fault::ForeignEdit { payload } => self.stage_foreign_edit(&payload)?,
            Fault::RejectLogins => self.faults.rejects_logins = true,
            Fault::DropSessions => self.disconnect_all(),
            Fault::Unplug => self.unplug(),
            Fault::PowerOff => {
                self.unplug();
                self.stores.end_session(FOREIGN_SESSION);
                self.stores.reset(self.startup.clone());
            }
            Fault::PowerOn => self.faults.is_off = false,
            Fault::ChangeHostKey => self.host_key = ssh::new_key()?,
            Fault::ChangeSerial { serial } => self.serial = serial,
            Fault::ExpireTimer if self.stores.deadline().is_none() => {
                return Err(Error::Refused("no rollback timer is running".to_owned()));
            }
            Fault::ExpireTimer => self.stores.roll_back(),
            Fault::ExpireTokens => return Err(Error::no_such_fault()),
            Fault::Clear => self.clear(),
        }
        Ok(())
    }

    fn release(&mut self) {
        self.connections.values_mut().for_each(|connection| connection.is_stalled = false);
    }

    fn unplug(&mut self) {
        self.faults.is_off = true;
        self.disconnect_all();
    }

    fn stage_foreign_edit(&mut self, payload: &str) -> Result<()> {
        if self.options.datastore == Datastore::Running {
            return Err(Error::Refused("this device has no candidate".to_owned()));
        }
        self.stores.may_write(FOREIGN_SESSION, Store::Candidate)?;
        let (config, payload) = self.edited(Store::Candidate, &unwrap_config(payload)?, Operation::Merge)?;
        self.stores.stage(config, payload);
        self.faults.has_foreign_edit = true;
        Ok(())
    }

    fn clear(&mut self) {
        if self.faults.has_foreign_edit && !self.stores.is_locked(Store::Candidate) {
            self.stores.discard();
        }
        self.faults = Faults::default();
        self.stores.end_session(FOREIGN_SESSION);
        self.release();
    }
}
