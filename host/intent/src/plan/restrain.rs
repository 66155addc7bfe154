//! Holds back changes because of what goes on around them.

use std::collections::BTreeMap;

use super::{Decision, FamilyPlan, Party, Seat};
use crate::{Cause, Failure, FailureKind, Fate, Impact, Ledger};

/// For each seat, the families that could not be read or compared on its behalf.
pub type Unread = Vec<BTreeMap<String, Failure>>;

/// `plans` are in dependency order.
pub fn restrain(plans: &mut [FamilyPlan], unread: &Unread, parties: &[Party], ledger: &Ledger) {
    for (seat, (party, unread)) in parties.iter().zip(unread).enumerate().filter(|(_, (party, _))| party.active) {
        for plan in plans.iter_mut() {
            let halt = ledger.claims.get(&party.claim.object).and_then(|record| record.halts.get(plan.family()));
            if let Some(failure) = halt.map(|halt| halt.failure.clone()).or_else(|| lockout(plan, seat, party)) {
                plan.withhold(&Fate::Failed(failure), |decision| decision.writer == seat);
            }
        }
        let unread: Vec<&str> = unread.keys().map(String::as_str).collect();
        if party.is_transactional() {
            all_or_nothing(plans, &unread, seat);
        }
        follow_dependencies(plans, &unread, seat);
    }
    await_prerequisites(plans, unread, parties);
    plans.iter_mut().for_each(FamilyPlan::share_fates);
}

/// Leaves only the answers to drift to be written.
pub fn await_rollout(plans: &mut [FamilyPlan]) {
    for plan in plans {
        plan.withhold(&Fate::AwaitingRollout, |decision| decision.difference.cause != Cause::Drift);
        plan.share_fates();
    }
}

fn lockout(plan: &FamilyPlan, seat: Seat, party: &Party) -> Option<Failure> {
    let mut own = plan.decisions.iter().filter(|decision| decision.writer == seat && decision.is_planned());
    let change = &own.find(|decision| decision.difference.change.impact == Impact::Lockout)?.difference.change;
    let note = change.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
    let message = format!("changing {} could lock Linecard out{note}; set allowLockout to go ahead", change.path);
    (!party.claim.policy.allow_lockout).then(|| Failure::new(FailureKind::Lockout, message))
}

fn all_or_nothing(plans: &mut [FamilyPlan], unread: &[&str], seat: Seat) {
    let withheld = |decision: &&Decision| {
        let matters = decision.difference.cause != Cause::Drift || matches!(decision.difference.fate, Fate::Failed(_));
        decision.owners.contains(&seat) && !decision.is_planned() && matters
    };
    let obstacle =
        plans.iter().find_map(|plan| match plan.decisions.iter().find(withheld).map(|it| &it.difference.fate) {
            _ if plan.conflicts(seat).next().is_some() => Some(not_alone(plan.family(), "has a conflict")),
            Some(Fate::Failed(_)) => Some(not_alone(plan.family(), "failed")),
            other => other.cloned(),
        });
    if let Some(fate) = unread.first().map(|family| not_alone(family, "failed")).or(obstacle) {
        plans.iter_mut().for_each(|plan| plan.withhold(&fate, |decision| decision.writer == seat));
    }
}

fn not_alone(family: &str, what: &str) -> Fate {
    blocked(format!("nothing is written, as the claim is transactional and {family} {what}"))
}

fn blocked(message: String) -> Fate {
    Fate::Failed(Failure::new(FailureKind::Blocked, message))
}

/// Within one claim, nothing is built on a family that failed, and nothing is pulled from under one.
fn follow_dependencies(plans: &mut [FamilyPlan], unread: &[&str], seat: Seat) {
    let mut failed: Vec<String> = unread.iter().map(ToString::to_string).collect();
    let mut still_needed: BTreeMap<String, String> = BTreeMap::new();
    for plan in plans.iter_mut() {
        if let Some(needed) = failed.iter().find(|family| plan.needs.contains(*family)) {
            let fate = blocked(format!("it needs {needed}, which failed"));
            plan.withhold(&fate, |decision| decision.writer == seat && decision.difference.cause != Cause::Removal);
        }
        if plan.has_failed_for(seat) {
            failed.push(plan.family().to_owned());
            still_needed.extend(plan.needs.iter().map(|needed| (needed.clone(), plan.family().to_owned())));
        }
    }
    for plan in plans {
        if let Some(dependent) = still_needed.get(plan.family()) {
            let fate = blocked(format!("{dependent} failed, and may still use what is to be removed"));
            plan.withhold(&fate, |decision| decision.writer == seat && may_be_relied_on(decision));
        }
    }
}

/// An entry, or a setting for the whole device, such as the one that turns routing on.
fn may_be_relied_on(decision: &Decision) -> bool {
    let is_global = decision.path().enclosing_entries().next().is_none();
    decision.removes_entry() || (is_global && decision.difference.cause == Cause::Removal)
}

fn await_prerequisites(plans: &mut [FamilyPlan], unread: &Unread, parties: &[Party]) {
    let unmet = |(seat, party): &(Seat, &Party)| {
        !party.intent.problems.is_empty()
            || unread.get(*seat).is_some_and(|families| !families.is_empty())
            || plans.iter().any(|plan| plan.has_failed_for(*seat))
    };
    let mut prerequisites = parties.iter().enumerate().filter(|(_, it)| it.claim.prerequisite && !it.is_removing());
    let Some((_, prerequisite)) = prerequisites.find(unmet) else { return };
    let fate = Fate::AwaitingPrerequisite(prerequisite.claim.object.clone());
    for plan in plans {
        plan.withhold(&fate, |decision| parties.get(decision.writer).is_some_and(|party| !party.claim.prerequisite));
    }
}

impl FamilyPlan {
    /// Gives `fate` to the planned changes that `chosen` picks.
    pub fn withhold(&mut self, fate: &Fate, chosen: impl Fn(&Decision) -> bool) {
        for decision in self.decisions.iter_mut().filter(|decision| decision.is_planned() && chosen(decision)) {
            decision.difference.fate = fate.clone();
        }
    }

    fn has_failed_for(&self, seat: Seat) -> bool {
        self.decisions.iter().any(|it| it.owners.contains(&seat) && matches!(it.difference.fate, Fate::Failed(_)))
    }
}
