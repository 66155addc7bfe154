//! Gives each change that a provider found a cause, its owners and a fate.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use super::retire::Retirement;
use super::{Aim, Party, Seat};
use crate::ledger::{Entry, FamilyRecord, Reading};
use crate::{Cause, Change, Conflict, Difference, DriftPolicy, Fate, Hold, Path, Shape};

/// A leaf that drifts again after this many reverts within `REVERT_WINDOW` is contested.
const MAX_REVERTS: usize = 3;
pub(super) const REVERT_WINDOW: SignedDuration = SignedDuration::from_mins(30);

/// What a family is judged under.
pub struct Terms<'a> {
    pub shape: &'a Shape,
    /// The families that it needs, directly or not.
    pub needs: &'a BTreeSet<String>,
    pub holds: &'a [Hold],
    /// The digest of its provider, and whether that may change what another left in sync.
    pub provider: &'a str,
    pub approved: bool,
    pub now: Timestamp,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("its diff would change {0}, which no claim asks for")]
pub struct StrayChange(Path);

#[derive(Clone, Debug)]
pub struct Decision {
    pub difference: Difference,
    /// The position of the change in the provider's diff.
    pub position: usize,
    pub owners: Vec<Seat>,
    /// The owner under whose policy it is written.
    pub writer: Seat,
}

impl Decision {
    pub fn path(&self) -> &Path {
        &self.difference.change.path
    }

    pub fn is_planned(&self) -> bool {
        self.difference.fate == Fate::Planned
    }

    /// Whether it is written now, or when a hold ends.
    fn is_due(&self) -> bool {
        matches!(self.difference.fate, Fate::Planned | Fate::Held { .. })
    }

    pub(super) fn removes_entry(&self) -> bool {
        self.path().is_entry() && self.difference.change.after.is_none()
    }
}

pub struct FamilyPlan {
    pub(super) aim: Aim,
    pub(super) needs: BTreeSet<String>,
    pub(super) provider: String,
    /// The provider may not act yet, so what it says stays out of the ledger.
    pub(super) on_trial: bool,
    /// In the order of their paths.
    pub decisions: Vec<Decision>,
    /// For each decision, the outermost one that creates or removes an entry around it.
    pub(super) carriers: Vec<Option<usize>>,
}

impl FamilyPlan {
    /// `changes` is the provider's diff of the aim's goal, sealed.
    pub fn new(
        aim: Aim,
        changes: Vec<Change>,
        parties: &[Party],
        record: &FamilyRecord,
        terms: &Terms,
    ) -> Result<Self, StrayChange> {
        let judge = Judge { aim: &aim, parties, record, terms };
        let mut by_path = BTreeMap::new();
        for (position, change) in changes.into_iter().enumerate().filter(|(_, it)| !judge.only_looks_different(it)) {
            by_path.insert(change.path.clone(), judge.decide(position, change)?);
        }
        let mut decisions: Vec<Decision> = by_path.into_values().collect();

        let newcomer = record.settled_by.as_ref().is_some_and(|settled_by| settled_by != terms.provider);
        let on_trial = newcomer && !terms.approved && decisions.iter().any(Decision::is_due);
        let awaiting = Fate::AwaitingApproval { digest: terms.provider.into() };
        for decision in decisions.iter_mut().filter(|decision| on_trial && decision.is_planned()) {
            decision.difference.fate = awaiting.clone();
        }
        let (needs, provider, carriers) = (terms.needs.clone(), terms.provider.to_owned(), carriers(&decisions));
        let mut plan = Self { aim, needs, provider, on_trial, decisions, carriers };
        plan.share_fates();
        Ok(plan)
    }

    pub fn family(&self) -> &str {
        &self.aim.family
    }

    pub fn aim(&self) -> &Aim {
        &self.aim
    }

    /// With nothing to write or let go of, it stands for as long as the family's state does.
    pub fn is_calm(&self) -> bool {
        self.decisions.is_empty() && self.aim.retiring.is_empty()
    }

    pub fn conflicts(&self, seat: Seat) -> impl Iterator<Item = &Conflict> {
        self.aim.conflicts.iter().filter(move |(loser, _)| *loser == seat).map(|(_, conflict)| conflict)
    }

    /// Writing inside an entry would bring it back, or hollow it out, so nothing does unless the entry's own change is.
    pub(super) fn share_fates(&mut self) {
        let mut withheld: Option<(Path, Fate)> = None;
        for decision in &mut self.decisions {
            match withheld.as_ref().filter(|(entry, _)| entry.contains(decision.path())) {
                Some((_, fate)) if decision.is_planned() => decision.difference.fate = fate.clone(),
                None if decision.path().is_entry() && !decision.is_planned() => {
                    withheld = Some((decision.path().clone(), decision.difference.fate.clone()));
                }
                _ => {}
            }
        }
    }
}

fn carriers(decisions: &[Decision]) -> Vec<Option<usize>> {
    let mut outermost: Option<(usize, &Path)> = None;
    let mut carriers = Vec::with_capacity(decisions.len());
    for (index, path) in decisions.iter().map(Decision::path).enumerate() {
        let carrier = outermost.filter(|(_, entry)| entry.contains(path)).map(|(index, _)| index);
        if carrier.is_none() && path.is_entry() {
            outermost = Some((index, path));
        }
        carriers.push(carrier);
    }
    carriers
}

struct Judge<'a> {
    aim: &'a Aim,
    parties: &'a [Party<'a>],
    record: &'a FamilyRecord,
    terms: &'a Terms<'a>,
}

impl Judge<'_> {
    /// A value that reads back hashed, or not at all, stands while neither the intent nor the read-back moves.
    fn only_looks_different(&self, change: &Change) -> bool {
        let (path, observed) = (&change.path, &self.aim.observed);
        let unmoved = |entry: &Entry| entry.seen == Reading::Unknown || entry.seen.is(observed.get(path));
        self.terms.shape.is_write_only(path)
            && observed.has_room_for(path)
            && self.as_applied(path).is_some_and(unmoved)
    }

    /// The ledger's entry, when it has the leaf as applied with the value that is wanted now.
    fn as_applied(&self, path: &Path) -> Option<&Entry> {
        let wanted = &self.aim.wanted.get(path)?.value;
        self.record.leaves.get(path).filter(|entry| entry.applied.as_ref() == Some(wanted) && entry.pending.is_none())
    }

    fn decide(&self, position: usize, mut change: Change) -> Result<Decision, StrayChange> {
        if let Some(name) = self.aim.observed.hidden_in(&change.path) {
            let loss = format!("may lose {name}, which the provider has no key for");
            change.note = Some(change.note.map_or_else(|| loss.clone(), |note| format!("{note}; {loss}")));
        }
        let path = &change.path;
        let stray = || StrayChange(path.clone());
        let (cause, owners) = match (self.aim.wanted.get(path), self.aim.retiring.get(path), &change.after) {
            (Some(_), _, None) if path.is_entry() => return Err(stray()),
            (Some(want), _, _) if self.as_applied(path).is_some() => (Cause::Drift, &want.seats[..]),
            (Some(want), _, _) => (Cause::Intent, &want.seats[..]),
            (_, Some((seats, Retirement::Delete)), None) | (_, Some((seats, Retirement::Restore(_))), _) => {
                (Cause::Removal, &seats[..])
            }
            _ => return Err(stray()),
        };
        let party = |seat: &Seat| self.parties.get(*seat);
        let may_write = |seat: &&Seat| {
            cause != Cause::Drift || party(seat).is_some_and(|party| party.claim.policy.drift == DriftPolicy::Revert)
        };
        let mut writers = owners.iter().filter(may_write);
        let careful = writers.clone().find(|seat| party(seat).is_some_and(Party::is_transactional));
        let writer = careful.or(writers.next());
        let fate = match (writer, self.hold_on(path)) {
            (None, _) => Fate::Reported,
            (_, Some(hold)) => Fate::Held { reason: hold.reason.as_str().into(), expires: hold.expires },
            _ if cause == Cause::Drift && self.is_contested(path) => Fate::Contested,
            _ => Fate::Planned,
        };
        let writer = *writer.or(owners.first()).ok_or_else(stray)?;
        Ok(Decision { difference: Difference { change, cause, fate }, position, owners: owners.to_vec(), writer })
    }

    fn hold_on(&self, path: &Path) -> Option<&Hold> {
        self.terms.holds.iter().find(|hold| hold.expires > self.terms.now && hold.covers(&self.aim.family, path))
    }

    fn is_contested(&self, path: &Path) -> bool {
        let recent = |revert: &&Timestamp| self.terms.now.duration_since(**revert) < REVERT_WINDOW;
        let entry = self.record.leaves.get(path);
        entry.is_some_and(|entry| entry.contested || entry.reverts.iter().filter(recent).count() >= MAX_REVERTS)
    }
}
