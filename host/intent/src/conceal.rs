//! Takes the secrets out of what a device holds, so that it can be saved or printed.

use std::convert::Infallible;

use serde_json::Value;

use crate::plan::confidential;
use crate::quotation::{Quotations, seal_texts};
use crate::vault::replace_sealed;
use crate::{Checked, FamilyRecord, Key, Ledger, Path, Shape, State, Vault};

const MASK: &str = "(secret)";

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

    /// Seals each text that quotes a secret of any family, so it comes after all have been sealed.
    pub fn seal_quotations(&mut self, family: &str, state: &mut State) {
        let steps = state.unmodelled.iter().flat_map(|item| &item.within.0);
        let keys: Vec<_> = steps.flat_map(|step| &step.keys).map(|(_, key)| key.to_value()).collect();
        // The intent does not count as open here, or the same device would look otherwise after an edit.
        let open = self.ledger.families.get(family).into_iter().flat_map(FamilyRecord::values);
        let quotations = Quotations::among(keys.iter().chain([&state.config]), open, self.vault.scrubber());
        quotations.seal(&mut state.config, self.vault);
        for item in &mut state.unmodelled {
            item.name = self.vault.scrubber().scrub(&item.name);
            for (_, key) in item.within.0.iter_mut().flat_map(|step| &mut step.keys) {
                if matches!(key, Key::Text(text) if quotations.contains(text)) {
                    *key = self.vault.seal_key(key);
                }
            }
        }
    }
}

fn leaf_at<'a>(document: &'a mut Value, path: &Path) -> Option<&'a mut Value> {
    path.0.iter().try_fold(document, |holder, step| {
        let member = holder.get_mut(step.name.as_str())?;
        if step.keys.is_empty() {
            return Some(member);
        }
        let has_keys =
            |entry: &&mut Value| step.keys.iter().all(|(name, key)| entry.get(name.as_str()) == Some(&key.to_value()));
        member.as_array_mut()?.iter_mut().find(has_keys)
    })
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
        *key = Key::Text(MASK.into());
    }
    path
}
