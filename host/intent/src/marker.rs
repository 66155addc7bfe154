//! The `$` members that intent may hold in place of a value.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Layer, SecretKeyRef};

/// `{$unset: true}` removes what lower layers set.
pub(crate) const UNSET: &str = "$unset";
/// `{$secretKeyRef: {name, key}}` stands for the value of one key of a Secret.
pub(crate) const SECRET_KEY_REF: &str = "$secretKeyRef";

pub(crate) fn is_unset(value: &Value) -> bool {
    value.get(UNSET).is_some()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WrittenRef {
    name: String,
    key: String,
    pub(crate) namespace: Option<String>,
}

impl WrittenRef {
    pub(crate) fn target(&self) -> SecretKeyRef {
        SecretKeyRef { name: self.name.clone(), key: self.key.clone() }
    }
}

impl SecretKeyRef {
    pub(crate) fn to_value(&self) -> Value {
        json!({ SECRET_KEY_REF: { "name": self.name, "key": self.key } })
    }
}

impl Layer {
    /// The Secret keys that this layer refers to.
    pub fn secret_refs(&self) -> BTreeSet<SecretKeyRef> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<&Value> = self.families.values().collect();
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items),
                Value::Object(members) => match members.get(SECRET_KEY_REF) {
                    Some(reference) => found.extend(WrittenRef::deserialize(reference).map(|it| it.target())),
                    None => pending.extend(members.values()),
                },
                _ => {}
            }
        }
        found
    }
}
