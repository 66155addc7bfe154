//! Takes the secrets out of what a device holds, so that it can be saved or printed.

use std::convert::Infallible;

use serde_json::Value;

use crate::plan::confidential;
use crate::vault::replace_sealed;
use crate::{Checked, FamilyRecord, Key, Ledger, Path, Shape, State, Vault};

const MASK: &str = "(secret)";
/// A shorter secret, such as `public`, turns up in names by chance, and hiding those would give it away.
const DISTINCTIVE_BYTES: usize = 8;

pub struct Concealer<'a> {
    pub intents: &'a [Checked],
    pub ledger: &'a Ledger,
    pub vault: &'a mut Vault,
}

impl Concealer<'_> {
    /// Seals what the schema calls secret, and the leaves that intent fills from a Secret.
    pub fn seal_known_places(&mut self, family: &str, shape: &Shape, state: &mut State) {
        shape.seal(&mut state.config, self.vault);
        if let Some(defaults) = state.config.get_mut(crate::DEVICE_DEFAULTS) {
            shape.seal(defaults, self.vault);
        }
        let (blank, intents) = (FamilyRecord::default(), self.intents.iter().filter_map(|it| it.families.get(family)));
        for path in confidential(intents, self.ledger.families.get(family).unwrap_or(&blank)) {
            match leaf_at(&mut state.config, &path) {
                Some(list @ Value::Array(_)) => {
                    let secrets: Vec<_> = self.vault.texts().map(str::to_owned).collect();
                    seal_texts(list, self.vault, &|text| secrets.iter().any(|secret| secret == text));
                }
                Some(value) => *value = self.vault.seal(value),
                None => {}
            }
        }
        state.unmodelled.iter_mut().for_each(|item| shape.seal_path(&mut item.within, self.vault));
    }

    /// Seals each text that quotes a password or a secret of any family, so it comes after all have been sealed.
    pub fn seal_quotations<'s>(&mut self, states: impl Iterator<Item = &'s mut State>, passwords: &[&str]) {
        let known = self.vault.texts().chain(passwords.iter().copied());
        let secrets: Vec<_> = known.filter(|secret| secret.len() >= DISTINCTIVE_BYTES).map(str::to_owned).collect();
        let quotes = |text: &str| secrets.iter().any(|secret| text.contains(secret));
        for state in states {
            seal_texts(&mut state.config, self.vault, &quotes);
            for item in &mut state.unmodelled {
                item.name = self.vault.scrubber().scrub(&item.name);
                for (_, key) in item.within.0.iter_mut().flat_map(|step| &mut step.keys) {
                    if matches!(key, Key::Text(text) if quotes(text)) {
                        *key = self.vault.seal_key(key);
                    }
                }
            }
        }
    }
}

fn leaf_at<'a>(document: &'a mut Value, path: &Path) -> Option<&'a mut Value> {
    path.0.iter().try_fold(document, |holder, step| {
        let member = holder.get_mut(&step.name)?;
        if step.keys.is_empty() {
            return Some(member);
        }
        let has_keys =
            |entry: &&mut Value| step.keys.iter().all(|(name, key)| entry.get(name) == Some(&key.to_value()));
        member.as_array_mut()?.iter_mut().find(has_keys)
    })
}

fn seal_texts(value: &mut Value, vault: &mut Vault, is_secret: &impl Fn(&str) -> bool) {
    match value {
        _ if crate::Fingerprint::from_value(value).is_some() => {}
        Value::String(text) if is_secret(text) => *value = vault.seal(value),
        Value::Array(items) => items.iter_mut().for_each(|item| seal_texts(item, vault, is_secret)),
        Value::Object(members) => members.values_mut().for_each(|member| seal_texts(member, vault, is_secret)),
        _ => {}
    }
}

/// A copy in which all secrets look alike, so that it is the same under every fingerprint key.
pub fn masked(value: &Value) -> Value {
    let mut shown = value.clone();
    let Ok(()) = replace_sealed::<Infallible>(&mut shown, &mut |_| Ok(MASK.into()));
    shown
}

pub fn masked_path(path: &Path) -> Path {
    let mut path = path.clone();
    for (_, key) in path.0.iter_mut().flat_map(|step| &mut step.keys).filter(|(_, key)| matches!(key, Key::Sealed(_))) {
        *key = Key::Text(MASK.to_owned());
    }
    path
}
