//! How the device answers each request.

use std::sync::Arc;
use std::time::Instant;

use super::notifications::NOTIFICATION;
use super::state::{OWN_SESSION, State};
use super::{CISCO_IA, Datastore, quirks, rules};
use crate::Step;
use crate::netconf::{BASE, Commit, Edit, ErrorTag, Request, RpcError, SessionId, Store};
use crate::yang::{Node, filter};

/// The contents of an `rpc-reply`.
pub(super) type Answer = Result<Vec<Node>, RpcError>;

impl State {
    pub(super) fn step(&self, request: &Request<'_>) -> Step {
        match request {
            Request::Get { .. } | Request::GetConfig { .. } => Step::Read,
            Request::Edit(_) => Step::Edit,
            Request::Lock(_) => Step::Lock,
            Request::Unlock(_) => Step::Unlock,
            Request::Validate(_) => Step::Validate,
            Request::Commit(Commit { timeout: None, .. }) if self.stores.deadline().is_some() => Step::Confirm,
            Request::Commit(_) => Step::Commit,
            Request::CancelCommit { .. } => Step::Cancel,
            Request::Discard => Step::Discard,
            Request::Close => Step::Close,
            Request::Vendor(operation) if operation.name == "save-config" => Step::Save,
            Request::Kill(_) | Request::Vendor(_) => Step::Other,
        }
    }

    pub(super) fn answer(&mut self, session: SessionId, request: &Request<'_>) -> Answer {
        self.supports(request)?;
        match request {
            Request::Get { filter } => {
                let mut data = self.view(Store::Running);
                data.children.extend(self.operational(|root| filter.is_none_or(|filter| filter.has(root))));
                return Ok(self.data(data, *filter));
            }
            Request::GetConfig { source, filter } => return Ok(self.data(self.view(*source), *filter)),
            Request::Vendor(request)
                if (&*request.namespace, &*request.name) == (NOTIFICATION, "create-subscription") =>
            {
                self.subscribe(session, request)?;
            }
            Request::Vendor(operation) => return self.vendor_operation(operation),
            Request::Edit(edit) => self.edit(session, edit)?,
            Request::Lock(store) => self.lock(session, *store)?,
            Request::Unlock(store) => self.stores.unlock(session, *store)?,
            Request::Validate(store) => self.admit(self.stores.get(*store))?,
            Request::Commit(commit) => self.commit(session, commit)?,
            Request::CancelCommit { persist_id } => self.stores.cancel_commit(session, *persist_id)?,
            Request::Discard => {
                self.stores.may_write(session, Store::Candidate)?;
                self.stores.discard();
            }
            Request::Close => {
                self.stores.end_session(session);
                self.connection(session, |connection| connection.is_session = false);
            }
            Request::Kill(other) if *other != session && self.connections.contains_key(other) => {
                self.disconnect(*other)
            }
            Request::Kill(other) => {
                return Err(RpcError::new(ErrorTag::InvalidValue, format!("session {other} cannot be killed")));
            }
        }
        Ok(acknowledgement(Step::Other))
    }

    /// Turning the candidate on withdraws writable-running.
    fn supports(&self, request: &Request<'_>) -> Result<(), RpcError> {
        let datastore = self.options.datastore;
        let store = match request {
            Request::Edit(Edit { target: Store::Running, .. }) if datastore != Datastore::Running => {
                return Err(RpcError::unsupported("the capability :writable-running"));
            }
            Request::Commit(Commit { timeout: Some(_), .. }) | Request::CancelCommit { .. }
                if datastore != Datastore::Candidate =>
            {
                return Err(RpcError::unsupported("the capability :confirmed-commit"));
            }
            Request::Commit(_) | Request::Discard => Store::Candidate,
            Request::GetConfig { source: store, .. } | Request::Edit(Edit { target: store, .. }) => *store,
            Request::Lock(store) | Request::Unlock(store) | Request::Validate(store) => *store,
            _ => Store::Running,
        };
        if store == Store::Candidate && datastore == Datastore::Running {
            return Err(RpcError::unsupported("the capability :candidate"));
        }
        Ok(())
    }

    fn data(&self, all: Node, wanted: Option<&Node>) -> Vec<Node> {
        let children = match wanted {
            Some(wanted) => filter::select(self.schema, &all, wanted),
            None => all.children,
        };
        vec![Node { children, ..Node::new(BASE, "data") }]
    }

    /// The device's own work stands in the way, unless the session took the lock before that began.
    fn is_free(&self, session: SessionId, tag: ErrorTag) -> Result<(), RpcError> {
        if self.faults.sync.is_on() {
            return Err(rules::syncing());
        }
        if self.faults.own_lock.is_on() && !self.stores.holds(session, Store::Running) {
            return Err(RpcError::locked(tag, OWN_SESSION, "yang_mgmt_infra"));
        }
        Ok(())
    }

    fn lock(&mut self, session: SessionId, store: Store) -> Result<(), RpcError> {
        self.is_free(session, ErrorTag::LockDenied)?;
        let user = self.connections.get(&session).map_or("", |connection| &connection.user);
        self.stores.lock(session, user, store)
    }

    fn edit(&mut self, session: SessionId, edit: &Edit<'_>) -> Result<(), RpcError> {
        self.is_free(session, ErrorTag::InUse)?;
        self.stores.may_write(session, edit.target)?;
        let (config, payload) = self.edited(edit.target, edit.config, edit.default)?;
        match edit.target {
            _ if edit.test_only => self.admit(&config)?,
            Store::Candidate => self.stores.stage(config, payload),
            Store::Running => {
                self.admit(&config)?;
                self.stores.running = Arc::new(quirks::without_repeated_rules(config, &self.stores.running));
                self.faults.own_lock.begin();
            }
        }
        Ok(())
    }

    fn commit(&mut self, session: SessionId, commit: &Commit<'_>) -> Result<(), RpcError> {
        self.is_free(session, ErrorTag::InUse)?;
        let writes = self.stores.is_dirty();
        if writes {
            self.admit(self.stores.get(Store::Candidate))?;
        }
        let timeout = commit.timeout.map(|timeout| timeout / self.options.timer_speed.get());
        let before = self.stores.running.clone();
        self.stores.commit(session, &Commit { timeout, ..*commit }, Instant::now())?;
        self.counts.commits += 1;
        if writes {
            self.stores.running = Arc::new(quirks::without_repeated_rules(Node::clone(&self.stores.running), &before));
            self.faults.own_lock.begin();
        }
        Ok(())
    }

    fn vendor_operation(&mut self, operation: &Node) -> Answer {
        match (&*operation.namespace, operation.name.as_str()) {
            (CISCO_IA, "save-config") => {
                self.startup = self.stores.running.clone();
                self.counts.saves += 1;
                Ok(acknowledgement(Step::Save))
            }
            (CISCO_IA, "sync-from") => {
                self.faults.sync.begin();
                Ok(vec![output("result", "Sync started")])
            }
            (CISCO_IA, "is-syncing") => {
                let syncing = self.faults.sync.is_on();
                let locked = self.stores.is_locked(Store::Running) || self.faults.own_lock.is_on();
                Ok(vec![
                    output("result", if syncing { "Sync in progress" } else { "No sync in progress" }),
                    output("syncing", syncing),
                    output("syncs-pending", false),
                    output("running-datastore-locked", locked),
                    output("candidate-datastore-locked", self.stores.is_locked(Store::Candidate)),
                    output("candidate-datastore-dirty", self.stores.is_dirty()),
                ])
            }
            (namespace, name) => Err(RpcError::unsupported(&format!("{{{namespace}}}{name}"))),
        }
    }
}

/// What success looks like when there is nothing to report.
pub(super) fn acknowledgement(step: Step) -> Vec<Node> {
    vec![match step {
        Step::Read => Node::new(BASE, "data"),
        Step::Save => output("result", "Save running-config successful"),
        _ => Node::new(BASE, "ok"),
    }]
}

fn output(name: &str, value: impl ToString) -> Node {
    Node { text: value.to_string(), ..Node::new(CISCO_IA, name) }
}
