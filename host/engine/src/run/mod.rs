//! One visit to a device.
//!
//! A run goes in passes: read, plan, write one batch, verify it. Every write follows a fresh read,
//! and no leaf is written twice, so the passes come to an end. The last one finds nothing that may
//! be written, and is what the report tells.

mod agenda;
mod conclude;
mod preview;
mod safeguards;
mod survey;
mod tally;
mod transaction;
mod write;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use linecard_intent::plan::{Seat, next_batch};
use linecard_intent::{Failure, FailureKind, Hold, Vault};
use linecard_sandbox::{Abilities, Link};

use self::agenda::awaits_save;
pub(crate) use self::agenda::{Agenda, NewIntent};
pub(crate) use self::conclude::report;
use self::survey::{States, Survey};
pub(crate) use self::survey::{any_busy, for_each};
use self::tally::Tally;
use crate::books::Books;
use crate::connection::{Step, transport_failure};
use crate::crew::{Crew, call, is_busy, provider_failure};
use crate::line::Line;
use crate::patience::Patience;
use crate::turnstile::Turnstile;
use crate::{Contact, Job, LedgerStore, Mode};

const RETRY_PASSING_FAILURE_AFTER: Duration = Duration::from_secs(10);

pub(crate) struct Outcome {
    pub(crate) contact: Contact,
    pub(crate) survey: Survey,
    /// The survey as it would be if the dry runs were real.
    rehearsal: Survey,
    tally: Tally,
    abilities: Option<Abilities>,
    save_failure: Option<Failure>,
}

impl Default for Outcome {
    fn default() -> Self {
        let (survey, rehearsal, tally) = Default::default();
        Self { contact: Contact::NotNeeded, survey, rehearsal, tally, abilities: None, save_failure: None }
    }
}

impl Outcome {
    pub(crate) fn failed(failure: Failure) -> Self {
        Self { contact: Contact::Failed(failure), ..Self::default() }
    }

    /// Set when something failed that the same replies might not make fail again.
    pub(crate) fn retry_after(&self) -> Option<Duration> {
        let mut unread = self.survey.unread.iter().chain(&self.rehearsal.unread).flat_map(|it| it.values());
        let passing = unread.any(|failure| matches!(failure.kind, FailureKind::Busy | FailureKind::ProviderStopped));
        (passing || self.save_failure.is_some()).then_some(RETRY_PASSING_FAILURE_AFTER)
    }
}

/// What a run shares with the engine around it.
#[derive(Clone, Copy)]
pub(crate) struct Controls<'a> {
    pub(crate) logins: &'a Turnstile,
    pub(crate) is_writing: &'a AtomicBool,
}

impl Controls<'_> {
    fn note_writing(self) {
        self.is_writing.store(true, Ordering::SeqCst);
    }
}

pub(crate) struct Run<'r, 'b, S> {
    job: &'r Job,
    agenda: &'r Agenda<'r>,
    line: &'r Line,
    link: &'r Link,
    books: &'r mut Books<'b, S>,
    vault: &'r mut Vault,
    controls: Controls<'r>,
    crew: Crew,
    tally: Tally,
    locked: bool,
    /// Claims whose shared write failed, and that now write alone to show whose fault it was.
    apart: BTreeSet<Seat>,
    /// For writes that the device is too busy to take.
    patience: Option<Patience>,
}

impl<'r, 'b, S: LedgerStore> Run<'r, 'b, S> {
    pub(crate) fn new(
        job: &'r Job,
        agenda: &'r Agenda<'r>,
        (line, link): (&'r Line, &'r Link),
        books: &'r mut Books<'b, S>,
        vault: &'r mut Vault,
        controls: Controls<'r>,
    ) -> Self {
        let crew = Crew::new(Some(link.clone()), vault.scrubber().clone());
        let (tally, apart) = Default::default();
        Self { job, agenda, line, link, books, vault, controls, crew, tally, locked: false, apart, patience: None }
    }

    pub(crate) async fn carry_out(mut self) -> Outcome {
        let converged = self.converge().await;
        let unlocked = self.unlock().await;
        let mut outcome = Outcome { abilities: Some(self.line.abilities), ..Outcome::default() };
        match converged.and_then(|found| unlocked.map(|()| found)) {
            Ok((states, survey)) => {
                survey.settle(self.agenda, &mut self.books.ledger);
                outcome.save_failure = self.save(&survey).await.err();
                self.agenda.close_editions(&survey, &mut self.books.ledger);
                outcome.rehearsal = self.rehearse(&states).await;
                outcome.survey = survey;
                outcome.contact = Contact::Reached(self.line.identity());
            }
            Err(failure) => outcome.contact = Contact::Failed(failure),
        }
        Outcome { tally: self.tally, ..outcome }
    }

    async fn converge(&mut self) -> Result<(States, Survey), Failure> {
        self.outlast_timer().await?;
        let (mut last, mut may_log_in) = (None::<(States, Survey)>, false);
        loop {
            self.link.take_reads();
            let states = self.fetch().await?;
            let calm = last.map(|(then, survey)| survey.into_calm(&then, &states)).unwrap_or_default();
            let survey = self.survey(&states, calm).await;
            let batch = next_batch(&survey.plans, &self.agenda.parties, &self.apart);
            let Some(batch) = batch.filter(|_| self.job.mode == Mode::Apply) else { return Ok((states, survey)) };
            // A change under a timer is proved by a fresh login. Its turn is awaited here, where no timer runs yet.
            let needs_turn = batch.transaction.is_some() && self.line.abilities.rollback_timer && !may_log_in;
            let is_stale = needs_turn && self.controls.logins.pass().await;
            may_log_in |= needs_turn;
            if !is_stale && (self.locked || self.lock(&survey).await?) {
                may_log_in = false;
                self.controls.note_writing();
                self.write(&survey, &batch).await?;
            }
            last = Some((states, survey));
        }
    }

    /// Whether the lock is ours and `survey` is still fresh.
    async fn lock(&mut self, survey: &Survey) -> Result<bool, Failure> {
        match self.step(Step::Lock).await {
            Ok(()) => self.locked = true,
            Err(failure) => {
                self.ensure_alive(&failure).await?;
                for plan in &survey.plans {
                    self.halt_for_a_while(plan, plan.decisions.iter().filter(|it| it.is_planned()), &failure);
                }
            }
        }
        // A tape does not say whether its transport had a lock, so it is always read again.
        if !self.locked || self.line.connection.is_taped() {
            return Ok(false);
        }
        // Anyone could write until the lock was ours. If this read fails, the next pass finds out why.
        Ok(!self.line.connection.has_lock() || self.link.reread(&survey.reads).await.unwrap_or(false))
    }

    async fn unlock(&mut self) -> Result<(), Failure> {
        if std::mem::take(&mut self.locked) { self.step(Step::Unlock).await } else { Ok(()) }
    }

    /// What an interrupted run left under a rollback timer may yet be undone, so it cannot be trusted.
    async fn outlast_timer(&mut self) -> Result<(), Failure> {
        if let Some(end) = self.books.ledger.timer.filter(|end| *end > Timestamp::now()) {
            // A transport's own timer dies with its session, and no lock is granted before that.
            let provable =
                self.job.mode == Mode::Apply && !self.job.lineup.platform().component().exports().transaction;
            if !provable {
                let message = format!("the rollback timer of an interrupted change may run until {end:.0}");
                return Err(Failure::new(FailureKind::TimerRunning, message));
            }
            self.step(Step::Lock).await?;
            self.locked = true;
        }
        self.books.ledger.timer = None;
        Ok(())
    }

    async fn save(&mut self, survey: &Survey) -> Result<(), Failure> {
        let (ledger, now) = (&self.books.ledger, Timestamp::now());
        let mut parties = self.agenda.parties.iter().enumerate();
        let due = parties.any(|(seat, party)| awaits_save(party, ledger) && !survey.has_failed(seat));
        let held = self.job.holds.iter().filter(|hold| hold.expires > now).any(Hold::covers_device);
        if !due || held || self.job.mode == Mode::Plan {
            return Ok(());
        }
        self.controls.note_writing();
        let provider = self.job.lineup.platform();
        let mut patience = Patience::new(self.job.login.deadlines().lock);
        loop {
            match call!(self.crew, provider, save(&self.line.device)) {
                Ok(()) => break,
                Err(error) if is_busy(&error) && patience.wait().await => {}
                Err(error) => {
                    let message = format!("the configuration was not saved: {}", provider_failure(provider, &error));
                    return Err(Failure::new(FailureKind::SaveFailed, message));
                }
            }
        }
        self.books.ledger.claims.values_mut().for_each(|record| record.unsaved = false);
        Ok(())
    }

    async fn step(&mut self, step: Step) -> Result<(), Failure> {
        self.line.connection.take(step).await.map_err(|error| transport_failure(&error, self.vault.scrubber()))
    }

    /// Ends the run if `failure` took the session with it.
    async fn ensure_alive(&mut self, failure: &Failure) -> Result<(), Failure> {
        if failure.kind != FailureKind::Unreachable && self.line.connection.is_open().await {
            return Ok(());
        }
        Err(Failure::new(FailureKind::Unreachable, failure))
    }
}
