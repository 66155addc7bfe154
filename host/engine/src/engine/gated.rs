//! A run behind a gate.
//!
//! Intent that may not pass is only planned. The device is then run on the intent that its ledger holds, so that
//! drift is answered as before and no provider is ever handed the new intent to write.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use linecard_intent::plan::{Party, Recalled, enrol, is_settled};
use linecard_intent::{Checked, Checkpoint, Ledger, Sign, Stage, Standing, Vitals, digest};
use linecard_sandbox::live::{PortKind, SessionState, Snapshot};

use super::Sitting;
use crate::run::{NewIntent, Outcome};
use crate::{Backlog, Contact, Errand, Gate, Job, LedgerStore, Mode, Passage, Progress, Report, Trial};

type Ran = (Report, Outcome);

impl<S: LedgerStore> Sitting<'_, '_, S> {
    pub(super) async fn behind(&mut self, gate: &Gate, job: &Job, checked: &[Checked]) -> (Ran, Passage) {
        let intent = note_asked(&mut self.books.ledger, job, checked);
        let trial = gate.trial.as_ref();
        let is_wanted =
            |ticket: &String| trial.is_some_and(|it| it.ticket == *ticket || it.follows.as_ref() == Some(ticket));
        self.books.ledger.checkpoint.take_if(|checkpoint| !is_wanted(&checkpoint.ticket));
        job.secrets.values.values().flatten().for_each(|secret| self.vault.learn(secret));

        let mut is_admitted = false;
        if let Some(trial @ Trial { errand: Errand::Change { intent: admitted, may_begin }, .. }) = trial {
            if *admitted == intent && *may_begin && self.checkpoint_of(trial).is_none() {
                self.begin(trial, job, checked).await;
            }
            is_admitted = *admitted == intent && self.checkpoint_of(trial).is_some();
        }
        let checkpoint = trial.and_then(|trial| self.checkpoint_of(trial)).cloned();
        let (mut ran, backlog, left) = match checkpoint.as_ref().zip(trial.map(|it| &it.errand)) {
            Some((checkpoint, Errand::Restore)) => self.restore(&checkpoint.intent, job, checked).await,
            _ if is_admitted || gate.passes.lets_through(&intent) => {
                let ran = self.run(job, checked, NewIntent::Written).await;
                let backlog = backlog(&ran.0, job, checked);
                (ran, backlog.clone(), if is_admitted { backlog } else { Backlog::Empty })
            }
            _ => {
                let (ran, backlog) = self.uphold(job, checked).await;
                (ran, backlog, Backlog::Empty)
            }
        };

        let mut progress = None;
        if let Some((checkpoint, trial)) = checkpoint.zip(trial) {
            // A deleted object stays for as long as its configuration may have to be put back.
            ran.0.claims.iter_mut().for_each(|it| it.released &= !checkpoint.intent.is_owed_to(&it.object));
            let is_asked = trial.errand != Errand::Rest && !matches!(ran.0.contact, Contact::Failed(_));
            let health = if is_asked { Some(self.vitals(trial, job).await.since(&checkpoint.vitals)) } else { None };
            progress = Some(Progress { left, health });
        }
        let backlog =
            if self.has_given_all(job, checked) && left_nothing(&backlog) { Backlog::Settled } else { backlog };
        (ran, Passage { intent, backlog, progress })
    }

    fn checkpoint_of(&self, trial: &Trial) -> Option<&Checkpoint> {
        self.books.ledger.checkpoint.as_ref().filter(|checkpoint| checkpoint.ticket == trial.ticket)
    }

    /// Takes the checkpoint, unless the change could not be made now.
    async fn begin(&mut self, trial: &Trial, job: &Job, checked: &[Checked]) {
        let (report, outcome) = self.plan(job, checked).await;
        if !matches!(backlog(&report, job, checked), Backlog::Changes(_)) {
            return;
        }
        let (vitals, ledger) = (self.vitals(trial, job).await, &mut self.books.ledger);
        let (intent, vitals) = match ledger.checkpoint.take() {
            Some(earlier) => (earlier.intent, vitals.or(earlier.vitals)),
            None => (Standing::of(ledger).as_found(&outcome.survey.plans, ledger), vitals),
        };
        ledger.checkpoint = Some(Checkpoint { ticket: trial.ticket.clone(), intent, vitals });
    }

    async fn uphold(&mut self, job: &Job, checked: &[Checked]) -> (Ran, Backlog) {
        let (parties, ledger) = self.enrolled(job, checked);
        if is_settled(&parties, &ledger) {
            let ran = self.run(job, checked, NewIntent::Withheld).await;
            let backlog = backlog(&ran.0, job, checked);
            return (ran, backlog);
        }
        let planned = self.plan(job, checked).await;
        let backlog = backlog(&planned.0, job, checked);
        match backlog {
            Backlog::Unknown(_) => return (planned, backlog),
            // New intent that the device already has needs no rollout.
            Backlog::Empty => return (self.run(job, checked, NewIntent::Withheld).await, backlog),
            _ => {}
        }
        let standing = Standing::of(&ledger).caught_up(&planned.1.survey.plans);
        let Recalled { claims, checked } = standing.upheld(&parties, &self.books.ledger, &self.vault);
        let (report, outcome) = self.run(&Job { claims, ..job.clone() }, &checked, NewIntent::Withheld).await;
        ((report.with_backlog(planned.0, parties.iter().map(|party| party.active)), outcome), backlog)
    }

    /// Also gives the backlog of the current intent, and what is left to restore.
    async fn restore(&mut self, earlier: &Standing, job: &Job, checked: &[Checked]) -> (Ran, Backlog, Backlog) {
        let (parties, ledger) = self.enrolled(job, checked);
        let lost = earlier.beyond_recall(&ledger, &self.vault);
        let Recalled { claims, checked: recalled } = earlier.restored(&parties, &ledger, &self.vault);
        let undoing = Job { claims, ..job.clone() };
        let (report, outcome) = self.run(&undoing, &recalled, NewIntent::Written).await;
        let left = match backlog(&report, &undoing, &recalled) {
            unknown @ Backlog::Unknown(_) => return ((report, outcome), unknown.clone(), unknown),
            Backlog::Empty if !lost.is_empty() => {
                Backlog::Failed(format!("what stood before is no longer known for {}", lost.join(", ")))
            }
            left => left,
        };
        let planned = self.plan(job, checked).await.0;
        let backlog = backlog(&planned, job, checked);
        ((report.with_backlog(planned, job.claims.iter().map(|it| !it.policy.dry_run)), outcome), backlog, left)
    }

    /// Leaves the device and the ledger as they are.
    async fn plan(&mut self, job: &Job, checked: &[Checked]) -> Ran {
        let ledger = self.books.ledger.clone();
        let planned = self.run(&Job { mode: Mode::Plan, ..job.clone() }, checked, NewIntent::Withheld).await;
        self.books.ledger = ledger;
        planned
    }

    /// On a copy of the ledger.
    fn enrolled<'j>(&self, job: &'j Job, checked: &'j [Checked]) -> (Vec<Party<'j>>, Ledger) {
        let mut ledger = self.books.ledger.clone();
        (enrol(&mut ledger, job.claims.iter().zip(checked), job.absentees, false, Timestamp::now()), ledger)
    }

    /// Paused claims and those at fault count too, as they may wake with no change to the intent's digest.
    fn has_given_all(&self, job: &Job, checked: &[Checked]) -> bool {
        let party = |(claim, intent)| Party { claim, intent, active: true };
        let parties: Vec<_> = job.claims.iter().zip(checked).filter(|(it, _)| !it.policy.dry_run).map(party).collect();
        parties.iter().all(|party| party.intent.problems.is_empty()) && is_settled(&parties, &self.books.ledger)
    }

    async fn vitals(&mut self, trial: &Trial, job: &Job) -> Vitals {
        if !trial.reads_state {
            return Vitals::unknown("the Device turns the reading of state off");
        }
        self.slot.observe(job).await.map_or_else(Vitals::unknown, vitals)
    }
}

/// A device that cannot be read has what its ledger says.
fn left_nothing(backlog: &Backlog) -> bool {
    matches!(backlog, Backlog::Empty | Backlog::Unknown(_))
}

fn backlog(report: &Report, job: &Job, checked: &[Checked]) -> Backlog {
    let may_write =
        |(claim, intent): &(&linecard_intent::Claim, &Checked)| !claim.policy.dry_run && intent.problems.is_empty();
    Backlog::of(report, job.claims.iter().zip(checked).map(|it| may_write(&it).then_some(it.1)))
}

/// Returns the digest of all that is asked. A Secret that is missing for a moment does not change it.
fn note_asked(ledger: &mut Ledger, job: &Job, checked: &[Checked]) -> String {
    let mut last = std::mem::take(&mut ledger.asked);
    let real = job.claims.iter().zip(checked).filter(|(claim, _)| !claim.policy.dry_run);
    let asked = real.filter_map(|(claim, intent)| {
        let sound = intent.problems.is_empty().then(|| intent.digest.clone());
        Some((claim.object.clone(), sound.or_else(|| last.remove(&claim.object))?))
    });
    ledger.asked = asked.collect::<BTreeMap<_, _>>();
    // The end of a deletion is not another change.
    let removing: BTreeSet<_> =
        job.claims.iter().filter(|it| it.stage == Stage::Removing).map(|it| &it.object).collect();
    let staying = ledger.asked.iter().filter(|(object, _)| !removing.contains(object));
    digest(staying.map(|(object, digest)| format!("{object} {digest}")))
}

fn vitals(Snapshot { ports, sessions, .. }: Snapshot) -> Vitals {
    let links = ports.map(|ports| {
        let links = ports.into_iter().filter(|port| matches!(port.kind, PortKind::Physical | PortKind::Aggregate));
        links.filter(|port| port.is_up == Some(true)).map(|port| Sign::Link(port.name)).collect()
    });
    let sessions = sessions.map(|sessions| {
        let up = sessions.into_iter().filter(|session| session.state == SessionState::Established);
        up.map(|session| Sign::Session { vrf: session.vrf, address: session.address }).collect()
    });
    Vitals { links, sessions }
}
