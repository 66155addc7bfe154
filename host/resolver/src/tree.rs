//! A document in which every value knows where it was written.

use std::collections::BTreeMap;
use std::sync::Arc;

use linecard_intent::{Problem, Segment, yaml};
use serde_json::{Map, Value};

use crate::{Spot, Workstation};

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) spot: Arc<Spot>,
    pub(crate) body: Body,
}

#[derive(Clone)]
pub(crate) enum Body {
    /// A scalar, or a marker such as `$secretKeyRef` that stands for one.
    Leaf(Value),
    List(Vec<Node>),
    Map(Members),
    /// A map that only defaults made. It is dropped if the model has a list in its place.
    Filler(Members),
}

pub(crate) type Members = BTreeMap<String, Node>;

impl Node {
    /// Reads a value that is written at `spot`. Members that are null are left out.
    pub(crate) fn read(value: &Value, spot: Spot) -> Self {
        Self::build(value, Arc::new(spot), &|outer, segment| {
            Arc::new(Spot::new(outer.object.clone(), outer.field.extended([segment])))
        })
    }

    /// Reads a value that was computed, so that all of it comes from `spot`.
    pub(crate) fn computed(value: &Value, spot: &Arc<Spot>) -> Self {
        Self::build(value, Arc::clone(spot), &|outer, _| Arc::clone(outer))
    }

    fn build(value: &Value, spot: Arc<Spot>, inner: &impl Fn(&Arc<Spot>, Segment) -> Arc<Spot>) -> Self {
        let child = |value, segment| Self::build(value, inner(&spot, segment), inner);
        let body = match value {
            Value::Array(items) => {
                Body::List(items.iter().enumerate().map(|(index, item)| child(item, Segment::Index(index))).collect())
            }
            Value::Object(members) if !is_marker(members) => {
                let present = members.iter().filter(|(_, member)| !member.is_null());
                Body::Map(present.map(|(name, it)| (name.clone(), child(it, Segment::Member(name.into())))).collect())
            }
            leaf => Body::Leaf(leaf.clone()),
        };
        Self { spot, body }
    }

    pub(crate) fn list(items: Vec<Self>, spot: Spot) -> Self {
        Self { spot: Arc::new(spot), body: Body::List(items) }
    }

    pub(crate) fn empty(spot: &Arc<Spot>) -> Self {
        Self { spot: Arc::clone(spot), body: Body::Map(Members::new()) }
    }

    /// A map whose one member is this node.
    pub(crate) fn within(self, name: &str) -> Self {
        Self { spot: Arc::clone(&self.spot), body: Body::Map([(name.to_owned(), self)].into()) }
    }

    /// This node, with what it leaves out taken from `lower`.
    pub(crate) fn over(mut self, lower: &Self) -> Self {
        if let (Some(members), Some(lower)) = (self.members_mut(), lower.members()) {
            for (name, fallback) in lower {
                let member = members.remove(name).map_or_else(|| fallback.clone(), |own| own.over(fallback));
                members.insert(name.clone(), member);
            }
        }
        self
    }

    pub(crate) fn members(&self) -> Option<&Members> {
        match &self.body {
            Body::Map(members) | Body::Filler(members) => Some(members),
            _ => None,
        }
    }

    pub(crate) fn members_mut(&mut self) -> Option<&mut Members> {
        match &mut self.body {
            Body::Map(members) | Body::Filler(members) => Some(members),
            _ => None,
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Self> {
        self.members()?.get(name)
    }

    /// The items of the list in the member `name`, if there is one.
    pub(crate) fn items_of(&self, name: &str) -> &[Self] {
        match self.get(name).map(|member| &member.body) {
            Some(Body::List(items)) => items,
            _ => &[],
        }
    }

    pub(crate) fn leaf(&self) -> Option<&Value> {
        match &self.body {
            Body::Leaf(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn child(&self, segment: &Segment) -> Option<&Self> {
        match (segment, &self.body) {
            (Segment::Index(index), Body::List(items)) => items.get(*index),
            (Segment::Member(name), _) => self.get(name),
            _ => None,
        }
    }

    /// The node at `path`, or the last one on the way to it.
    pub(crate) fn nearest(&self, path: &[Segment]) -> &Self {
        let next = path.split_first().and_then(|(segment, rest)| Some((self.child(segment)?, rest)));
        next.map_or(self, |(child, rest)| child.nearest(rest))
    }

    pub(crate) fn to_value(&self) -> Value {
        match &self.body {
            Body::Leaf(value) => value.clone(),
            Body::List(items) => items.iter().map(Self::to_value).collect(),
            Body::Map(_) | Body::Filler(_) => self.to_map().into(),
        }
    }

    pub(crate) fn to_map(&self) -> Map<String, Value> {
        self.members().into_iter().flatten().map(|(name, member)| (name.clone(), member.to_value())).collect()
    }

    /// Replaces each leaf for which `replacement` has a value, and gathers its problems.
    pub(crate) fn rewrite(
        &mut self,
        replacement: &mut impl FnMut(&Value, &Spot) -> Result<Option<Value>, Problem>,
    ) -> Result<(), Vec<Problem>> {
        let mut problems = Vec::new();
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            if let Some(value) = node.leaf() {
                match replacement(value, &node.spot) {
                    Ok(Some(value)) => *node = Self::computed(&value, &node.spot),
                    Ok(None) => {}
                    Err(problem) => problems.push(problem),
                }
                continue;
            }
            match &mut node.body {
                Body::List(items) => pending.extend(items.iter_mut().rev()),
                Body::Map(members) | Body::Filler(members) => pending.extend(members.values_mut().rev()),
                Body::Leaf(_) => {}
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    /// Replaces each `!env NAME`.
    pub(crate) fn fill_from_environment(&mut self, workstation: Option<&dyn Workstation>) -> Result<(), Vec<Problem>> {
        self.rewrite(&mut |value, spot| {
            let Some(name) = value.get(yaml::ENV).and_then(Value::as_str) else { return Ok(None) };
            let workstation = workstation
                .ok_or_else(|| spot.invalid(format!("!env {name} works only in the CLI; use a $secretKeyRef")))?;
            match workstation.variable(name) {
                Some(text) if !text.is_empty() => Ok(Some(text.into())),
                _ => Err(spot.unresolved(format!("the environment variable {name:?} is unset or empty"))),
            }
        })
    }
}

fn is_marker(members: &Map<String, Value>) -> bool {
    members.len() == 1 && members.keys().all(|name| name.starts_with('$'))
}
