//! Intent read back out of the ledger, so that a device can be kept at what it was given, or taken back to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Party;
use crate::ledger::{Standing, StandingLeaf};
use crate::merge::digest_of;
use crate::{
    Checked, Claim, DriftPolicy, FamilyIntent, Field, Leaf, Ledger, ObjectName, Origin, Path, Rank, Source, Stage,
    Vault, assemble,
};

/// Claims that ask for earlier intent, in the order of the real ones.
#[derive(Default)]
pub struct Recalled {
    pub claims: Vec<Claim>,
    pub checked: Vec<Checked>,
}

/// Whether every claim that may write has been given exactly what it asks for. `ledger` has the parties enrolled.
pub fn is_settled(parties: &[Party], ledger: &Ledger) -> bool {
    let is_given = |party: &Party| {
        party.intent.families.iter().all(|(family, intent)| {
            intent.leaves.iter().all(|(path, leaf)| {
                let entry = ledger.families.get(family).and_then(|record| record.leaves.get(path));
                entry.is_some_and(|it| it.pending.is_none() && it.applied.as_ref() == Some(&leaf.value))
            })
        })
    };
    let active: BTreeMap<_, _> = parties.iter().filter(|it| it.active).map(|it| (&it.claim.object, it)).collect();
    let is_given_up = |family: &str, path: &Path, owners: &BTreeSet<ObjectName>| {
        owners.iter().filter_map(|owner| active.get(owner)).any(|party| !party.wants(family, path))
    };
    active.values().all(|party| is_given(party))
        && ledger
            .families
            .iter()
            .all(|(family, record)| record.leaves.iter().all(|(path, entry)| !is_given_up(family, path, &entry.owners)))
}

impl Standing {
    pub fn of(ledger: &Ledger) -> Self {
        let families = ledger.families.iter().map(|(family, record)| {
            let leaves = record.leaves.iter().map(|(path, entry)| StandingLeaf {
                path: path.clone(),
                owners: entry.owners.clone(),
                value: entry.applied.clone().filter(|_| entry.pending.is_none()),
            });
            (family.clone(), leaves.collect())
        });
        Self(families.collect())
    }

    pub fn is_owed_to(&self, object: &ObjectName) -> bool {
        self.0.values().flatten().any(|leaf| leaf.owners.contains(object))
    }

    /// Claims that keep the device as it is, and answer its drift as before.
    pub fn upheld(&self, parties: &[Party], ledger: &Ledger, vault: &Vault) -> Recalled {
        self.recall(parties, ledger, vault, |party| party.active)
    }

    /// Claims that undo all that was written since, whatever their policies say of removing.
    pub fn restored(&self, parties: &[Party], ledger: &Ledger, vault: &Vault) -> Recalled {
        let mut recalled = self.recall(parties, ledger, vault, |party| !party.claim.policy.dry_run);
        for Claim { policy, .. } in &mut recalled.claims {
            policy.keep_relinquished = false;
            policy.drift = policy.drift.max(DriftPolicy::Report);
        }
        recalled
    }

    /// The leaves that have changed since and cannot be put back, as `family.path`.
    pub fn beyond_recall(&self, ledger: &Ledger, vault: &Vault) -> Vec<String> {
        let leaves = self.0.iter().flat_map(|(family, leaves)| leaves.iter().map(move |leaf| (family, leaf)));
        let has_changed = |(family, leaf): &(&String, &StandingLeaf)| {
            let entry = ledger.families.get(*family).and_then(|record| record.leaves.get(&leaf.path));
            entry.and_then(|entry| entry.applied.as_ref()) != leaf.value.as_ref()
        };
        let lost = leaves.filter(has_changed).filter(|(_, leaf)| !leaf.owners.is_empty() && !leaf.is_known(vault));
        lost.map(|(family, leaf)| format!("{family}.{}", leaf.path)).collect()
    }

    fn recall(&self, parties: &[Party], ledger: &Ledger, vault: &Vault, chosen: impl Fn(&Party) -> bool) -> Recalled {
        let mut shares: BTreeMap<&ObjectName, Share> =
            parties.iter().filter(|it| chosen(it)).map(|it| (&it.claim.object, Share::new(it))).collect();
        for (family, leaves) in &self.0 {
            let entries = ledger.families.get(family).map(|record| &record.leaves);
            let unknown: BTreeSet<Path> = leaves.iter().filter(|it| !it.is_known(vault)).map(|it| it.unit()).collect();
            let is_unknown =
                |path: &Path| unknown.contains(path) || path.enclosing_entries().any(|it| unknown.contains(&it));
            for leaf in leaves.iter().filter(|leaf| !is_unknown(&leaf.path)) {
                // A leaf whose owners have gone falls to whoever has taken it over, who would otherwise remove it.
                let heirs = entries.and_then(|it| it.get(&leaf.path)).map(|entry| &entry.owners);
                let is_orphan = !leaf.owners.iter().any(|owner| shares.contains_key(owner));
                for owner in heirs.filter(|_| is_orphan).unwrap_or(&leaf.owners) {
                    shares.get_mut(owner).into_iter().for_each(|share| share.want(family, leaf));
                }
            }
            for (path, entry) in entries.into_iter().flatten().filter(|(path, _)| is_unknown(path)) {
                for owner in &entry.owners {
                    shares.get_mut(owner).into_iter().for_each(|share| share.spare(family, path));
                }
            }
        }
        let each = |party: &Party| match shares.remove(&party.claim.object) {
            Some(share) => share.finish(),
            None => (party.claim.clone(), party.intent.clone()),
        };
        let (claims, checked) = parties.iter().map(each).unzip();
        Recalled { claims, checked }
    }
}

impl StandingLeaf {
    /// A secret is known only while some intent still holds it.
    fn is_known(&self, vault: &Vault) -> bool {
        self.value.clone().is_some_and(|value| vault.unseal(value).is_ok()) && vault.unseal_path(&self.path).is_ok()
    }

    /// What cannot be asked for without it. A provider may write an entry whole.
    fn unit(&self) -> Path {
        let entry = self.path.enclosing_entries().max().filter(|_| !self.path.is_entry());
        entry.unwrap_or_else(|| self.path.clone())
    }
}

/// One claim's part of the earlier intent.
struct Share<'a> {
    party: &'a Party<'a>,
    /// Stands for wherever a leaf was set that the claim no longer has.
    origin: Arc<Origin>,
    leaves: BTreeMap<String, BTreeMap<Path, Leaf>>,
    spared: BTreeMap<String, BTreeSet<Path>>,
}

impl<'a> Share<'a> {
    fn new(party: &'a Party<'a>) -> Self {
        let origin = Origin { object: party.claim.object.clone(), rank: Rank::Revision, field: Field::dotted("spec") };
        // The families of the new intent are read too, so that a change to them is noticed.
        let leaves = party.intent.families.keys().map(|family| (family.clone(), BTreeMap::new())).collect();
        Self { party, origin: Arc::new(origin), leaves, spared: BTreeMap::new() }
    }

    fn want(&mut self, family: &str, StandingLeaf { path, value, .. }: &StandingLeaf) {
        let current = self.party.intent.families.get(family).and_then(|intent| intent.leaves.get(path));
        let former = || Source { origin: self.origin.clone(), field: self.origin.field.clone() };
        let leaf = Leaf {
            value: value.clone().unwrap_or_default(),
            source: current.map_or_else(former, |it| it.source.clone()),
        };
        self.leaves.entry(family.to_owned()).or_default().insert(path.clone(), leaf);
    }

    fn spare(&mut self, family: &str, path: &Path) {
        self.spared.entry(family.to_owned()).or_default().insert(path.clone());
    }

    fn finish(self) -> (Claim, Checked) {
        let intent = |leaves: BTreeMap<Path, Leaf>| FamilyIntent {
            document: assemble(leaves.iter().map(|(path, leaf)| (path, &leaf.value))),
            digest: digest_of(&leaves),
            leaves,
        };
        let families = self.leaves.into_iter().map(|(family, leaves)| (family, intent(leaves))).collect();
        // With no edition, carrying this out does not count as carrying out the spec.
        let claim = Claim { edition: String::new(), stage: Stage::Active, ..self.party.claim.clone() };
        let checked = Checked { spared: self.spared, ..Checked::new(claim.object.clone(), Ok(families)) };
        (claim, checked)
    }
}
