//! Planning from a snapshot, with neither the secrets nor the key of their fingerprints.
//!
//! Each secret gets a stand-in that seals to the fingerprint which the snapshot and its ledger have for it. So a
//! secret is taken to be what it was, and the rest of planning needs to know nothing of this.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::marker::{SECRET_KEY_REF, WrittenRef};
use crate::shape::Node;
use crate::vault::replace_sealed;
use crate::{
    Checked, Fingerprint, FingerprintKey, Key, Scrubber, SecretKeyRef, Secrets, Shape, State, Vault, digest,
    masked_path,
};

/// Hex digits, which the patterns of most secret leaves allow.
const STAND_IN_CHARS: usize = 16;

/// The fingerprints that the intent's secrets had when a snapshot was taken. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SecretIndex {
    /// By `name/key` of the Secret.
    references: BTreeMap<String, Fingerprint>,
    /// By leaf, for what is written inline or worked out by a provider.
    places: BTreeMap<String, Fingerprint>,
}

impl SecretIndex {
    pub fn of(secrets: &Secrets, intents: &[Checked], vault: &mut Vault) -> Self {
        let references = secrets.values.iter().filter_map(|(reference, value)| {
            let sealed = vault.seal(&value.as_deref().ok()?.into());
            Some((label(reference), Fingerprint::from_value(&sealed)?))
        });
        Self { references: references.collect(), places: places(intents) }
    }
}

pub struct StandIns<'a> {
    index: &'a SecretIndex,
    values: BTreeMap<Fingerprint, Value>,
}

impl<'a> StandIns<'a> {
    /// Puts a stand-in in the place of each of `secrets`. `fit` makes one from a reference and some hex digits.
    pub fn new(index: &'a SecretIndex, secrets: &mut Secrets, fit: impl Fn(&SecretKeyRef, &str) -> String) -> Self {
        let mut values = BTreeMap::new();
        for (reference, value) in &mut secrets.values {
            let Ok(text) = value else { continue };
            let unheard_of = || Fingerprint { hex: digest([label(reference)]) };
            let fingerprint = index.references.get(&label(reference)).cloned().unwrap_or_else(unheard_of);
            *text = fit(reference, &stand_in(&fingerprint));
            values.insert(fingerprint, text.as_str().into());
        }
        Self { index, values }
    }

    /// Lets each other secret of `intents` stand in for the one that was in its place.
    pub fn adopt(&mut self, intents: &[Checked], vault: &Vault) {
        for (place, now) in places(intents) {
            let former = self.index.places.get(&place).filter(|_| !self.values.contains_key(&now));
            if let Some((former, value)) = former.zip(vault.unseal(now.to_value()).ok()) {
                self.values.entry(former.clone()).or_insert(value);
            }
        }
    }

    /// Makes a sealed state fit for a provider.
    pub fn fill(&mut self, state: &mut State) {
        let Ok(()) = replace_sealed::<Infallible>(&mut state.config, &mut |fingerprint| {
            Ok(self.values.entry(fingerprint).or_insert_with_key(|it| stand_in(it).into()).clone())
        });
    }

    /// One that knows each stand-in for a secret, and seals it to the fingerprint on record.
    pub fn vault(&self, mut base: FingerprintKey) -> Vault {
        base.stand_ins =
            Arc::new(self.values.iter().map(|(sealed, value)| (value.to_string(), sealed.clone())).collect());
        let scrubber = Scrubber::default();
        self.values.values().filter_map(Value::as_str).for_each(|text| scrubber.learn(text));
        Vault::new(base, scrubber)
    }
}

impl Shape {
    /// Text made from `seed` that suits the secret leaf which `document` fills from `reference`, if there is such a leaf.
    pub fn stand_in(&self, document: &Value, reference: &SecretKeyRef, seed: &str) -> Option<String> {
        let schema = schema_behind(self.root(), document, reference)?;
        let examples = schema["examples"].as_array().into_iter().flatten().filter_map(Value::as_str);
        // A hash needs its prefix, and a key its length.
        let likenesses = examples.flat_map(|example| {
            let tail = seed.len().min(example.len() / 2);
            let same_length = example.get(..example.len() - tail).map(|head| format!("{head}{seed:.tail$}"));
            [Some(format!("{example}{seed}")), same_length].into_iter().flatten()
        });
        let validator = jsonschema::draft202012::new(schema).ok()?;
        [seed.to_owned()].into_iter().chain(likenesses).find(|text| validator.is_valid(&text.as_str().into()))
    }
}

fn schema_behind<'a>(node: &'a Node, value: &Value, reference: &SecretKeyRef) -> Option<&'a Value> {
    match value {
        Value::Array(items) => items.iter().find_map(|item| schema_behind(node.item(), item, reference)),
        Value::Object(members) => match members.get(SECRET_KEY_REF) {
            Some(written) => node
                .secret_schema
                .as_ref()
                .filter(|_| WrittenRef::deserialize(written).is_ok_and(|it| it.target() == *reference)),
            None => members.iter().find_map(|(name, member)| schema_behind(node.member(name)?, member, reference)),
        },
        _ => None,
    }
}

fn stand_in(fingerprint: &Fingerprint) -> String {
    format!("{:.STAND_IN_CHARS$}", fingerprint.hex)
}

fn label(reference: &SecretKeyRef) -> String {
    format!("{}/{}", reference.name, reference.key)
}

fn places(intents: &[Checked]) -> BTreeMap<String, Fingerprint> {
    let mut places = BTreeMap::new();
    for (family, intent) in intents.iter().flat_map(|checked| &checked.families) {
        for (path, leaf) in &intent.leaves {
            // Entries whose keys are secret can only be told apart by where they are written.
            let has_secret_key =
                path.0.iter().flat_map(|step| &step.keys).any(|(_, key)| matches!(key, Key::Sealed(_)));
            let written = has_secret_key.then(|| format!(" at {} {}", leaf.source.origin.object, leaf.source.field));
            let mut count = 0;
            let Ok(()) = replace_sealed::<Infallible>(&mut leaf.value.clone(), &mut |fingerprint| {
                count += 1;
                let place =
                    format!("{family}.{}{} #{count}", masked_path(path), written.as_deref().unwrap_or_default());
                places.entry(place).or_insert(fingerprint);
                Ok(Value::Null)
            });
        }
    }
    places
}
