//! YAML 1.2 and JSON, read strictly and within limits.
//!
//! A file may hold a Secret, so no error quotes a value from the text.

mod ambiguity;
mod error;
mod expansion;
mod outline;

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value, json};
use serde_saphyr::{Budget, DuplicateKeyPolicy, Options, Tagged};

pub use ambiguity::Ambiguity;
pub use error::Error;
pub use outline::{Outline, Position};

/// `!env NAME` is read as `{$env: NAME}`.
pub const ENV: &str = "$env";
const ENV_TAG: &str = "!env";

pub const MAX_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 4_000_000;
const MAX_DOCUMENTS: usize = 100_000;
const MAX_ALIASED_NODES: usize = 1_000_000;

/// Reads every document that is not empty.
pub fn documents(text: &str) -> Result<Vec<Value>, Error> {
    if text.len() > MAX_BYTES {
        let message = format!("the text is larger than {} MiB", MAX_BYTES >> 20);
        return Err(Error { is_over_limit: true, ..Error::at_line(1, message) });
    }
    if let Some(position) = expansion::first_excess(text) {
        return Err(Error::too_repetitive(text, position));
    }
    let documents: Vec<Node> =
        serde_saphyr::from_str_multiple_with_options(text, options()).map_err(|error| Error::new(&error, text))?;
    Ok(documents.into_iter().map(|Node(value)| value).collect())
}

/// Reads text that holds at most one document. Text without one is null.
pub fn document(text: &str) -> Result<Value, Error> {
    let mut documents = documents(text)?;
    if documents.len() > 1 {
        let line = Outline::of(text).line(1, &crate::Field::default());
        return Err(Error::at_line(line, "a second YAML document starts here, and only one is allowed"));
    }
    Ok(documents.pop().unwrap_or_default())
}

fn options() -> Options {
    let mut budget = Budget::default();
    budget.max_depth = MAX_DEPTH;
    budget.max_nodes = MAX_NODES;
    budget.max_events = 2 * MAX_NODES;
    budget.max_documents = MAX_DOCUMENTS;
    // One anchor for hundreds of ports is ordinary here. What aliases expand to is still limited.
    budget.enforce_alias_anchor_ratio = false;
    (budget.max_aliases, budget.max_anchors, budget.max_merge_keys) = (MAX_NODES, MAX_NODES, MAX_NODES);
    budget.max_recorded_anchor_events = MAX_ALIASED_NODES;

    let mut options = Options::default();
    options.budget = Some(budget);
    options.alias_limits.max_total_replayed_events = MAX_ALIASED_NODES;
    options.duplicate_keys = DuplicateKeyPolicy::Error;
    options.strict_booleans = true;
    // kubectl reads 010 as eight. As text, it is refused wherever a number is wanted.
    options.leading_zero_numbers_as_strings = true;
    options.allow_numeric_underscores = false;
    options.emit_comments = false;
    options.with_snippet = false;
    options
}

/// A value whose tag has been dealt with. Dropping an unknown tag would turn `!vault name` into `name`.
struct Node(Value);

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Tagged(Untagged(value), tag) = Tagged::deserialize(deserializer)?;
        match tag.as_deref() {
            None | Some("!") => Ok(Self(value)),
            Some(ENV_TAG) if value.is_string() => Ok(Self(json!({ ENV: value }))),
            Some(tag) if tag.starts_with("!!") || tag.starts_with("tag:yaml.org,2002:") => Ok(Self(value)),
            Some(_) => Err(de::Error::custom("the only tag allowed is !env NAME; quote a value that starts with !")),
        }
    }
}

struct Untagged(Value);

impl<'de> Deserialize<'de> for Untagged {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor).map(Self)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Node(item)) = access.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some((name, Node(value))) = access.next_entry::<String, _>()? {
            // To YAML, 10 and "10" are two keys.
            if members.insert(name, value).is_some() {
                return Err(de::Error::custom(error::DUPLICATE_KEY));
            }
        }
        Ok(members.into())
    }
}

#[cfg(test)]
mod tests;

#[cfg(test)]
mod properties;
