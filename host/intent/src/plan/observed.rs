//! What a provider says about a device, with its secrets sealed.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Party;
use crate::ledger::FamilyRecord;
use crate::quotation::Quotations;
use crate::vault::holds_secret;
use crate::{Change, FamilyIntent, Leaves, Path, Shape, State, Vault, flatten};

pub struct Observed {
    pub(super) leaves: Leaves,
    /// The native names that each entry holds and the family has no key for.
    pub(super) unmodelled: BTreeMap<Path, BTreeSet<String>>,
    /// Leaves that are secret because intent made them so, whatever the schema says.
    confidential: BTreeSet<Path>,
    quotations: Quotations,
}

pub(super) fn is_whole_list(leaf: &Value) -> bool {
    leaf.get(0).is_some_and(|entry| entry.is_object() && crate::Fingerprint::from_value(entry).is_none())
}

/// The leaves that hold a secret in the intent or in the ledger.
pub(crate) fn confidential<'a>(
    intents: impl Iterator<Item = &'a FamilyIntent>,
    record: &'a FamilyRecord,
) -> BTreeSet<Path> {
    let wanted = intents.flat_map(|intent| &intent.leaves).map(|(path, leaf)| (path, &leaf.value));
    let recorded = record.leaves.iter().flat_map(|(path, entry)| {
        entry.applied.iter().chain(&entry.pending).chain(entry.seen.value()).map(move |value| (path, value))
    });
    let secret = wanted.chain(recorded).filter(|(path, value)| !path.is_entry() && holds_secret(value));
    secret.map(|(path, _)| path.clone()).collect()
}

impl Observed {
    pub fn new(
        family: &str,
        shape: &Shape,
        state: &State,
        parties: &[Party],
        record: &FamilyRecord,
        vault: &mut Vault,
    ) -> Self {
        let intents = parties.iter().filter_map(|party| party.intent.families.get(family));
        let wanted = intents.clone().flat_map(|intent| intent.leaves.values().map(|leaf| &leaf.value));
        Self::sealing(confidential(intents, record), shape, state, vault, |leaves, vault| {
            Quotations::among(leaves.values(), wanted.chain(record.values()), vault.scrubber())
        })
    }

    /// A later state of the same family, sealed alike so that the two compare.
    pub fn then(&self, shape: &Shape, state: &State, vault: &mut Vault) -> Self {
        Self::sealing(self.confidential.clone(), shape, state, vault, |_, _| self.quotations.clone())
    }

    fn sealing(
        confidential: BTreeSet<Path>,
        shape: &Shape,
        state: &State,
        vault: &mut Vault,
        quotations: impl FnOnce(&Leaves, &Vault) -> Quotations,
    ) -> Self {
        let mut config = state.config.clone();
        shape.seal(&mut config, vault);
        let mut leaves = flatten(shape, &config);
        for path in &confidential {
            if let Some(value) = leaves.get_mut(path) {
                *value = vault.seal(value);
            }
        }
        let quotations = quotations(&leaves, vault);
        leaves.iter_mut().filter(|(path, _)| !path.is_entry()).for_each(|(_, value)| quotations.seal(value, vault));
        let mut unmodelled: BTreeMap<Path, BTreeSet<String>> = BTreeMap::new();
        for item in &state.unmodelled {
            let mut within = item.within.clone();
            shape.seal_path(&mut within, vault);
            unmodelled.entry(within).or_default().insert(vault.scrubber().scrub(&item.name));
        }
        Self { leaves, unmodelled, confidential, quotations }
    }

    pub fn seal_change(&self, shape: &Shape, change: &Change, vault: &mut Vault) -> Change {
        let mut change = change.clone();
        shape.seal_path(&mut change.path, vault);
        let node = shape.node(&change.path);
        let confidential = self.confidential.contains(&change.path);
        for value in change.before.iter_mut().chain(&mut change.after) {
            node.inspect(|node| node.seal(value, vault));
            if confidential {
                *value = vault.seal(value);
            }
        }
        if let Some(before) = change.before.as_mut().filter(|_| !change.path.is_entry()) {
            self.quotations.seal(before, vault);
        }
        change.note = change.note.map(|note| vault.scrubber().scrub(&note));
        change
    }

    pub(super) fn get(&self, path: &Path) -> Option<&Value> {
        self.leaves.get(path)
    }

    /// Something in or beside the list owned whole at `path` that its value leaves out.
    pub(super) fn hidden_in(&self, path: &Path) -> Option<&String> {
        let holder = path.enclosing_entries().max().filter(|_| self.get(path).is_some_and(is_whole_list))?;
        let mut within = self.unmodelled.range(&holder..).take_while(|(entry, _)| holder.contains(entry));
        within.find_map(|(_, names)| names.first())
    }

    /// Whether every entry that `path` lies in is on the device.
    pub(super) fn has_room_for(&self, path: &Path) -> bool {
        path.enclosing_entries().all(|entry| self.leaves.contains_key(&entry))
    }
}
