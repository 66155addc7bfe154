//! What a run has written so far, and the halts that follow from it.

use std::collections::{BTreeMap, BTreeSet};

use linecard_intent::plan::{Decision, FamilyPlan, Party, Seat, Write};
use linecard_intent::{Difference, Failure, FailureKind, Fate, Halt, Ledger, Path, display};

use super::agenda::record_of;
use crate::Attempt;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) attempts: BTreeMap<Seat, Attempt>,
    pub(super) applied: BTreeMap<(Seat, String), Vec<Difference>>,
    /// The leaves of each family that the device took.
    written: BTreeMap<String, BTreeSet<Path>>,
}

impl Tally {
    /// Counts a write that was sent, and will not be tried again in this run.
    pub(super) fn note_sent(&mut self, plan: &FamilyPlan, write: &Write) {
        let paths = plan.select(write).map(|decision| decision.path().clone());
        self.written.entry(plan.family().to_owned()).or_default().extend(paths);
        self.note_tried(plan, write);
    }

    pub(super) fn note_tried(&mut self, plan: &FamilyPlan, write: &Write) {
        for seat in owners(plan.select(write)) {
            let attempt = self.attempts.entry(seat).or_default();
            attempt.operations += plan.operations(write, seat);
            if !attempt.families.iter().any(|family| family == plan.family()) {
                attempt.families.push(plan.family().to_owned());
            }
        }
    }

    pub(super) fn note_failed<'a>(&mut self, decisions: impl Iterator<Item = &'a Decision>, failure: &Failure) {
        for seat in owners(decisions) {
            if let Some(attempt) = self.attempts.get_mut(&seat) {
                attempt.failure.get_or_insert_with(|| failure.clone());
            }
        }
    }

    pub(super) fn note_applied<'a>(&mut self, family: &str, decisions: impl Iterator<Item = &'a Decision>) {
        for decision in decisions {
            for &seat in &decision.owners {
                let applied = Difference { fate: Fate::Applied, ..decision.difference.clone() };
                self.applied.entry((seat, family.to_owned())).or_default().push(applied);
            }
        }
    }

    /// A leaf that differs again straight after it was written is not written a second time.
    pub(super) fn halt_repeats(&mut self, plan: &FamilyPlan, parties: &[Party], ledger: &mut Ledger) {
        let Some(written) = self.written.get(plan.family()) else { return };
        let again: Vec<_> = plan.decisions.iter().filter(|it| it.is_planned() && written.contains(it.path())).collect();
        for decision in again {
            let Some(party) = parties.get(decision.writer) else { continue };
            let halts = &mut record_of(party, ledger).halts;
            if !halts.contains_key(plan.family()) {
                let failure = does_not_converge(decision, "");
                self.note_failed([decision].into_iter(), &failure);
                halts.insert(plan.family().to_owned(), Halt { failure, until: None });
            }
        }
    }
}

pub(super) fn owners<'a>(decisions: impl Iterator<Item = &'a Decision>) -> BTreeSet<Seat> {
    decisions.flat_map(|decision| decision.owners.iter().copied()).collect()
}

pub(super) fn does_not_converge(decision: &Decision, consequence: &str) -> Failure {
    let change = &decision.difference.change;
    let wanted =
        change.after.as_ref().map_or_else(|| "is still there".to_owned(), |it| format!("is not {}", display(it)));
    let message =
        format!("does not converge: the device took the change, yet {} {wanted}{consequence}. {WAITS}", change.path);
    Failure::new(FailureKind::DoesNotConverge, message)
}

pub(super) const WAITS: &str = "It is not tried again until the intent is edited or synced";
