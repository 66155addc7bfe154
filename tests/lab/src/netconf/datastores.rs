//! Running and candidate, their locks, and the timer of a confirmed commit.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use super::{Commit, ErrorTag, RpcError, Store};
use crate::yang::Node;

pub(crate) type SessionId = u32;

#[derive(Default)]
pub(crate) struct Datastores {
    pub running: Arc<Node>,
    /// Absent while the candidate has no edits, and so follows running.
    staged: Option<Staged>,
    locks: BTreeMap<Store, Lock>,
    timer: Option<Timer>,
    rollbacks: u64,
}

struct Staged {
    config: Arc<Node>,
    payloads: Vec<Node>,
}

struct Lock {
    session: SessionId,
    user: String,
}

struct Timer {
    deadline: Instant,
    session: SessionId,
    /// With one, the timer outlives its session, and whoever knows the token may settle it.
    persist: Option<String>,
    previous: Arc<Node>,
}

impl Datastores {
    pub(crate) fn holding(running: Arc<Node>) -> Self {
        Self { running, ..Self::default() }
    }

    pub(crate) fn get(&self, store: Store) -> &Arc<Node> {
        self.staged.as_ref().filter(|_| store == Store::Candidate).map_or(&self.running, |staged| &staged.config)
    }

    pub(crate) fn stage(&mut self, config: Node, payload: Node) {
        let mut payloads = self.staged.take().map(|staged| staged.payloads).unwrap_or_default();
        payloads.push(payload);
        self.staged = Some(Staged { config: Arc::new(config), payloads });
    }

    /// The edits that wait in the candidate.
    pub(crate) fn staged_payloads(&self) -> &[Node] {
        self.staged.as_ref().map_or(&[], |staged| &staged.payloads)
    }

    pub(crate) fn is_dirty(&self) -> bool {
        self.staged.is_some()
    }

    pub(crate) fn discard(&mut self) {
        self.staged = None;
    }

    pub(crate) fn is_locked(&self, store: Store) -> bool {
        self.locks.contains_key(&store)
    }

    pub(crate) fn holds(&self, session: SessionId, store: Store) -> bool {
        self.locks.get(&store).is_some_and(|lock| lock.session == session)
    }

    pub(crate) fn locks_held(&self) -> usize {
        self.locks.len()
    }

    pub(crate) fn lock(&mut self, session: SessionId, user: &str, store: Store) -> Result<(), RpcError> {
        if let Some(lock) = self.locks.get(&store) {
            return Err(RpcError::locked(ErrorTag::LockDenied, lock.session, &lock.user));
        }
        let denied = |cause| Err(RpcError::new(ErrorTag::LockDenied, cause).with_info("session-id", 0));
        if store == Store::Candidate && self.is_dirty() {
            return denied("the candidate has changes that are neither committed nor discarded");
        }
        if store == Store::Running && self.timer.as_ref().is_some_and(|timer| timer.session != session) {
            return denied("another session's confirmed commit is in progress");
        }
        self.locks.insert(store, Lock { session, user: user.to_owned() });
        Ok(())
    }

    pub(crate) fn unlock(&mut self, session: SessionId, store: Store) -> Result<(), RpcError> {
        if !self.holds(session, store) {
            return Err(RpcError::new(ErrorTag::OperationFailed, "this session does not hold the lock"));
        }
        self.locks.remove(&store);
        if store == Store::Candidate {
            self.discard();
        }
        Ok(())
    }

    pub(crate) fn may_write(&self, session: SessionId, store: Store) -> Result<(), RpcError> {
        match self.locks.get(&store) {
            Some(lock) if lock.session != session => Err(RpcError::locked(ErrorTag::InUse, lock.session, &lock.user)),
            _ => Ok(()),
        }
    }

    pub(crate) fn commit(&mut self, session: SessionId, commit: &Commit<'_>, now: Instant) -> Result<(), RpcError> {
        self.may_write(session, Store::Running)?;
        self.may_write(session, Store::Candidate)?;
        self.may_settle(session, commit.persist_id)?;
        // A follow-up confirmed commit still goes back to what stood before the first.
        let previous = self.timer.take().map_or_else(|| self.running.clone(), |timer| timer.previous);
        let persist = commit.persist.map(str::to_owned);
        self.timer = commit.timeout.map(|timeout| Timer { deadline: now + timeout, session, persist, previous });
        if let Some(staged) = self.staged.take() {
            self.running = staged.config;
        }
        Ok(())
    }

    pub(crate) fn cancel_commit(&mut self, session: SessionId, persist_id: Option<&str>) -> Result<(), RpcError> {
        if self.timer.is_none() {
            return Err(RpcError::new(ErrorTag::OperationFailed, "no confirmed commit is in progress"));
        }
        self.may_settle(session, persist_id)?;
        self.roll_back();
        Ok(())
    }

    fn may_settle(&self, session: SessionId, persist_id: Option<&str>) -> Result<(), RpcError> {
        let token = self.timer.as_ref().and_then(|timer| timer.persist.as_deref());
        let is_ours = self.timer.as_ref().is_none_or(|timer| timer.session == session && token.is_none());
        match persist_id {
            Some(given) if token != Some(given) => {
                Err(RpcError::new(ErrorTag::InvalidValue, "no confirmed commit has this persist-id"))
            }
            None if !is_ours => Err(RpcError::new(ErrorTag::InUse, "another confirmed commit is in progress")),
            _ => Ok(()),
        }
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.timer.as_ref().map(|timer| timer.deadline)
    }

    /// Undoes the confirmed commit, if one is in progress.
    pub(crate) fn roll_back(&mut self) {
        if let Some(timer) = self.timer.take() {
            self.running = timer.previous;
            self.rollbacks += 1;
        }
    }

    pub(crate) fn rollbacks(&self) -> u64 {
        self.rollbacks
    }

    /// Puts another configuration in place, with nothing staged and nothing to go back to.
    pub(crate) fn reset(&mut self, running: Arc<Node>) {
        (self.running, self.staged, self.timer) = (running, None, None);
    }

    pub(crate) fn end_session(&mut self, session: SessionId) {
        if self.holds(session, Store::Candidate) {
            self.discard();
        }
        self.locks.retain(|_, lock| lock.session != session);
        if self.timer.as_ref().is_some_and(|timer| timer.session == session && timer.persist.is_none()) {
            self.roll_back();
        }
    }
}

impl RpcError {
    pub(crate) fn locked(tag: ErrorTag, session: SessionId, user: &str) -> Self {
        let message = format!("the configuration database is locked by session {session} {user}");
        Self::new(tag, message).with_info("session-id", session)
    }
}
