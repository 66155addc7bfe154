//! Picks the changes that go to the device under one lock, and orders them.

use std::collections::BTreeSet;

use super::{Decision, FamilyPlan, Party, Seat};
use crate::Cause;

pub struct Batch {
    /// The claim whose transaction this is. Without one, each write is committed by itself.
    pub transaction: Option<Seat>,
    /// Families that others need come first, and what they give up goes last.
    pub writes: Vec<Write>,
}

/// One call of a provider's `apply`.
pub struct Write {
    /// An index into the plans.
    pub plan: usize,
    /// Indices into that plan's decisions, ascending.
    pub decisions: Vec<usize>,
}

/// `plans` are in dependency order. Claims in `apart` are kept from sharing a write with any other.
pub fn next_batch(plans: &[FamilyPlan], parties: &[Party], apart: &BTreeSet<Seat>) -> Option<Batch> {
    let group_of = |decision: &Decision| {
        let party = parties.get(decision.writer)?;
        let alone = party.is_transactional() || apart.contains(&decision.writer);
        decision.is_planned().then_some((!party.claim.prerequisite, alone.then_some(decision.writer)))
    };
    // Removals rank backwards, so that whoever uses an entry lets go of it first.
    let urgency = |(rank, decision): (usize, &Decision)| {
        let group @ (ordinary, _) = group_of(decision)?;
        Some(((ordinary, if decision.removes_entry() { 2 * plans.len() - rank } else { rank }), group))
    };
    let leading = plans.iter().enumerate().flat_map(|(rank, plan)| plan.leading().map(move |it| (rank, it)));
    let (_, group @ (_, alone)) = leading.filter_map(urgency).min()?;

    let chosen = |decision: &Decision| group_of(decision) == Some(group);
    let (mut writes, mut removals) = (Vec::new(), Vec::new());
    for (index, plan) in plans.iter().enumerate() {
        let needed =
            plans.iter().any(|other| other.needs.contains(plan.family()) && other.decisions.iter().any(chosen));
        let own = plan.decisions.iter().enumerate().filter(|(_, decision)| chosen(decision)).map(|(index, _)| index);
        let own: Vec<usize> = own.collect();
        let (late, early) = if needed { plan.split(own) } else { (Vec::new(), own) };
        writes.push(Write { plan: index, decisions: early });
        removals.push(Write { plan: index, decisions: late });
    }
    writes.extend(removals.into_iter().rev());
    writes.retain(|write| !write.decisions.is_empty());
    let transaction = alone.filter(|seat| parties.get(*seat).is_some_and(Party::is_transactional));
    Some(Batch { transaction, writes })
}

impl FamilyPlan {
    /// The decisions of a write.
    pub fn select<'a>(&'a self, write: &'a Write) -> impl Iterator<Item = &'a Decision> + Clone {
        write.decisions.iter().filter_map(|&index| self.decisions.get(index))
    }

    /// The positions in the provider's diff to hand back. What is in a removed entry goes with it.
    pub fn to_send(&self, write: &Write) -> BTreeSet<usize> {
        let implied = |index: usize| self.carrier(index, write).is_some_and(Decision::removes_entry);
        let sent = write.decisions.iter().filter(|&&index| !implied(index));
        sent.filter_map(|&index| self.decisions.get(index)).map(|decision| decision.position).collect()
    }

    /// A write's changes for one owner, with an entry and all that is in it counted once.
    pub fn operations(&self, write: &Write, seat: Seat) -> usize {
        let owned = |decision: &Decision| decision.owners.contains(&seat);
        let counts = |&&index: &&usize| {
            self.decisions.get(index).is_some_and(owned) && !self.carrier(index, write).is_some_and(owned)
        };
        write.decisions.iter().filter(counts).count()
    }

    fn carrier(&self, index: usize, write: &Write) -> Option<&Decision> {
        let carrier = self.carriers.get(index).copied()??;
        write.decisions.binary_search(&carrier).ok().and_then(|_| self.decisions.get(carrier))
    }

    /// The decisions that go after the other families' writes, and those that go before.
    ///
    /// What is given up in one outermost entry stays together, so that a port does not lose its layer before its address.
    fn split(&self, decisions: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
        let given_up_in = |index: usize| {
            let decision = self.decisions.get(index).filter(|it| it.difference.cause == Cause::Removal)?;
            decision.path().enclosing_entries().min()
        };
        let late = decisions.iter().filter(|&&index| self.takes_support_away(index));
        let entries: BTreeSet<_> = late.filter_map(|&index| given_up_in(index)).collect();
        let is_late = |&index: &usize| {
            self.takes_support_away(index) || given_up_in(index).is_some_and(|it| entries.contains(&it))
        };
        decisions.into_iter().partition(is_late)
    }

    /// Others may rest on an entry, or on a setting of the whole family, such as the switch for a protocol.
    fn takes_support_away(&self, index: usize) -> bool {
        let outermost = self.carriers.get(index).copied().flatten().unwrap_or(index);
        let gives_up_a_setting = |decision: &Decision| {
            decision.difference.cause == Cause::Removal && decision.path().enclosing_entries().next().is_none()
        };
        self.decisions.get(outermost).is_some_and(|it| it.removes_entry() || gives_up_a_setting(it))
    }

    /// The decisions that do not ride on another.
    fn leading(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().zip(&self.carriers).filter(|(_, carrier)| carrier.is_none()).map(|(decision, _)| decision)
    }
}
