//! Merges a family's layers, remembering who set each leaf.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::leaves::{Keys, entry_value, keys_of, split};
use crate::marker::is_unset;
use crate::shape::Node;
use crate::validate::{Extent, faults};
use crate::{Field, Origin, Path, Problem, Segment, Shape, Step, Vault};

/// Where a leaf was set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub origin: Arc<Origin>,
    pub field: Field,
}

impl Source {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::invalid(&self.origin.object, self.field.clone(), message)
    }

    fn at(&self, segment: Segment) -> Self {
        Self { origin: Arc::clone(&self.origin), field: self.field.extended([segment]) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub value: Value,
    pub source: Source,
}

/// What one claim wants of one family, with its secrets sealed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FamilyIntent {
    /// Lists keep the order in which their entries were first written.
    pub document: Value,
    pub leaves: BTreeMap<Path, Leaf>,
    /// Depends on the leaves alone, not on their order or their layers.
    pub digest: String,
}

/// Merges admitted and normalised documents, lowest first.
pub fn merge(
    shape: &Shape,
    family: &str,
    layers: &[(Origin, Value)],
    vault: &Vault,
) -> Result<FamilyIntent, Vec<Problem>> {
    merge_with_sources(shape, family, layers, vault).map(|(intent, _)| intent)
}

/// Who wrote each place of a merged document, inside leaves too.
pub(crate) struct Sources(Tree);

impl Sources {
    pub(crate) fn at(&self, place: &[Segment]) -> &Source {
        self.0.source_of(place)
    }
}

pub(crate) fn merge_with_sources(
    shape: &Shape,
    family: &str,
    layers: &[(Origin, Value)],
    vault: &Vault,
) -> Result<(FamilyIntent, Option<Sources>), Vec<Problem>> {
    let mut problems = Vec::new();
    let mut merged = None;
    for (origin, document) in layers {
        let source = Source { origin: Arc::new(origin.clone()), field: origin.field_of(family) };
        merged = overlay(merged, shape.root(), document, source, &mut problems);
    }
    let document = merged.as_ref().map_or_else(|| Value::Object(Map::new()), Tree::to_value);
    let mut leaves = BTreeMap::new();
    if let Some(tree) = merged.as_ref().filter(|_| problems.is_empty()) {
        let found = faults(shape, &document, vault, Extent::Complete);
        problems.extend(found.into_iter().map(|(place, message)| tree.source_of(&place).problem(message)));
        tree.flatten_members(shape.root(), &Path::default(), &[], &mut leaves);
    }
    if !problems.is_empty() {
        return Err(problems);
    }
    let digest = digest_of(&leaves);
    Ok((FamilyIntent { document, leaves, digest }, merged.map(Sources)))
}

/// Ledgers, revisions and status store it, so it must never change.
pub(crate) fn digest_of(leaves: &BTreeMap<Path, Leaf>) -> String {
    digest(leaves.iter().map(|(path, leaf)| serde_json::to_string(&(path, &leaf.value)).unwrap_or_default()))
}

/// A short, stable digest of a sequence of texts.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update(part.as_ref());
        hash.update([0]);
    }
    hex::encode(&hash.finalize()[..16])
}

struct Tree {
    /// The highest layer that wrote here.
    source: Source,
    content: Content,
}

enum Content {
    Value(Value),
    Members(BTreeMap<String, Tree>),
    /// Each entry with its position.
    Entries(BTreeMap<Keys, (usize, Tree)>),
}

fn overlay(
    lower: Option<Tree>,
    node: &Node,
    value: &Value,
    source: Source,
    problems: &mut Vec<Problem>,
) -> Option<Tree> {
    if is_unset(value) {
        return None;
    }
    let lower = lower.map(|tree| tree.content);
    let content = match (split(node, value), value) {
        (Some(members), _) => {
            let mut merged = if let Some(Content::Members(lower)) = lower { lower } else { BTreeMap::new() };
            for (name, member) in members {
                let source = source.at(Segment::Member(name.into()));
                let tree = overlay(merged.remove(name), node.member_or_opaque(name), member, source, problems);
                merged.extend(tree.map(|tree| (name.clone(), tree)));
            }
            Content::Members(merged)
        }
        (None, Value::Array(entries)) if !node.keys.is_empty() => {
            let mut merged = if let Some(Content::Entries(lower)) = lower { lower } else { BTreeMap::new() };
            overlay_entries(&mut merged, node, entries, &source, problems);
            Content::Entries(merged)
        }
        _ => Content::Value(value.clone()),
    };
    Some(Tree { source, content })
}

fn overlay_entries(
    merged: &mut BTreeMap<Keys, (usize, Tree)>,
    node: &Node,
    entries: &[Value],
    list: &Source,
    problems: &mut Vec<Problem>,
) {
    let end = merged.values().map(|(position, _)| position + 1).max().unwrap_or(0);
    let mut written = BTreeSet::new();
    for (index, entry) in entries.iter().enumerate() {
        let source = list.at(Segment::Index(index));
        match keys_of(&node.keys, entry) {
            Err(name) => problems.push(source.problem(format!("the key {name} must be text or a whole number"))),
            Ok(keys) if keys.is_empty() => {
                problems.push(source.problem(format!("this entry has no {}", node.keys.join(" or "))));
            }
            Ok(keys) if !written.insert(keys.clone()) => {
                let keys: Vec<_> = keys.iter().map(|(name, key)| format!("{name} {key}")).collect();
                problems.push(source.problem(format!("duplicate entry: an earlier one has {}", keys.join(" and "))));
            }
            Ok(keys) => {
                let (position, lower) = merged.remove(&keys).unzip();
                let tree = overlay(lower, node.item(), entry, source, problems);
                merged.extend(tree.map(|tree| (keys, (position.unwrap_or(end + index), tree))));
            }
        }
    }
}

fn in_order(entries: &BTreeMap<Keys, (usize, Tree)>) -> impl Iterator<Item = &Tree> {
    let by_position: BTreeMap<_, _> = entries.values().map(|(position, tree)| (position, tree)).collect();
    by_position.into_values()
}

impl Tree {
    fn to_value(&self) -> Value {
        match &self.content {
            Content::Value(value) => value.clone(),
            Content::Members(members) => members.iter().map(|(name, tree)| (name.clone(), tree.to_value())).collect(),
            Content::Entries(entries) => in_order(entries).map(Self::to_value).collect(),
        }
    }

    /// Who wrote at a place in `to_value`, or nearest above it.
    fn source_of(&self, place: &[Segment]) -> &Source {
        let Some((first, rest)) = place.split_first() else { return &self.source };
        let child = match (&self.content, first) {
            (Content::Members(members), Segment::Member(name)) => members.get(name.as_str()),
            (Content::Entries(entries), Segment::Index(index)) => in_order(entries).nth(*index),
            _ => None,
        };
        child.map_or(&self.source, |child| child.source_of(rest))
    }

    fn flatten_members(&self, node: &Node, path: &Path, keys: &[String], leaves: &mut BTreeMap<Path, Leaf>) {
        let Content::Members(members) = &self.content else { return };
        for (name, tree) in members.iter().filter(|(name, _)| !keys.contains(name)) {
            let member = node.member_or_opaque(name);
            match &tree.content {
                Content::Members(_) => tree.flatten_members(member, &path.join(Step::member(name)), &[], leaves),
                Content::Entries(entries) if member.splits_into_entries() => {
                    for (keys, (_, entry)) in entries {
                        let path = path.join(Step { name: name.into(), keys: keys.clone() });
                        entry.flatten_members(member.item(), &path, &member.keys, leaves);
                        leaves.insert(path, Leaf { value: entry_value(keys), source: entry.source.clone() });
                    }
                }
                Content::Entries(_) | Content::Value(_) => {
                    let leaf = Leaf { value: tree.to_value(), source: tree.source.clone() };
                    leaves.insert(path.join(Step::member(name)), leaf);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ObjectName, Rank};

    #[test]
    fn the_digest_of_intent_is_the_same_in_every_release() {
        let origin =
            Origin { object: ObjectName::new("DeviceConfig", "a"), rank: Rank::Config, field: Field::default() };
        let leaf = Leaf { value: "hall".into(), source: Source { origin: origin.into(), field: Field::default() } };
        assert_eq!(
            digest_of(&[("lamps[id=1].room".parse().unwrap(), leaf)].into()),
            "b7fa206a4f720bdaeef4707b3ed1d134"
        );
    }
}
