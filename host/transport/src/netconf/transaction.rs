//! Changing a device: lock, edit, commit, confirm, unlock.
//!
//! The candidate datastore is shared with every other session. A device grants its lock only while it holds no
//! uncommitted edits (RFC 6241, section 7.5), so under the lock all edits in it are ours. Nothing here commits or
//! discards without that lock.

use std::time::Duration;

use tokio::time::Instant;

use super::reply::Expect;
use super::{Session, check_fragment};
use crate::Error;
use crate::backoff::Backoff;
use crate::ssh::connection_lost;

/// A device that counts whole seconds may roll back this much early.
const CLOCK_TICK: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Datastore {
    Running,
    Candidate,
}

impl Datastore {
    fn as_target(self) -> &'static str {
        match self {
            Self::Running => "<target><running/></target>",
            Self::Candidate => "<target><candidate/></target>",
        }
    }
}

/// What we hold on the device, and so must undo.
#[derive(Debug)]
pub(super) struct Transaction {
    /// Where edits go.
    target: Datastore,
    /// Whether running is locked as well as a candidate target.
    guards_running: bool,
    /// Whether the candidate may differ from running.
    staged: bool,
    timer: Option<RollbackTimer>,
}

#[derive(Clone, Copy, Debug)]
struct RollbackTimer {
    /// From before the commit was sent, so never later than the device's own start.
    started: Instant,
    length: Duration,
}

impl RollbackTimer {
    fn has_run_out(self) -> bool {
        self.started.elapsed() + CLOCK_TICK >= self.length
    }
}

impl Session {
    /// Locks the candidate if there is one, and running. Does nothing if the lock is ours already.
    ///
    /// Backs off while someone else is in the way, holding nothing meanwhile; then [`Error::Busy`] names them.
    pub async fn lock(&mut self) -> Result<(), Error> {
        if self.held().is_ok() {
            return Ok(());
        }
        let target = match (self.abilities().atomic, self.hello.writes_running()) {
            (true, _) => Datastore::Candidate,
            (false, true) => Datastore::Running,
            (false, false) => return Err(Error::Unsupported("a writable datastore, running or candidate".into())),
        };
        let mut backoff = Backoff::new(self.deadlines.lock);
        loop {
            match self.try_lock(target).await {
                Err(Error::Busy(_)) if backoff.pause().await => {}
                outcome => return outcome,
            }
        }
    }

    /// Merges the content of a `<config>` element into the locked datastore. The prefix `nc` is bound.
    pub async fn edit_config(&mut self, config: &str) -> Result<(), Error> {
        check_fragment(config)?;
        let transaction = self.held()?;
        transaction.staged = transaction.target == Datastore::Candidate;
        let target = transaction.target.as_target();
        let edit = |option| format!("<edit-config>{target}{option}<config>{config}</config></edit-config>");
        if self.hello.rolls_back_on_error() {
            self.call_patiently(&edit("<error-option>rollback-on-error</error-option>"), Expect::Ok).await?;
        } else {
            // Part of a refused edit may stand, so it is never sent twice.
            self.call(&edit(""), Expect::Ok).await?;
        }
        Ok(())
    }

    /// Makes the staged edits take effect. Edits to running have done so already.
    ///
    /// With `confirm_within`, which needs [`Abilities::rollback_timer`](super::Abilities), the device undoes the commit
    /// unless [`Self::confirm`] follows in that time, rounded up to whole seconds, with a second to spare. From then
    /// on only the candidate is locked.
    pub async fn commit(&mut self, confirm_within: Option<Duration>) -> Result<(), Error> {
        let has_timers = self.abilities().rollback_timer;
        let transaction = self.held()?;
        match confirm_within {
            Some(_) if !has_timers => Err(Error::Unsupported("confirmed commits".into())),
            Some(length) => {
                // Some devices, netconfd for one, cannot roll back a locked datastore. The lock goes first because the
                // commit may cut us off. While the timer runs nobody else is granted it (RFC 6241, section 7.5).
                self.stop_guarding_running().await?;
                self.send_commit(Some(whole_seconds(length))).await
            }
            None if transaction.timer.is_some() => {
                Err(Error::InvalidRequest("an earlier commit is waiting to be confirmed or cancelled".into()))
            }
            None if transaction.target == Datastore::Running => Ok(()),
            None => self.send_commit(None).await,
        }
    }

    /// Stops the rollback timer, if one was started, and keeps the commit.
    pub async fn confirm(&mut self) -> Result<(), Error> {
        let transaction = self.held()?;
        match transaction.timer {
            None => Ok(()),
            Some(_) if transaction.staged => {
                Err(Error::InvalidRequest("confirming would also commit the edits made since".into()))
            }
            Some(_) => self.send_commit(None).await,
        }
    }

    /// Undoes a commit that is not yet confirmed, if there is one.
    ///
    /// Where the device cannot cancel on request this closes the session, which has the same effect.
    pub async fn cancel_commit(&mut self) -> Result<(), Error> {
        let Some(timer) = self.transaction.as_ref().and_then(|transaction| transaction.timer) else { return Ok(()) };
        if !self.hello.cancels_commits() {
            self.call("<close-session/>", Expect::Ok).await.ok();
            self.hang_up();
            return Ok(());
        }
        match self.call("<cancel-commit/>", Expect::Ok).await {
            Ok(_) => {}
            Err(Error::Refused(_)) if timer.has_run_out() => {}
            Err(error) => {
                self.hang_up();
                return Err(error);
            }
        }
        let transaction = self.held()?;
        transaction.timer = None;
        // Some devices roll back running and leave the edits in the candidate.
        transaction.staged = true;
        self.discard().await
    }

    /// Throws away the edits that we staged, if there are any.
    pub async fn discard(&mut self) -> Result<(), Error> {
        if self.transaction.as_ref().is_some_and(|transaction| transaction.staged) {
            self.call("<discard-changes/>", Expect::Ok).await?;
            self.held()?.staged = false;
        }
        Ok(())
    }

    /// Cancels an unconfirmed commit, discards what is staged and releases our locks, if we hold any.
    ///
    /// On any failure the session is closed, which makes the device do the same.
    pub async fn unlock(&mut self) -> Result<(), Error> {
        let outcome = self.release().await;
        if outcome.is_err() {
            self.hang_up();
        }
        outcome
    }

    async fn try_lock(&mut self, target: Datastore) -> Result<(), Error> {
        self.call_on("lock", target).await?;
        self.transaction = Some(Transaction { target, guards_running: false, staged: false, timer: None });
        if target == Datastore::Running {
            return Ok(());
        }
        match self.call_on("lock", Datastore::Running).await {
            Ok(()) => self.held()?.guards_running = true,
            // A device whose running datastore is not writable may have no lock for it either.
            Err(Error::Refused(_)) if !self.hello.writes_running() => {}
            Err(error) => {
                self.unlock().await.ok();
                return Err(error);
            }
        }
        Ok(())
    }

    async fn send_commit(&mut self, confirm_within: Option<u32>) -> Result<(), Error> {
        let operation = match confirm_within {
            Some(seconds) => format!("<commit><confirmed/><confirm-timeout>{seconds}</confirm-timeout></commit>"),
            None => "<commit/>".to_owned(),
        };
        let mut backoff = Backoff::new(self.deadlines.lock);
        let started = loop {
            // After a rollback the device would answer <ok/> as if it had kept the commit.
            if let Some(timer) = self.held()?.timer.filter(|timer| timer.has_run_out()) {
                return Err(Error::ConfirmedTooLate(timer.length));
            }
            let started = Instant::now();
            match self.call(&operation, Expect::Ok).await {
                Err(Error::Busy(_)) if backoff.pause().await => {}
                outcome => break outcome.map(|_| started)?,
            }
        };
        if let Some(transaction) = &mut self.transaction {
            transaction.staged = false;
            transaction.timer =
                confirm_within.map(|seconds| RollbackTimer { started, length: Duration::from_secs(seconds.into()) });
        }
        Ok(())
    }

    async fn release(&mut self) -> Result<(), Error> {
        if !self.is_open() {
            self.hang_up();
        }
        self.cancel_commit().await?;
        self.discard().await?;
        self.stop_guarding_running().await?;
        let Some(transaction) = self.transaction.take() else { return Ok(()) };
        self.call_on("unlock", transaction.target).await
    }

    async fn stop_guarding_running(&mut self) -> Result<(), Error> {
        if self.transaction.as_ref().is_some_and(|transaction| transaction.guards_running) {
            self.call_on("unlock", Datastore::Running).await?;
            self.held()?.guards_running = false;
        }
        Ok(())
    }

    async fn call_on(&mut self, operation: &str, datastore: Datastore) -> Result<(), Error> {
        self.call(&format!("<{operation}>{}</{operation}>", datastore.as_target()), Expect::Ok).await.map(drop)
    }

    fn held(&mut self) -> Result<&mut Transaction, Error> {
        if !self.is_open() {
            return Err(connection_lost());
        }
        self.transaction.as_mut().ok_or_else(|| Error::InvalidRequest("the datastore is not locked".into()))
    }
}

/// At least two, since the last [`CLOCK_TICK`] is too late to confirm in.
fn whole_seconds(length: Duration) -> u32 {
    u32::try_from(length.as_nanos().div_ceil(1_000_000_000)).unwrap_or(u32::MAX).max(2)
}
