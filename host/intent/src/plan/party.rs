//! The claims as parties to a run, and the ledger squared with them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::observed::is_whole_list;
use crate::ledger::{ClaimRecord, Entry};
use crate::{Claim, DriftPolicy, FamilyIntent, Ledger, ObjectName, Path, Problem, Stage};

/// A claim's intent, checked without the device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    pub object: ObjectName,
    pub problems: Vec<Problem>,
    /// Empty when there are problems, or the claim is being removed.
    pub families: BTreeMap<String, FamilyIntent>,
    pub digest: String,
    /// Leaves of its own, by family, that are neither checked nor given up.
    pub spared: BTreeMap<String, BTreeSet<Path>>,
}

impl Checked {
    pub fn new(object: ObjectName, outcome: Result<BTreeMap<String, FamilyIntent>, Vec<Problem>>) -> Self {
        let (families, problems) = match outcome {
            Ok(families) => (families, Vec::new()),
            Err(problems) => (BTreeMap::new(), problems),
        };
        let digest = crate::digest(families.iter().flat_map(|(name, intent)| [name, &intent.digest]));
        Self { object, problems, families, digest, spared: BTreeMap::new() }
    }

    pub(super) fn spares(&self, family: &str, path: &Path) -> bool {
        self.spared.get(family).is_some_and(|paths| paths.contains(path))
    }
}

/// What becomes of claims that the ledger knows and the run was not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Absentees {
    /// They were deleted. Their leaves stay on the device, with no owner.
    LetGo,
    /// The run may have been given only some claims. The others keep their leaves.
    Keep,
}

/// A party's position in the run, oldest first.
pub type Seat = usize;

#[derive(Clone, Copy)]
pub struct Party<'a> {
    pub claim: &'a Claim,
    pub intent: &'a Checked,
    /// A party that is not active keeps the leaves that the ledger gives it, and asks for nothing.
    pub active: bool,
}

impl Party<'_> {
    pub fn is_removing(&self) -> bool {
        self.claim.stage == Stage::Removing
    }

    pub fn is_transactional(&self) -> bool {
        self.claim.policy.transactional || self.claim.policy.confirm_timeout.is_some()
    }

    /// Whether it would be active, were it not a dry run.
    pub fn is_rehearsing(&self) -> bool {
        self.claim.policy.dry_run && self.intent.problems.is_empty()
    }

    /// The families that the device must be asked about on its behalf.
    pub fn families<'l>(&'l self, ledger: &'l Ledger) -> BTreeSet<&'l str> {
        let matters =
            |entry: &Entry| entry.owners.contains(&self.claim.object) && (!self.is_removing() || entry.was_written());
        let owned = ledger.families.iter().filter(|(_, record)| record.leaves.values().any(matters));
        owned.map(|(name, _)| name).chain(self.intent.families.keys()).map(String::as_str).collect()
    }

    /// Whether a change of its could take along something that no family models.
    pub fn minds_unmodelled(&self, ledger: &Ledger) -> bool {
        self.gives_up_a_support(ledger) || self.takes_over_a_list(ledger)
    }

    /// An entry, or a setting of a whole family, can only go if nothing foreign rests on it.
    fn gives_up_a_support(&self, ledger: &Ledger) -> bool {
        let supports = |path: &Path| path.is_entry() || path.enclosing_entries().next().is_none();
        ledger.families.iter().any(|(family, record)| {
            let mut ours = record.leaves.iter().filter(|(_, entry)| entry.owners.contains(&self.claim.object));
            ours.any(|(path, _)| !self.wants(family, path) && supports(path))
        })
    }

    fn takes_over_a_list(&self, ledger: &Ledger) -> bool {
        self.intent.families.iter().any(|(family, intent)| {
            let is_known = |path| ledger.families.get(family).is_some_and(|record| record.leaves.contains_key(path));
            intent.leaves.iter().any(|(path, leaf)| is_whole_list(&leaf.value) && !is_known(path))
        })
    }

    pub(super) fn wants(&self, family: &str, path: &Path) -> bool {
        self.intent.families.get(family).is_some_and(|intent| intent.leaves.contains_key(path))
            || self.intent.spares(family, path)
    }
}

/// Brings the ledger up to date with all that can be known without the device.
///
/// `attended` lifts the halts that would lapse by themselves.
pub fn enrol<'a>(
    ledger: &mut Ledger,
    claims: impl IntoIterator<Item = (&'a Claim, &'a Checked)>,
    absentees: Absentees,
    attended: bool,
    now: Timestamp,
) -> Vec<Party<'a>> {
    let parties: Vec<_> = claims.into_iter().map(|(claim, intent)| seat(ledger, claim, intent)).collect();
    if absentees == Absentees::LetGo {
        let present: BTreeSet<_> = parties.iter().map(|party| &party.claim.object).collect();
        ledger.claims.retain(|object, _| present.contains(object));
        for entry in ledger.families.values_mut().flat_map(|record| record.leaves.values_mut()) {
            entry.owners.retain(|owner| present.contains(owner));
        }
    }
    for record in ledger.claims.values_mut() {
        record.halts.retain(|_, halt| halt.until.is_none_or(|until| until > now && !attended));
    }
    parties
}

fn seat<'a>(ledger: &mut Ledger, claim: &'a Claim, intent: &'a Checked) -> Party<'a> {
    let mut party = Party { claim, intent, active: false };
    if !intent.problems.is_empty() && ledger.claims.get(&claim.object).is_none_or(|record| record.uid == claim.uid) {
        return party;
    }
    let mut record = match ledger.claims.remove(&claim.object) {
        Some(record) if record.uid == claim.uid => record,
        // A namesake, as after a restore from backup, takes over what it wants and removes nothing.
        Some(record) => {
            disown_unwanted(ledger, party, |_| true);
            ClaimRecord { uid: claim.uid.clone(), applied_edition: None, ..record }
        }
        None => trust_status(ledger, party),
    };
    if intent.problems.is_empty() && !claim.policy.dry_run {
        start_afresh_if_asked(ledger, party, &mut record);
        let paused =
            claim.policy.drift == DriftPolicy::Pause && record.applied_edition.as_ref() == Some(&claim.edition);
        party.active = !paused || party.is_removing();
        record.reverts = claim.policy.drift == DriftPolicy::Revert;
    }
    if party.active && claim.policy.keep_relinquished && claim.stage == Stage::Active {
        disown_unwanted(ledger, party, |entry| !entry.owners.is_empty());
    }
    ledger.claims.insert(claim.object.clone(), record);
    party
}

/// With the ledger lost, what status shows as applied stays so, and can never be pruned.
fn trust_status(ledger: &mut Ledger, party: Party) -> ClaimRecord {
    let claim = party.claim;
    let mut record = ClaimRecord { uid: claim.uid.clone(), ..ClaimRecord::default() };
    for (family, intent) in &party.intent.families {
        if claim.shown_applied.get(family) != Some(&intent.digest) {
            continue;
        }
        record.applied.insert(family.clone(), intent.digest.clone());
        let leaves = &mut ledger.families.entry(family.clone()).or_default().leaves;
        for (path, leaf) in &intent.leaves {
            let remembered = || Entry { applied: Some(leaf.value.clone()), ..Entry::default() };
            leaves.entry(path.clone()).or_insert_with(remembered).owners.insert(claim.object.clone());
        }
    }
    record
}

/// An edit or a sync asks for another try at whatever was given up on.
fn start_afresh_if_asked(ledger: &mut Ledger, party: Party, record: &mut ClaimRecord) {
    let attempt = crate::digest([&party.claim.edition, &party.intent.digest]);
    let synced = party.claim.retry.is_some() && party.claim.retry != record.retry;
    if synced {
        record.retry.clone_from(&party.claim.retry);
        record.applied_edition = None;
    } else if attempt == record.attempt {
        return;
    }
    record.attempt = attempt;
    record.halts.clear();
    record.left_behind.clear();
    let entries = ledger.families.values_mut().flat_map(|family| family.leaves.values_mut());
    for entry in entries.filter(|entry| entry.owners.contains(&party.claim.object)) {
        entry.reverts.clear();
        entry.contested = false;
    }
}

/// Takes a party off the leaves that it does not want, and keeps those that `keep` accepts.
fn disown_unwanted(ledger: &mut Ledger, party: Party, keep: impl Fn(&Entry) -> bool) {
    for (family, record) in &mut ledger.families {
        let disowned =
            |path: &Path, entry: &mut Entry| !party.wants(family, path) && entry.owners.remove(&party.claim.object);
        record.leaves.retain(|path, entry| !disowned(path, entry) || keep(entry));
    }
}
