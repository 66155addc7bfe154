//! Intent generated from a table, for tests that write and read back every key.

use serde_json::{Map, Value};

use crate::Path;
use crate::entries::items;
use crate::table::{Form, Node, Route, Table, Test, find};
use crate::trail::Trail;

/// The least intent that sets one member to one value, by one of its routes.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The member's name, with those around it, as `vlans.name`.
    pub member: String,
    /// A document for the family.
    pub intent: Value,
}

/// A sample for each example of each leaf, by each route that the table's device has.
pub fn samples(table: &Table) -> Vec<Sample> {
    let mut samples = Vec::new();
    let root = Draft { objects: vec![Object { owner: None, members: &table.members, values: Map::new() }] };
    root.explore(table.members.iter(), &mut samples);
    samples.dedup();
    samples
}

/// The path of each leaf and entry in a document, as the host lists them to have it all removed.
pub fn paths(table: &Table, document: &Value) -> Vec<Path> {
    let mut paths = Vec::new();
    add_paths(&table.members, document, None, &mut paths);
    paths
}

fn add_paths(members: &[Node], object: &Value, outer: Option<&Trail<'_>>, paths: &mut Vec<Path>) {
    for (node, value) in members.iter().filter(|it| !it.is_key).filter_map(|it| Some((it, object.get(it.name())?))) {
        let trail = Trail::member(outer, node);
        if node.is_leaf() {
            paths.push(trail.path());
        } else if node.is_list() {
            for entry in items(Some(value)) {
                paths.push(trail.at_entry(entry).path());
                add_paths(&node.members, entry, Some(&trail.at_entry(entry)), paths);
            }
        } else {
            add_paths(&node.members, value, Some(&trail), paths);
        }
    }
}

#[derive(Clone)]
struct Object<'t> {
    owner: Option<&'t Node>,
    members: &'t [Node],
    values: Map<String, Value>,
}

/// The objects around a member, outermost first, with what has been set in them so far.
#[derive(Clone)]
struct Draft<'t> {
    objects: Vec<Object<'t>>,
}

impl<'t> Draft<'t> {
    fn explore(&self, members: impl Iterator<Item = &'t Node>, samples: &mut Vec<Sample>) {
        for node in members {
            let routes = node.routes.iter().filter(|route| route.active);
            match node.form {
                Form::Group => self.enter(node).explore(node.members.iter(), samples),
                Form::List => routes.for_each(|route| self.explore_entries(node, route, samples)),
                _ => routes.for_each(|route| self.explore_leaf(node, route, samples)),
            }
        }
    }

    fn explore_entries(&self, list: &'t Node, route: &Route, samples: &mut Vec<Sample>) {
        let mut entry = self.enter(list);
        if entry.satisfy(route).is_none() {
            return;
        }
        if route.carries.is_empty() && list.sightings.is_empty() {
            samples.extend(entry.clone().finish(None));
            let is_otherwise_unset = |key: &&Node| !key.required && key.default.is_none() && key.routes.is_empty();
            for key in list.keys().filter(is_otherwise_unset).filter(|_| list.routes.len() == 1) {
                let mut keyed = entry.clone();
                samples.extend(keyed.fill(key.name()).and_then(|()| keyed.finish(Some(key))));
            }
        }
        let on_this_route = |member: &&Node| match route.carries {
            [] => !list.routes.iter().any(|other| other.carries.contains(&member.name())),
            carried => carried.contains(&member.name()),
        };
        entry.explore(list.members.iter().filter(on_this_route), samples);
    }

    fn explore_leaf(&self, leaf: &'t Node, route: &Route, samples: &mut Vec<Sample>) {
        let own_case = route.tests.iter().find_map(|(name, test)| match test {
            Test::Equals(value) if *name == leaf.name => Some(vec![value.clone()]),
            _ => None,
        });
        for value in own_case.unwrap_or_else(|| leaf.sample_values()).iter().filter(|it| leaf.is_set(Some(it))) {
            let mut draft = self.clone();
            draft.set(leaf.name(), |_| Some(value.clone()));
            draft.choose_keys(route);
            let partners = leaf.partners.iter().try_for_each(|partner| draft.fill(partner));
            samples.extend(partners.and(draft.satisfy(route)).and_then(|()| draft.finish(Some(leaf))));
        }
    }

    fn enter(&self, owner: &'t Node) -> Self {
        let mut draft = self.clone();
        draft.objects.push(Object { owner: Some(owner), members: &owner.members, values: Map::new() });
        draft
    }

    /// Gives the innermost entry the keys that a route asks for, if its list takes any key by the same path.
    fn choose_keys(&mut self, route: &Route) {
        let Some(Object { owner: Some(list), values, .. }) = self.objects.last_mut() else { return };
        if !matches!(&list.routes[..], [only] if only.tests.is_empty()) {
            return;
        }
        for (name, test) in route.tests.iter().filter(|(name, _)| list.keys().any(|key| key.name == *name)) {
            if let Test::Equals(value) = test {
                values.insert(name.to_string(), value.clone());
            }
        }
    }

    /// Sets what a route needs, or fails if that contradicts what is set.
    fn satisfy(&mut self, route: &Route) -> Option<()> {
        for (name, test) in &route.tests {
            if matches!(test, Test::Set) {
                self.fill(name)?;
            }
            let (node, value) = self.set(name, |node| match test {
                Test::Equals(value) => Some(value.clone()),
                Test::Passes(accepts) => node.sample_values().into_iter().find(accepts),
                Test::Set | Test::Unset => None,
            })?;
            test.passes(node, value.as_ref()).then_some(())?;
        }
        route.mentions().try_for_each(|name| self.fill(name))
    }

    /// Gives a member some value, along with what that needs.
    fn fill(&mut self, name: &str) -> Option<()> {
        let mut is_new = false;
        let (node, _) = self.set(name, |node| {
            is_new = true;
            first_example(node).filter(|_| node.is_available())
        })?;
        if !is_new || !node.is_available() || node.routes.is_empty() || node.kind().is_none() {
            return Some(());
        }
        *self = node.routes.iter().filter(|route| route.active).find_map(|route| {
            let mut draft = self.clone();
            draft.satisfy(route).map(|()| draft)
        })?;
        Some(())
    }

    /// Gives the nearest member of this name a value if it has none. Returns it with its value.
    fn set(&mut self, name: &str, value: impl FnOnce(&Node) -> Option<Value>) -> Option<(&'t Node, Option<Value>)> {
        let (node, object) = self.objects.iter_mut().rev().find_map(|it| Some((find(it.members, name)?, it)))?;
        if !object.values.contains_key(name) {
            object.values.extend(value(node).map(|value| (name.to_owned(), value)));
        }
        Some((node, object.values.get(name).cloned()))
    }

    fn finish(mut self, leaf: Option<&Node>) -> Option<Sample> {
        let names: Vec<&str> = self.objects.iter().filter_map(|it| it.owner).chain(leaf).map(Node::name).collect();
        let member = names.join(".");
        loop {
            let Object { owner, members, values } = self.objects.last_mut()?;
            let members = *members;
            owner.iter().flat_map(|list| list.examples.first()).for_each(|base| complete(members, values, base));
            let needed = members.iter().filter(|node| node.required || node.is_key && node.default.is_some());
            needed.map(Node::name).try_for_each(|name| self.fill(name))?;
            let Object { owner, values, .. } = self.objects.pop()?;
            let Some(owner) = owner else { return Some(Sample { member, intent: values.into() }) };
            let value = if owner.is_list() { Value::Array(vec![values.into()]) } else { values.into() };
            self.objects.last_mut()?.values.insert(owner.name().to_owned(), value);
        }
    }
}

/// Adds the members of `base` that an object lacks and that do not clash with those it has.
fn complete(members: &[Node], object: &mut Map<String, Value>, base: &Value) {
    for (node, value) in members.iter().filter_map(|node| Some((node, base.get(node.name())?))) {
        if node.rivals.iter().any(|rival| object.contains_key(rival.as_ref())) {
            continue;
        }
        if let Value::Object(inner) = object.entry(node.name()).or_insert_with(|| value.clone()) {
            complete(&node.members, inner, value);
        }
    }
}

fn first_example(node: &Node) -> Option<Value> {
    let default_key = node.default.clone().filter(|_| node.is_key);
    default_key.or_else(|| node.sample_values().into_iter().find(|value| node.is_set(Some(value))))
}
