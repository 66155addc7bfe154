//! Splits a vendor's device model into families, as their schemas direct.
//!
//! `x-linecard-model` on a schema, or on one of its top-level properties, names the section of the model
//! that fills it. Where families share a section, each member goes to those whose schemas have it.

use std::collections::BTreeMap;
use std::sync::Arc;

use linecard_intent::{Problem, did_you_mean};
use serde_json::Value;

use crate::Schemas;
use crate::tree::{Body, Members, Node};

const MODEL: &str = "x-linecard-model";
const KEYS: &str = "x-linecard-keys";
/// Bounds the search through a schema whose references form a loop.
const MAX_ALTERNATIVES: usize = 64;

/// One section of the model and the place in a family that it fills.
struct Route<'a> {
    family: &'a str,
    /// None for the family's whole document.
    member: Option<&'a str>,
    start: Taker<'a>,
}

/// A route, followed part of the way down the model.
#[derive(Clone, Copy)]
struct Taker<'a> {
    /// The dotted names still between here and the section. Empty inside it.
    ahead: &'a str,
    schema: &'a Value,
    root: &'a Value,
}

/// Takers and their shares, by the number of their route.
type ByRoute<T> = BTreeMap<usize, T>;

pub(crate) fn is_only_a_section(name: &str, schemas: &Schemas<'_>) -> bool {
    !schemas.contains_key(name) && is_section(name, schemas)
}

pub(crate) fn is_section(name: &str, schemas: &Schemas<'_>) -> bool {
    routes(schemas).iter().any(|route| route.start.member(name).is_some())
}

/// Splits the sections that are written beside families, and leaves those as they are.
pub(crate) fn sections_as_families(mut document: Node, schemas: &Schemas<'_>) -> Result<Node, Vec<Problem>> {
    let members = document.members_mut().map(std::mem::take).unwrap_or_default();
    let (sections, families): (Members, Members) =
        members.into_iter().partition(|(name, _)| is_only_a_section(name, schemas));
    let split = into_families(&Node { spot: Arc::clone(&document.spot), body: Body::Map(sections) }, schemas)?;
    if let Some((family, node)) = families.iter().find(|(family, _)| split.get(family).is_some()) {
        return Err(vec![node.spot.invalid(format!("family {family:?} is also set by a section of the device model"))]);
    }
    Ok(Node { body: Body::Map(families), ..document }.over(&split))
}

pub(crate) fn into_families(model: &Node, schemas: &Schemas<'_>) -> Result<Node, Vec<Problem>> {
    let routes = routes(schemas);
    let mut problems = Vec::new();
    let shares = share(model, &routes.iter().map(|route| route.start).enumerate().collect(), &mut problems);
    let mut families = Node::empty(&model.spot);
    for (route, share) in shares.iter().filter_map(|(number, share)| Some((routes.get(*number)?, share))) {
        if let Some(section) = route.start.ahead.split('.').try_fold(share, |node, name| node.get(name)).cloned() {
            let document = route.member.into_iter().fold(section, Node::within);
            families = families.over(&document.within(route.family));
        }
    }
    if problems.is_empty() { Ok(families) } else { Err(problems) }
}

fn routes<'a>(schemas: &Schemas<'a>) -> Vec<Route<'a>> {
    let mut routes = Vec::new();
    for (&family, &root) in schemas {
        let properties = root.get("properties").and_then(Value::as_object).into_iter().flatten();
        for (member, schema) in [(None, root)].into_iter().chain(properties.map(|(name, it)| (Some(name.as_str()), it)))
        {
            let section = schema.get(MODEL).and_then(Value::as_str).filter(|section| !section.is_empty());
            let is_alias = schema.get("x-linecard-alias-of").is_some();
            routes.extend(section.filter(|_| !is_alias).map(|ahead| Route {
                family,
                member,
                start: Taker { ahead, schema, root },
            }));
        }
    }
    routes
}

fn share(node: &Node, takers: &ByRoute<Taker<'_>>, problems: &mut Vec<Problem>) -> ByRoute<Node> {
    let inside = || takers.iter().filter(|(_, taker)| taker.ahead.is_empty());
    match &node.body {
        Body::Filler(_) if inside().any(|(_, taker)| taker.items().is_some()) => ByRoute::new(),
        Body::Map(members) | Body::Filler(members) if !members.is_empty() && !takers.values().any(Taker::is_leaf) => {
            share_members(node, members, takers, problems)
        }
        Body::List(items) if !items.is_empty() && inside().any(|(_, taker)| taker.items().is_some()) => {
            share_items(node, items, takers, problems)
        }
        Body::Leaf(_) | Body::List(_) if inside().next().is_none() => {
            problems.push(node.spot.invalid("expected a map"));
            ByRoute::new()
        }
        _ => inside().map(|(&route, _)| (route, node.clone())).collect(),
    }
}

fn share_members(
    node: &Node,
    members: &Members,
    takers: &ByRoute<Taker<'_>>,
    problems: &mut Vec<Problem>,
) -> ByRoute<Node> {
    let mut shares = ByRoute::<Members>::new();
    for (name, member) in members {
        let next: ByRoute<_> = takers.iter().filter_map(|(&route, taker)| Some((route, taker.member(name)?))).collect();
        if next.is_empty() {
            let hint = did_you_mean(name, takers.values().flat_map(Taker::names));
            problems.push(member.spot.invalid(format!("no family of this platform has {name:?} here{hint}")));
            continue;
        }
        for (route, part) in share(member, &next, problems) {
            shares.entry(route).or_default().insert(name.clone(), part);
        }
    }
    shares.into_iter().map(|(route, it)| (route, Node { spot: Arc::clone(&node.spot), body: Body::Map(it) })).collect()
}

fn share_items(node: &Node, items: &[Node], takers: &ByRoute<Taker<'_>>, problems: &mut Vec<Problem>) -> ByRoute<Node> {
    let next: ByRoute<_> = takers.iter().filter_map(|(&route, taker)| Some((route, taker.items()?))).collect();
    let keys: Vec<&str> = takers.values().flat_map(Taker::keys).collect();
    let has_more_than_keys =
        |it: &Node| it.members().is_none_or(|it| it.keys().any(|name| !keys.contains(&name.as_str())));
    let mut shares = ByRoute::<Vec<Node>>::new();
    for item in items {
        let mut parts = share(item, &next, problems);
        // A family with nothing to set in an entry stays out of it. Bare keys go to the one that says most about it.
        let fullest = parts.keys().rev().max_by_key(|route| next.get(route).map(|taker| taker.names().count()));
        let keeper = fullest.copied().filter(|_| !parts.values().any(has_more_than_keys));
        parts.retain(|route, part| has_more_than_keys(part) || keeper == Some(*route));
        for (route, part) in parts {
            shares.entry(route).or_default().push(part);
        }
    }
    shares.into_iter().map(|(route, it)| (route, Node { spot: Arc::clone(&node.spot), body: Body::List(it) })).collect()
}

impl<'a> Taker<'a> {
    fn member(&self, name: &str) -> Option<Self> {
        if !self.ahead.is_empty() {
            let (next, ahead) = self.ahead.split_once('.').unwrap_or((self.ahead, ""));
            return (next == name).then_some(Self { ahead, ..*self });
        }
        let named = self.keyword("properties").find_map(|properties| properties.get(name));
        let schema = named.or_else(|| self.keyword("additionalProperties").find(|schema| schema.is_object()))?;
        Some(Self { schema, ..*self })
    }

    /// A leaf may be written as a map, as a set of VLANs is with `ids` and `ranges`. Its family judges that.
    fn is_leaf(&self) -> bool {
        let has = |keyword| self.keyword(keyword).next().is_some();
        self.ahead.is_empty() && !["properties", "additionalProperties", "items"].into_iter().any(has)
    }

    fn items(&self) -> Option<Self> {
        self.keyword("items").next().map(|schema| Self { schema, ..*self })
    }

    fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.keyword(KEYS).filter_map(Value::as_array).flatten().filter_map(Value::as_str)
    }

    fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let properties = self.keyword("properties").filter_map(Value::as_object).flat_map(|it| it.keys());
        properties.map(String::as_str).chain(self.ahead.split('.').next().filter(|name| !name.is_empty()))
    }

    /// The values of a keyword in the schema and in those that it refers to or offers as alternatives.
    fn keyword(&self, keyword: &'static str) -> impl Iterator<Item = &'a Value> + use<'a> {
        let root = self.root;
        let mut pending: Vec<&Value> = self.ahead.is_empty().then_some(self.schema).into_iter().collect();
        let alternatives = std::iter::from_fn(move || {
            let schema = pending.pop()?;
            pending
                .extend(schema.get("$ref").and_then(Value::as_str).and_then(|it| root.pointer(it.strip_prefix('#')?)));
            pending.extend(["allOf", "anyOf", "oneOf"].iter().filter_map(|it| schema.get(it)?.as_array()).flatten());
            Some(schema)
        });
        alternatives.take(MAX_ALTERNATIVES).filter_map(move |schema| schema.get(keyword))
    }
}
