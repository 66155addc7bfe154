//! Who owns each leaf of one family, and what the device should therefore hold.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;

use serde_json::Value;

use super::retire::{Retirement, retirements};
use super::{Observed, Party, Seat};
use crate::ledger::FamilyRecord;
use crate::{Conflict, Goal, ObjectName, Path, Shape, assemble};

pub struct Aim {
    pub(super) family: String,
    pub(super) observed: Observed,
    pub(super) wanted: BTreeMap<Path, Want>,
    pub(super) retiring: BTreeMap<Path, (Vec<Seat>, Retirement)>,
    pub(super) conflicts: Vec<(Seat, Conflict)>,
}

pub(super) struct Want {
    pub(super) value: Value,
    /// Everyone who agrees on the value, oldest first.
    pub(super) owners: Vec<ObjectName>,
    /// The owners that are active. With none, the leaf is left alone.
    pub(super) seats: Vec<Seat>,
}

impl Aim {
    /// Also drops from `record` what the device shows to be out of date.
    pub fn new(family: &str, shape: &Shape, parties: &[Party], record: &mut FamilyRecord, observed: Observed) -> Self {
        record.forget_stale(&observed);
        let (wanted, retiring, conflicts) = Default::default();
        let mut aim = Self { family: family.to_owned(), observed, wanted, retiring, conflicts };

        let mut held: BTreeMap<&ObjectName, Vec<(&Path, &Value)>> = BTreeMap::new();
        for (path, entry) in &record.leaves {
            let Some(value) = entry.pending.as_ref().or(entry.applied.as_ref()) else { continue };
            entry.owners.iter().for_each(|owner| held.entry(owner).or_default().push((path, value)));
        }
        let held_by_seat: Vec<_> = parties.iter().map(|it| held.remove(&it.claim.object).unwrap_or_default()).collect();
        // Owners that are not party to this run were there first.
        for (absentee, leaves) in held {
            leaves.into_iter().for_each(|(path, value)| aim.offer(absentee, None, path, value));
        }
        for ((seat, party), held) in parties.iter().enumerate().zip(held_by_seat) {
            let owner = &party.claim.object;
            if party.active {
                let leaves = party.intent.families.get(family).into_iter().flat_map(|intent| &intent.leaves);
                leaves.for_each(|(path, leaf)| aim.offer(owner, Some(seat), path, &leaf.value));
            }
            let kept = held.into_iter().filter(|(path, _)| !party.active || party.intent.spares(family, path));
            kept.for_each(|(path, value)| aim.offer(owner, None, path, value));
        }
        aim.retiring = retirements(shape, parties, record, &aim.wanted, &aim.observed);
        aim
    }

    fn offer(&mut self, owner: &ObjectName, seat: Option<Seat>, path: &Path, value: &Value) {
        let want = match self.wanted.entry(path.clone()) {
            Slot::Vacant(slot) => slot.insert(Want { value: value.clone(), owners: Vec::new(), seats: Vec::new() }),
            Slot::Occupied(slot) => slot.into_mut(),
        };
        if want.value == *value {
            want.owners.push(owner.clone());
            want.seats.extend(seat);
        } else if let (Some(seat), Some(winner)) = (seat, want.owners.first()) {
            let (winner, winning) = (winner.clone(), want.value.clone());
            self.conflicts.push((seat, Conflict { path: path.clone(), wanted: value.clone(), winner, winning }));
        }
    }

    pub fn observed(&self) -> &Observed {
        &self.observed
    }

    /// What to ask of the provider, with secrets still sealed.
    pub fn goal(&self) -> Goal {
        let mut desired: Vec<_> = self.active().map(|(path, want)| (path, &want.value)).collect();
        let mut removals = Vec::new();
        for (path, (_, retirement)) in &self.retiring {
            match retirement {
                Retirement::Restore(prior) => desired.push((path, prior)),
                Retirement::Delete => removals.push(path.clone()),
                Retirement::Done | Retirement::Stays(_) => {}
            }
        }
        Goal { family: self.family.clone(), desired: assemble(desired), removals }
    }

    pub(super) fn active(&self) -> impl Iterator<Item = (&Path, &Want)> {
        self.wanted.iter().filter(|(_, want)| !want.seats.is_empty())
    }
}
