//! Intent read back out of the ledger, so that a device can be kept at what it was given, or taken back to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use super::aim::Want;
use super::{FamilyPlan, Party};
use crate::ledger::{Reading, Standing, StandingLeaf};
use crate::merge::digest_of;
use crate::vault::holds_secret;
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
                is_spared: false,
            });
            (family.clone(), leaves.collect())
        });
        Self(families.collect())
    }

    /// For a device that waits. Where a plan of the new intent finds that done already, the old would only undo it.
    pub fn caught_up(mut self, plans: &[FamilyPlan]) -> Self {
        for (plan, leaf) in self.about_to_change(plans) {
            let (aim, path) = (plan.aim(), &leaf.path);
            match aim.wanted.get(path) {
                Some(want) if plan.decision(path).is_none() => leaf.value = Some(want.value.clone()),
                None if aim.observed.get(path).is_none() => leaf.is_spared = true,
                _ => {}
            }
        }
        self
    }

    /// For a checkpoint. Where the new intent is about to end an edit by hand, that edit is what to go back to.
    pub fn as_found(mut self, plans: &[FamilyPlan], ledger: &Ledger) -> Self {
        let mut absent = BTreeSet::new();
        for (plan, leaf) in self.about_to_change(plans) {
            let entry = ledger.families.get(plan.family()).and_then(|record| record.leaves.get(&leaf.path));
            match plan.aim().observed.get(&leaf.path) {
                found if entry.is_none_or(|entry| entry.seen == Reading::Unknown || entry.seen.is(found)) => {}
                // A device gives a secret back in a form that it may not take.
                Some(found) if holds_secret(found) => {}
                Some(found) => leaf.value = Some(found.clone()),
                None => drop(absent.insert((plan.family(), leaf.path.clone()))),
            }
        }
        for (family, leaves) in &mut self.0 {
            let is_absent = |path: Path| absent.contains(&(family.as_str(), path));
            leaves.retain(|leaf| !leaf.path.enclosing_entries().chain([leaf.path.clone()]).any(is_absent));
        }
        self
    }

    /// The leaves that the planned intent gives up, or wants otherwise.
    fn about_to_change<'p>(
        &mut self,
        plans: &'p [FamilyPlan],
    ) -> impl Iterator<Item = (&'p FamilyPlan, &mut StandingLeaf)> {
        let planned = self
            .0
            .iter_mut()
            .filter_map(|(family, leaves)| Some((plans.iter().find(|it| it.family() == family)?, leaves)));
        planned.flat_map(|(plan, leaves)| leaves.iter_mut().map(move |leaf| (plan, leaf))).filter(|(plan, leaf)| {
            let is_altered =
                |want: &Want| !want.seats.is_empty() && leaf.value.as_ref().is_some_and(|it| *it != want.value);
            plan.aim().retiring.contains_key(&leaf.path) || plan.aim().wanted.get(&leaf.path).is_some_and(is_altered)
        })
    }

    pub fn is_owed_to(&self, object: &ObjectName) -> bool {
        self.0.values().flatten().any(|leaf| leaf.owners.contains(object))
    }

    /// Claims that keep the device as it is, and answer its drift as before. `ledger` has not seen the new claims.
    pub fn upheld(&self, parties: &[Party], ledger: &Ledger, vault: &Vault) -> Recalled {
        let mut recalled = self.recall(parties, ledger, vault, |party| party.active);
        for Claim { object, policy, .. } in &mut recalled.claims {
            // Nobody has asked for the old intent to be enforced.
            if ledger.claims.get(object).is_none_or(|record| !record.reverts) {
                policy.drift = policy.drift.min(DriftPolicy::Report);
            }
        }
        recalled
    }

    /// Claims that undo all that was written since, whatever their policies say of removing.
    pub fn restored(&self, parties: &[Party], ledger: &Ledger, vault: &Vault) -> Recalled {
        let now = Self::of(ledger);
        let has_changed = |party: &Party| !self.of_owner(&party.claim.object).eq(now.of_owner(&party.claim.object));
        let is_chosen = |party: &Party| party.active || (!party.claim.policy.dry_run && has_changed(party));
        let mut recalled = self.recall(parties, ledger, vault, is_chosen);
        for (Claim { policy, .. }, _) in recalled.claims.iter_mut().zip(parties).filter(|(_, party)| is_chosen(party)) {
            policy.keep_relinquished = false;
            policy.drift = policy.drift.max(DriftPolicy::Report);
        }
        recalled
    }

    fn of_owner<'s>(
        &'s self,
        owner: &'s ObjectName,
    ) -> impl Iterator<Item = (&'s String, &'s Path, &'s Option<Value>)> {
        let leaves = self.0.iter().flat_map(|(family, leaves)| leaves.iter().map(move |leaf| (family, leaf)));
        leaves.filter(|(_, leaf)| leaf.owners.contains(owner)).map(|(family, leaf)| (family, &leaf.path, &leaf.value))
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
            let mut unknown: BTreeSet<Path> =
                leaves.iter().filter(|it| !it.is_known(vault)).map(|it| it.unit()).collect();
            unknown.extend(leaves.iter().filter(|leaf| leaf.is_spared).map(|leaf| leaf.path.clone()));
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
            // An entry that is keyed by a new secret stays if the one that it replaced cannot come back.
            let lists: BTreeSet<_> = unknown.iter().filter(|it| vault.unseal_path(it).is_err()).map(list_of).collect();
            let earlier: BTreeSet<&Path> = leaves.iter().map(|leaf| &leaf.path).collect();
            let is_successor = |path: &Path| {
                let mut entries = path.enclosing_entries().chain(path.is_entry().then(|| path.clone()));
                !lists.is_empty() && entries.any(|entry| lists.contains(&list_of(&entry)) && !earlier.contains(&entry))
            };
            for (path, entry) in
                entries.into_iter().flatten().filter(|(path, _)| is_unknown(path) || is_successor(path))
            {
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

fn list_of(entry: &Path) -> Path {
    let mut list = entry.clone();
    list.0.last_mut().into_iter().for_each(|step| step.keys.clear());
    list
}

impl StandingLeaf {
    /// A secret is known only while some intent or Secret still holds it.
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
