//! Notes in the ledger what a plan found, what it is about to send, and what was verified.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::aim::Want;
use super::judge::REVERT_WINDOW;
use super::retire::Retirement;
use super::{Decision, FamilyPlan, Observed, Party, Seat, Write};
use crate::leaves::inside;
use crate::ledger::{Entry, FamilyRecord, Reading};
use crate::{Cause, Change, Fate, Ledger, LeftBehind, Path, Shape, WhyLeft};

/// For each family of a claim. The rest are not named.
const MAX_LEFT_BEHIND: usize = 100;

impl FamilyRecord {
    /// Forgets writes that never landed, and ownerless leaves that someone has since changed.
    pub(super) fn forget_stale(&mut self, observed: &Observed) {
        self.leaves.retain(|path, entry| {
            let now = observed.get(path);
            if entry.pending.is_some() && entry.seen.is(now) {
                entry.pending = None;
            }
            let has_value = entry.applied.is_some() || entry.pending.is_some();
            has_value && (!entry.owners.is_empty() || entry.seen.is(now))
        });
    }

    /// Whether [`Self::mark_applied`] would change nothing, as is so for most leaves of most runs.
    fn is_applied(&self, path: &Path, want: &Want, observed: &Observed) -> bool {
        self.leaves.get(path).is_some_and(|entry| {
            let is_settled = entry.pending.is_none() && !entry.contested && entry.seen.is(observed.get(path));
            is_settled && entry.applied.as_ref() == Some(&want.value) && entry.owners.iter().eq(&want.owners)
        })
    }

    /// The entry for a wanted leaf. A new one remembers what the device holds now.
    fn claim(&mut self, path: &Path, want: &Want, observed: &Observed) -> &mut Entry {
        let entry = self.leaves.entry(path.clone()).or_insert_with(|| Entry {
            prior: Reading::of(observed.get(path)),
            prior_lacks: observed.hidden_in(path).cloned(),
            seen: Reading::of(observed.get(path)),
            ..Entry::default()
        });
        entry.owners = want.owners.iter().cloned().collect();
        entry
    }

    fn mark_applied(&mut self, path: &Path, want: &Want, observed: &Observed) -> &mut Entry {
        let entry = self.claim(path, want, observed);
        (entry.applied, entry.pending) = (Some(want.value.clone()), None);
        (entry.seen, entry.contested) = (Reading::of(observed.get(path)), false);
        entry
    }
}

impl FamilyPlan {
    pub(super) fn decision(&self, path: &Path) -> Option<&Decision> {
        let index = self.decisions.binary_search_by(|decision| decision.path().cmp(path)).ok()?;
        self.decisions.get(index)
    }

    /// Takes over the leaves that the device already has, and brings owners up to date.
    pub fn note_findings(&self, record: &mut FamilyRecord) {
        if self.on_trial {
            return;
        }
        let settled = !self.decisions.iter().any(Decision::is_planned);
        record.settled_by = settled.then(|| self.provider.clone());
        for (path, want) in &self.aim.wanted {
            let decision = self.decision(path);
            if decision.is_none() && !want.seats.is_empty() {
                if !record.is_applied(path, want, &self.aim.observed) {
                    record.mark_applied(path, want, &self.aim.observed);
                }
            } else if let Some(entry) = record.leaves.get_mut(path) {
                entry.owners = want.owners.iter().cloned().collect();
                entry.contested |= decision.is_some_and(|decision| decision.difference.fate == Fate::Contested);
            }
        }
    }

    /// Notes a write as pending. The ledger must be stored before the device is touched.
    pub fn note_sending(&self, write: &Write, parties: &[Party], ledger: &mut Ledger) {
        let record = ledger.families.entry(self.family().to_owned()).or_default();
        for decision in self.select(write).filter(|decision| decision.difference.cause == Cause::Intent) {
            if let Some(want) = self.aim.wanted.get(decision.path()) {
                record.claim(decision.path(), want, &self.aim.observed).pending = Some(want.value.clone());
            }
        }
        let owners: BTreeSet<Seat> = self.select(write).flat_map(|decision| decision.owners.iter().copied()).collect();
        for party in owners.into_iter().filter_map(|seat| parties.get(seat)) {
            ledger.claims.entry(party.claim.object.clone()).or_default().unsaved = true;
        }
    }

    /// The changes of a write that the read-back still shows. `remaining` is sealed.
    pub fn unconverged<'a>(&'a self, write: &'a Write, shape: &Shape, remaining: &[Change]) -> Vec<&'a Decision> {
        let differing: BTreeSet<&Path> = remaining.iter().map(|change| &change.path).collect();
        let unverifiable = |it: &Decision| it.difference.change.after.is_some() && shape.is_write_only(it.path());
        self.select(write).filter(|decision| differing.contains(decision.path()) && !unverifiable(decision)).collect()
    }

    /// Notes changes as applied, given the state that was read back after them.
    pub fn note_verified<'a>(
        &self,
        verified: impl Iterator<Item = &'a Decision>,
        shape: &Shape,
        after: &Observed,
        record: &mut FamilyRecord,
        now: Timestamp,
    ) {
        for decision in verified {
            let path = decision.path();
            let Some(want) = self.aim.wanted.get(path) else {
                record.leaves.remove(path);
                continue;
            };
            let entry = record.mark_applied(path, want, after);
            if decision.difference.cause == Cause::Drift {
                entry.reverts.retain(|revert| now.duration_since(*revert) < REVERT_WINDOW);
                entry.reverts.push(now);
            }
            if path.is_entry() {
                entry.unmodelled_side_effects = after.unmodelled.get(path).cloned().unwrap_or_default();
            }
        }
        // A device may salt a secret anew when its neighbours are written.
        for (path, want) in self.aim.active().filter(|(path, _)| shape.is_write_only(path)) {
            if self.decision(path).is_none() && after.get(path).is_some() {
                record.mark_applied(path, want, after);
            }
        }
        self.note_side_effects(after, record);
    }

    /// What appears in an entry of ours because of our own write may later go with that entry.
    fn note_side_effects(&self, after: &Observed, record: &mut FamilyRecord) {
        let created =
            record.leaves.iter_mut().filter(|(path, entry)| path.is_entry() && entry.prior == Reading::Absent);
        for (path, entry) in created {
            let appeared = inside(&after.leaves, path).filter(|(child, value)| {
                self.aim.observed.get(child) != Some(value) && !self.aim.wanted.contains_key(child)
            });
            entry.side_effects.extend(appeared.map(|(child, value)| (child.clone(), value.clone())));
        }
    }

    /// Lets go of the leaves that need no write. Only for the last plan of a run, as until then
    /// a write to another family may yet free an entry.
    pub fn note_retired(&self, parties: &[Party], unfinished: &BTreeSet<Seat>, ledger: &mut Ledger) {
        let Some(record) = ledger.families.get_mut(self.family()).filter(|_| !self.on_trial) else { return };
        for (path, (seats, retirement)) in &self.aim.retiring {
            if self.decision(path).is_some() || seats.iter().any(|seat| unfinished.contains(seat)) {
                continue;
            }
            if *retirement != Retirement::Stays(WhyLeft::UnknownToProvider) {
                record.leaves.remove(path);
            }
            let Retirement::Stays(why) = retirement else { continue };
            for party in seats.iter().filter_map(|seat| parties.get(*seat)) {
                let claim = ledger.claims.entry(party.claim.object.clone()).or_default();
                let left = claim.left_behind.entry(self.family().to_owned()).or_default();
                if left.len() < MAX_LEFT_BEHIND && left.iter().all(|known| known.path != *path) {
                    left.push(LeftBehind { path: path.clone(), why: why.clone() });
                }
            }
        }
    }
}
