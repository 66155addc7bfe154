//! From a member of a manifest to its Rust type, with every fault in it and not just the first.

use std::collections::BTreeMap;

use linecard_intent::{Field, Segment, did_you_mean};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::manifest::Fault;

const MAX_FAULTS: usize = 100;

/// Whatever is at fault is taken out and the rest is read again, so there may be both a value and faults.
pub(super) fn typed<T: DeserializeOwned>(value: Option<&Value>, member: &str, faults: &mut Vec<Fault>) -> Option<T> {
    let root = Field::dotted(member);
    let Some(mut value) = value.cloned() else {
        faults.push(Fault::new(root, "this field is missing"));
        return None;
    };
    let mut taken_from_lists = BTreeMap::new();
    for _ in 0..MAX_FAULTS {
        let error = match serde_path_to_error::deserialize(&value) {
            Ok(read) => return Some(read),
            Err(error) => error,
        };
        let path: Vec<_> = error.path().iter().filter_map(segment).collect();
        let (field, message) = (as_written(&root, &path, &taken_from_lists), error.inner().to_string());
        // A field that is misspelt, or was taken out, is missing too.
        if !(message.starts_with("missing field") && faults.iter().any(|fault| fault.field.0.starts_with(&field.0))) {
            faults.push(Fault::new(field.clone(), reworded(&message)));
        }
        take_out(&mut value, &path)?;
        if let Some((Segment::Index(_), list)) = field.0.split_last() {
            *taken_from_lists.entry(Field(list.to_vec())).or_default() += 1;
        }
    }
    None
}

fn segment(segment: &serde_path_to_error::Segment) -> Option<Segment> {
    match segment {
        serde_path_to_error::Segment::Seq { index } => Some(Segment::Index(*index)),
        serde_path_to_error::Segment::Map { key } => Some(Segment::Member(key.into())),
        _ => None,
    }
}

/// Faults come in order, so all that was taken from a list stood before the item at fault.
fn as_written(root: &Field, path: &[Segment], taken_from_lists: &BTreeMap<Field, usize>) -> Field {
    path.iter().fold(root.clone(), |field, segment| match segment {
        Segment::Index(index) => field.index(index + taken_from_lists.get(&field).unwrap_or(&0)),
        Segment::Member(name) => field.member(name.clone()),
    })
}

fn take_out(value: &mut Value, path: &[Segment]) -> Option<Value> {
    match (value, path) {
        (Value::Object(members), [Segment::Member(name)]) => members.remove(name.as_str()),
        (Value::Array(items), [Segment::Index(index)]) => (*index < items.len()).then(|| items.remove(*index)),
        (value, [Segment::Member(name), rest @ ..]) => take_out(value.get_mut(name.as_str())?, rest),
        (value, [Segment::Index(index), rest @ ..]) => take_out(value.get_mut(index)?, rest),
        (_, []) => None,
    }
}

/// Serde speaks of Rust types, and quotes a misplaced text whole, whatever secrets it holds.
fn reworded(message: &str) -> String {
    let Some((fault, expected)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    if let Some(typed) = fault.strip_prefix("unknown field ") {
        return format!(
            "unknown field{}",
            did_you_mean(typed.trim_matches('`'), expected.split('`').skip(1).step_by(2))
        );
    }
    if fault.starts_with("unknown variant ") {
        return format!("expected {}", expected.replace('`', ""));
    }
    let expected = match expected {
        "a nonzero u16" => "a whole number from 1 to 65535",
        "a nonzero u8" => "a whole number from 1 to 255",
        "i16" => "a whole number from -32768 to 32767",
        "a boolean" => "true or false",
        "a string" => "text; quote it if it looks like something else",
        "a sequence" => "a list",
        _ if expected.starts_with("struct ") || expected == "ObjectMeta" => "a map",
        other => other,
    };
    format!("expected {expected}")
}
