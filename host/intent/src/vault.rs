//! Secrets, sealed at the edge so that nothing inside can leak them.
//!
//! Whatever comes from intent or from a provider has its secrets replaced by keyed fingerprints.
//! Ownership, plans, ledgers and status only ever handle those. The vault lives for one run and
//! gives the values back only for a call into a provider.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::{Key, Path, Scrubber, SecretKeyRef};

const SEALED: &str = "$sealed";

/// Stands for a secret. It can be compared, and says nothing without the key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    #[serde(rename = "$sealed")]
    pub(crate) hex: String,
}

impl Fingerprint {
    pub fn from_value(value: &Value) -> Option<Self> {
        Some(Self { hex: value.get(SEALED)?.as_str()?.to_owned() })
    }

    pub fn to_value(&self) -> Value {
        json!({ SEALED: self.hex })
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "(secret {:.6})", self.hex)
    }
}

/// The key of all fingerprints. It is kept apart from ledgers, so that a stolen ledger does not
/// allow guessing at weak secrets.
#[derive(Clone)]
pub struct FingerprintKey {
    bytes: [u8; Self::BYTES],
    mac: Hmac<Sha256>,
    is_master: bool,
    /// Values, as JSON, that stand in for secrets which were sealed under another key.
    pub(crate) stand_ins: Arc<BTreeMap<String, Fingerprint>>,
}

impl FingerprintKey {
    pub const BYTES: usize = 32;

    pub fn new(bytes: [u8; Self::BYTES]) -> Self {
        let mut block = [0; 64];
        block[..Self::BYTES].copy_from_slice(&bytes);
        Self { bytes, mac: Hmac::new(&block.into()), is_master: false, stand_ins: Arc::default() }
    }

    /// A key from which each device gets its own, so that the one an agent is given opens nothing of another's.
    pub fn master(bytes: [u8; Self::BYTES]) -> Self {
        Self { is_master: true, ..Self::new(bytes) }
    }

    pub fn for_device(&self, name: &str) -> Self {
        if !self.is_master {
            return self.clone();
        }
        let bytes = self.mac.clone().chain_update("device ").chain_update(name).finalize().into_bytes();
        Self { stand_ins: self.stand_ins.clone(), ..Self::new(bytes.into()) }
    }

    pub fn expose(&self) -> [u8; Self::BYTES] {
        self.bytes
    }

    fn fingerprint(&self, value: &Value) -> Fingerprint {
        let text = value.to_string();
        if let Some(known) = self.stand_ins.get(&text) {
            return known.clone();
        }
        let tag = self.mac.clone().chain_update(text).finalize().into_bytes();
        Fingerprint { hex: hex::encode(&tag[..16]) }
    }
}

/// A sealed value whose secret is in neither the intent nor the device.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the value of {0} is no longer known")]
pub struct Forgotten(Fingerprint);

pub struct Vault {
    key: FingerprintKey,
    values: BTreeMap<Fingerprint, Value>,
    references: BTreeMap<Fingerprint, SecretKeyRef>,
    scrubber: Scrubber,
    /// Whether a reference is sealed by what it names, rather than by its value.
    by_reference: bool,
}

impl Vault {
    /// Every secret that passes through is also taught to `scrubber`.
    pub fn new(key: FingerprintKey, scrubber: Scrubber) -> Self {
        Self { key, values: BTreeMap::new(), references: BTreeMap::new(), scrubber, by_reference: false }
    }

    /// Keeps apart references that hold the same value today, as they may not when a revision is rolled back to.
    pub fn for_a_revision(key: FingerprintKey) -> Self {
        Self { by_reference: true, ..Self::new(key, Scrubber::default()) }
    }

    pub fn scrubber(&self) -> &Scrubber {
        &self.scrubber
    }

    /// The secrets that have passed through and are text.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.values.values().filter_map(Value::as_str)
    }

    /// Makes a secret known that no intent holds, but a ledger may.
    pub fn learn(&mut self, secret: &str) {
        self.keep(&secret.into());
    }

    pub(crate) fn seal(&mut self, value: &Value) -> Value {
        if Fingerprint::from_value(value).is_some() {
            return value.clone();
        }
        self.keep(value).to_value()
    }

    pub(crate) fn seal_key(&mut self, key: &Key) -> Key {
        match key {
            Key::Sealed(_) => key.clone(),
            _ => Key::Sealed(self.keep(&key.to_value())),
        }
    }

    pub(crate) fn seal_reference(&mut self, reference: SecretKeyRef, text: &str) -> Value {
        let by_value = self.keep(&text.into());
        if !self.by_reference {
            return by_value.to_value();
        }
        let fingerprint = self.key.fingerprint(&reference.to_value());
        let sealed = fingerprint.to_value();
        self.values.insert(fingerprint.clone(), text.into());
        self.references.insert(fingerprint, reference);
        sealed
    }

    fn keep(&mut self, value: &Value) -> Fingerprint {
        let fingerprint = self.key.fingerprint(value);
        if self.values.insert(fingerprint.clone(), value.clone()).is_none() {
            match value {
                Value::String(text) => self.scrubber.learn(text),
                other => self.scrubber.learn(&other.to_string()),
            }
        }
        fingerprint
    }

    fn open(&self, fingerprint: Fingerprint) -> Result<&Value, Forgotten> {
        self.values.get(&fingerprint).ok_or(Forgotten(fingerprint))
    }

    /// Puts the secrets back, for a provider.
    pub fn unseal(&self, mut value: Value) -> Result<Value, Forgotten> {
        replace_sealed(&mut value, &mut |fingerprint| self.open(fingerprint).cloned())?;
        Ok(value)
    }

    pub fn unseal_path(&self, path: &Path) -> Result<Path, Forgotten> {
        let mut path = path.clone();
        for (_, key) in path.0.iter_mut().flat_map(|step| &mut step.keys) {
            if let Key::Sealed(fingerprint) = key {
                let opened = Key::from_value(self.open(fingerprint.clone())?);
                *key = opened.ok_or_else(|| Forgotten(fingerprint.clone()))?;
            }
        }
        Ok(path)
    }

    /// Puts the Secret references back, in a vault made for a revision. Secrets written inline stay sealed.
    pub fn with_references(&self, mut value: Value) -> Value {
        let Ok(()) = replace_sealed::<Infallible>(&mut value, &mut |fingerprint| {
            Ok(self.references.get(&fingerprint).map_or_else(|| fingerprint.to_value(), SecretKeyRef::to_value))
        });
        value
    }
}

pub(crate) fn replace_sealed<E>(
    value: &mut Value,
    replacement: &mut impl FnMut(Fingerprint) -> Result<Value, E>,
) -> Result<(), E> {
    if let Some(fingerprint) = Fingerprint::from_value(value) {
        *value = replacement(fingerprint)?;
        return Ok(());
    }
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| replace_sealed(item, replacement)),
        Value::Object(members) => members.values_mut().try_for_each(|item| replace_sealed(item, replacement)),
        _ => Ok(()),
    }
}

/// Whether a value is, or holds, a secret.
pub fn holds_secret(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_secret),
        Value::Object(members) => members.contains_key(SEALED) || members.values().any(holds_secret),
        _ => false,
    }
}

/// A copy in which each secret is a short label.
pub fn redacted(value: &Value) -> Value {
    let mut shown = value.clone();
    let Ok(()) = replace_sealed::<Infallible>(&mut shown, &mut |fingerprint| Ok(fingerprint.to_string().into()));
    shown
}

/// A value as people read it: JSON, with each secret as a short label.
pub fn display(value: &Value) -> String {
    Fingerprint::from_value(value).map_or_else(|| redacted(value).to_string(), |fingerprint| fingerprint.to_string())
}
