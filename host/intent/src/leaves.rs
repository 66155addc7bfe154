//! A document as a flat map of leaves, and back.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use smol_str::SmolStr;

use crate::shape::Node;
use crate::{Field, Fingerprint, Key, Path, Shape, Step};

/// The value of a list entry's own leaf is an object of its keys.
pub type Leaves = BTreeMap<Path, Value>;

pub(crate) type Keys = Vec<(SmolStr, Key)>;

/// The keys of a list entry, in the schema's order. Fails with the name of one that cannot be a key.
pub(crate) fn keys_of<'a>(names: &'a [String], entry: &Value) -> Result<Keys, &'a str> {
    let key = |name: &'a String| {
        let value = entry.get(name)?;
        Some(Key::from_value(value).map(|key| (name.into(), key)).ok_or(name.as_str()))
    };
    names.iter().filter_map(key).collect()
}

pub(crate) fn entry_value(keys: &Keys) -> Value {
    keys.iter().map(|(name, key)| (name.as_str(), key.to_value())).collect()
}

/// The members of `value`, when it is an object that the schema splits into leaves.
pub(crate) fn split<'a>(node: &Node, value: &'a Value) -> Option<&'a Map<String, Value>> {
    value.as_object().filter(|_| node.has_members() && Fingerprint::from_value(value).is_none())
}

/// The member of a fetched document that only its provider reads.
pub const DEVICE_DEFAULTS: &str = "$defaults";

/// Flattens what a provider fetched. Members that the schema lacks are leaves like any other.
pub fn flatten(shape: &Shape, document: &Value) -> Leaves {
    let mut leaves = Leaves::new();
    flatten_members(shape.root(), document, &Path::default(), &[DEVICE_DEFAULTS.to_owned()], &mut leaves);
    leaves
}

fn flatten_members(node: &Node, object: &Value, path: &Path, keys: &[String], leaves: &mut Leaves) {
    for (name, value) in object.as_object().into_iter().flatten().filter(|(name, _)| !keys.contains(name)) {
        let member = node.member_or_opaque(name);
        match value {
            Value::Null => {}
            Value::Array(entries) if member.splits_into_entries() => {
                for entry in entries {
                    let Some(keys) = keys_of(&member.keys, entry).ok().filter(|keys| !keys.is_empty()) else {
                        continue;
                    };
                    let identity = entry_value(&keys);
                    let path = path.join(Step { name: name.into(), keys });
                    flatten_members(member.item(), entry, &path, &member.keys, leaves);
                    leaves.insert(path, identity);
                }
            }
            _ if split(member, value).is_some() => {
                flatten_members(member, value, &path.join(Step::member(name)), &[], leaves);
            }
            _ => drop(leaves.insert(path.join(Step::member(name)), value.clone())),
        }
    }
}

/// Builds the document that has these leaves, with the entries that hold them in key order.
pub fn assemble<'a>(leaves: impl IntoIterator<Item = (&'a Path, &'a Value)>) -> Value {
    let mut leaves: Vec<(&[Step], &Value)> = leaves.into_iter().map(|(path, value)| (&path.0[..], value)).collect();
    leaves.sort_by_key(|(steps, _)| *steps);
    assemble_members(&leaves, 0).into()
}

fn assemble_members(leaves: &[(&[Step], &Value)], depth: usize) -> Map<String, Value> {
    let mut members = Map::new();
    for branch in leaves.chunk_by(|(left, _), (right, _)| left.get(depth) == right.get(depth)) {
        let Some((steps, value)) = branch.first() else { continue };
        let Some(step) = steps.get(depth) else { continue };
        if !step.keys.is_empty() {
            let mut entry = assemble_members(branch, depth + 1);
            entry.extend(step.keys.iter().map(|(name, key)| (name.to_string(), key.to_value())));
            if let Value::Array(entries) = members.entry(step.name.as_str()).or_insert_with(|| Value::Array(Vec::new()))
            {
                entries.push(entry.into());
            }
        } else if steps.len() == depth + 1 {
            members.insert(step.name.to_string(), (*value).clone());
        } else {
            members.insert(step.name.to_string(), assemble_members(branch, depth + 1).into());
        }
    }
    members
}

/// Everything in `map` that lies inside the entry at `entry`.
pub(crate) fn inside<'a, T>(map: &'a BTreeMap<Path, T>, entry: &'a Path) -> impl Iterator<Item = (&'a Path, &'a T)> {
    map.range(entry..).take_while(|(path, _)| entry.contains(path)).filter(move |(path, _)| *path != entry)
}

/// Where `path` was written in `document`, as nearly as can be told when aliases were used.
pub fn locate(document: &Value, path: &Path, mut field: Field) -> Field {
    let mut value = Some(document);
    for step in &path.0 {
        field = field.member(step.name.clone());
        value = value.and_then(|value| value.get(step.name.as_str()));
        if step.keys.is_empty() {
            continue;
        }
        let has_keys =
            |entry: &Value| step.keys.iter().all(|(name, key)| entry.get(name.as_str()) == Some(&key.to_value()));
        let entries = value.and_then(Value::as_array).into_iter().flatten();
        let Some((index, entry)) = entries.enumerate().find(|(_, entry)| has_keys(entry)) else { break };
        (field, value) = (field.index(index), Some(entry));
    }
    field
}
