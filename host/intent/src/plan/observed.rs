//! What a provider says about a device, with its secrets sealed.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Party;
use crate::ledger::{FamilyRecord, Reading};
use crate::vault::holds_secret;
use crate::{Change, FamilyIntent, Leaves, Path, Shape, State, Vault, flatten};

pub struct Observed {
    pub(super) leaves: Leaves,
    /// The native names that each entry holds and the family has no key for.
    pub(super) unmodelled: BTreeMap<Path, BTreeSet<String>>,
    /// Leaves that are secret because intent made them so, whatever the schema says.
    confidential: BTreeSet<Path>,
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
        let seen = if let Reading::Value(seen) = &entry.seen { Some(seen) } else { None };
        entry.applied.iter().chain(&entry.pending).chain(seen).map(move |value| (path, value))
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
        Self::sealing(confidential(intents, record), shape, state, vault)
    }

    /// A later state of the same family, sealed alike so that the two compare.
    pub fn then(&self, shape: &Shape, state: &State, vault: &mut Vault) -> Self {
        Self::sealing(self.confidential.clone(), shape, state, vault)
    }

    fn sealing(confidential: BTreeSet<Path>, shape: &Shape, state: &State, vault: &mut Vault) -> Self {
        let mut config = state.config.clone();
        shape.seal(&mut config, vault);
        let mut leaves = flatten(shape, &config);
        for path in &confidential {
            if let Some(value) = leaves.get_mut(path) {
                *value = vault.seal(value);
            }
        }
        let mut unmodelled: BTreeMap<Path, BTreeSet<String>> = BTreeMap::new();
        for item in &state.unmodelled {
            let mut within = item.within.clone();
            shape.seal_path(&mut within, vault);
            unmodelled.entry(within).or_default().insert(vault.scrubber().scrub(&item.name));
        }
        Self { leaves, unmodelled, confidential }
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
