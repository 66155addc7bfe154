//! The vendor-neutral model, and the way back to it from what a provider lowers it to.

mod kinds;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Map, Value};

pub use self::kinds::{Section, Tie};
use crate::merge::{Sources, merge_with_sources};
use crate::vault::holds_secret;
use crate::{
    FamilyIntent, Field, Layer, ObjectName, Origin, Problem, Rank, Secrets, Segment, Shape, Source, Vault, admit, yaml,
};

/// In place of a family's name, for a layer that is one document.
pub(crate) const WHOLE_LAYER: &str = "";

static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    let shape = yaml::document(include_str!("../../../wit/common.yaml")).ok().and_then(|it| Shape::new(it).ok());
    #[expect(clippy::expect_used, reason = "the schema is part of the binary, and a test reads it")]
    shape.expect("wit/common.yaml is a schema")
});

/// The model's JSON Schema.
pub fn schema() -> &'static Value {
    SHAPE.schema()
}

/// One claim's common intent, valid and with its secrets sealed.
pub struct Fragment {
    pub document: Value,
    sources: Sources,
}

/// What a provider made of a fragment. Places are JSON Pointers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
    pub families: Map<String, Value>,
    /// The place in the fragment behind each place in the families.
    pub origins: BTreeMap<String, String>,
}

/// A field of a fragment that the platform cannot express.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub pointer: String,
    pub message: String,
    /// It names something that no fragment has yet.
    pub awaits: bool,
}

impl Fragment {
    /// None without layers.
    pub fn of(layers: &[Layer], secrets: &Secrets, vault: &mut Vault) -> Result<Option<Self>, Vec<Problem>> {
        let (mut admitted, mut problems) = (Vec::new(), Vec::new());
        for Layer { origin, families } in layers {
            let mut document = families.clone();
            document.iter_mut().for_each(|(name, section)| fill_in_keys(&schema()["properties"][name], section));
            match admit(&SHAPE, origin, WHOLE_LAYER, &document.into(), secrets, vault) {
                Ok(document) => admitted.push((origin.clone(), document)),
                Err(found) => problems.extend(found),
            }
        }
        let merged =
            if problems.is_empty() { merge_with_sources(&SHAPE, WHOLE_LAYER, &admitted, vault) } else { Err(problems) };
        let restate = |it: Problem| Problem { field: kinds::as_written(&it.object, &it.field), ..it };
        let (mut intent, sources) = merged.map_err(|problems| problems.into_iter().map(restate).collect::<Vec<_>>())?;
        omit_empty_texts(&mut intent.document);
        Ok(sources.map(|sources| Self { document: intent.document, sources }))
    }

    /// A device's fragments as one document. Where they differ the oldest wins, which comes first.
    pub fn whole<'a>(oldest_first: impl DoubleEndedIterator<Item = &'a Self>, vault: &Vault) -> Value {
        let layer = |it: &Self| (it.sources.at(&[]).origin.as_ref().clone(), it.document.clone());
        let layers: Vec<_> = oldest_first.rev().map(layer).collect();
        // Valid fragments can add up to a list that is too long, and then nothing can be looked up.
        crate::merge(&SHAPE, WHOLE_LAYER, &layers, vault).map_or_else(|_| Map::new().into(), |whole| whole.document)
    }

    /// Who wrote at a place, or nearest above it.
    pub fn source(&self, pointer: &str) -> Source {
        let segment = |name: &str| name.parse().map_or_else(|_| Segment::Member(name.into()), Segment::Index);
        let Source { origin, field } = self.sources.at(&pointer.split('/').skip(1).map(segment).collect::<Vec<_>>());
        Source { origin: origin.clone(), field: kinds::as_written(&origin.object, field) }
    }

    /// The lowered families as a layer. What was made from a secret is a secret.
    pub fn as_layer(&self, lowered: &Lowered, vault: &mut Vault) -> Layer {
        let mut families = Value::Object(lowered.families.clone());
        for (native, common) in &lowered.origins {
            let is_secret =
                self.document.pointer(common).is_some_and(|it| crate::Fingerprint::from_value(it).is_some());
            if is_secret
                && let Some(value) = families.pointer_mut(native).filter(|it| it.is_string() && !holds_secret(it))
            {
                *value = vault.seal(value);
            }
        }
        let origin = Origin { object: ObjectName::new("", ""), rank: Rank::Lowered, field: Field::default() };
        Layer { origin, families: families.as_object_mut().map(std::mem::take).unwrap_or_default() }
    }

    /// The source of a field of [`Self::as_layer`].
    fn trace(&self, lowered: &Lowered, field: &Field) -> Source {
        let step = |segment: &Segment| match segment {
            Segment::Member(name) => format!("/{name}"),
            Segment::Index(index) => format!("/{index}"),
        };
        let mut enclosing =
            (0..=field.0.len()).rev().map(|depth| field.0.iter().take(depth).map(step).collect::<String>());
        self.source(enclosing.find_map(|pointer| lowered.origins.get(&pointer)).map_or("", String::as_str))
    }

    /// A fault in the lowered layer, told of the field that led to it.
    pub fn restate(&self, lowered: &Lowered, problem: &Problem) -> Problem {
        let message = format!("{} (as {} on this platform)", problem.message, problem.field);
        Problem { kind: problem.kind, ..self.trace(lowered, &problem.field).problem(message) }
    }

    /// Gives each leaf of a lowered family the source of the field that led to it.
    pub fn claim(&self, lowered: &Lowered, intent: &mut FamilyIntent) {
        intent.leaves.values_mut().for_each(|leaf| leaf.source = self.trace(lowered, &leaf.source.field));
    }
}

/// Gives the entries of a section the keys that have a default.
fn fill_in_keys(schema: &Value, section: &mut Value) {
    let keys = || schema["x-linecard-keys"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let defaults = || keys().filter_map(|key| Some((key, schema["items"]["properties"][key].get("default")?)));
    for entry in section.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        for (key, default) in defaults() {
            if entry.get(key).is_none_or(Value::is_null) {
                entry.insert(key.to_owned(), default.clone());
            }
        }
    }
}

/// No device tells an empty description from none. This follows the merge, so that an empty text hides a lower layer's.
fn omit_empty_texts(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(omit_empty_texts),
        Value::Object(members) => {
            members.retain(|_, member| member != "");
            members.values_mut().for_each(omit_empty_texts);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{FingerprintKey, Scrubber};

    fn fragment(document: &Value, vault: &mut Vault) -> Result<Fragment, Vec<Problem>> {
        let origin = Origin { object: ObjectName::new("Kind", "one"), rank: Rank::Config, field: Field::dotted("in") };
        let layer = Layer { origin, families: document.as_object().unwrap().clone() };
        Fragment::of(&[layer], &Secrets::default(), vault).map(Option::unwrap)
    }

    fn vault() -> Vault {
        Vault::new(FingerprintKey::new([0; FingerprintKey::BYTES]), Scrubber::default())
    }

    #[test]
    fn a_fragment_is_checked_and_gets_its_default_keys() {
        SHAPE.verify().unwrap();
        let peer = fragment(&json!({"bgpPeers": [{"address": "192.0.2.1", "asNumber": "1.10"}]}), &mut vault());
        assert_eq!(peer.ok().unwrap().document["bgpPeers"][0]["vrf"], "default");
        let problems = fragment(&json!({"vlans": [{"id": 1, "nam": "a"}]}), &mut vault()).err().unwrap();
        assert_eq!(problems[0].to_string(), r#"Kind/one: in.vlans[0].nam: unknown field; did you mean "name"?"#);
    }

    #[test]
    fn an_empty_text_is_an_omitted_one_but_no_name_may_be_empty() {
        let vrf = fragment(&json!({"vrfs": [{"name": "RED", "description": ""}]}), &mut vault());
        assert_eq!(vrf.ok().unwrap().document, json!({"vrfs": [{"name": "RED"}]}));
        let problems = fragment(&json!({"vrfs": [{"name": ""}]}), &mut vault()).err().unwrap();
        assert_eq!(problems[0].field.to_string(), "in.vrfs[0].name");
    }

    #[test]
    fn what_is_lowered_keeps_its_source_and_its_secrecy() {
        let mut vault = vault();
        let fragment =
            fragment(&json!({"users": [{"username": "a", "password": "hunter22"}]}), &mut vault).ok().unwrap();
        let origins = [("/aaa/names/0", "/users/0"), ("/aaa/names/0/key", "/users/0/password")];
        let lowered = Lowered {
            families: json!({"aaa": {"names": [{"key": "0 hunter22"}]}}).as_object().unwrap().clone(),
            origins: origins.into_iter().map(|(native, common)| (native.into(), common.into())).collect(),
        };
        assert!(!json!(fragment.as_layer(&lowered, &mut vault).families).to_string().contains("hunter22"));
        let source =
            |leaf| fragment.trace(&lowered, &Field::dotted("aaa.names").index(0).member(leaf)).field.to_string();
        assert_eq!([source("key"), source("other")], ["in.users[0].password", "in.users[0]"]);
    }
}
