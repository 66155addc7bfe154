//! What a reply holds that a table has no key for.

use std::collections::BTreeMap;

use super::pattern::Pattern;
use super::reply::{Element, Reply};
use super::tree::{Id, Tree};
use crate::{Path, Unmodelled};

/// Tracks which elements the table accounts for.
pub(super) struct Survey<'r> {
    modelled: Vec<bool>,
    /// The elements to search, by id, each with the place in the document that it stands for.
    areas: BTreeMap<usize, (Element<'r>, Path)>,
}

impl<'r> Survey<'r> {
    pub(super) fn new(reply: &Reply<'_>) -> Self {
        Self { modelled: vec![false; reply.node_count()], areas: BTreeMap::new() }
    }

    pub(super) fn add_entry(&mut self, element: Element<'r>, path: &Path) {
        self.areas.insert(element.id(), (element, path.clone()));
    }

    /// Whether the reply has something unmodelled in the element that `id` stands for.
    pub(super) fn finds_more_in(&self, root: Element<'_>, tree: &Tree<'_>, id: Id) -> bool {
        locate(root, tree, id).is_some_and(|element| self.has_unmodelled(element))
    }

    fn has_unmodelled(&self, element: Element<'_>) -> bool {
        element.children().any(|child| self.modelled.get(child.id()) != Some(&true) || self.has_unmodelled(child))
    }

    pub(super) fn mark(&mut self, element: Element<'_>) {
        for element in std::iter::successors(Some(element), |element| element.parent()) {
            self.modelled.get_mut(element.id()).into_iter().for_each(|modelled| *modelled = true);
        }
    }

    pub(super) fn record(&mut self, pattern: &Pattern<'_>, end: Element<'r>, path: &Path) {
        self.mark(end);
        let elements = std::iter::successors(Some(end), |element| element.parent());
        for (segment, element) in pattern.segments.iter().rev().zip(elements) {
            segment.keys.iter().flat_map(|(key, _)| element.named(key)).for_each(|key| self.mark(key));
            if segment.surveyed {
                self.areas.entry(element.id()).or_insert_with(|| (element, path.clone()));
            }
        }
    }

    pub(super) fn unmodelled(self) -> Vec<Unmodelled> {
        let mut found = Vec::new();
        for (element, path) in self.areas.values() {
            let entries = path.iter().rposition(|step| !step.keys.is_empty()).map_or(0, |last| last + 1);
            let mut names = Vec::new();
            self.search(*element, "", &mut names);
            names.dedup();
            let within = path.get(..entries).unwrap_or_default();
            found.extend(names.into_iter().map(|name| Unmodelled { within: within.to_vec(), name }));
        }
        found
    }

    /// Adds what another table made of the same reply.
    pub(super) fn join(mut self, other: Self) -> Self {
        self.modelled.iter_mut().zip(other.modelled).for_each(|(own, other)| *own |= other);
        self.areas.extend(other.areas);
        self
    }

    /// What is neither modelled nor in an area, where it would be named already.
    pub(super) fn rest(&self, root: Element<'_>) -> Vec<String> {
        let mut names = Vec::new();
        self.search(root, "", &mut names);
        names.sort_unstable();
        names.dedup();
        names
    }

    fn search(&self, element: Element<'_>, prefix: &str, names: &mut Vec<String>) {
        for child in element.children().filter(|child| !self.areas.contains_key(&child.id())) {
            let name = format!("{prefix}{}", child.name());
            if self.modelled.get(child.id()) == Some(&true) {
                self.search(child, &(name + "/"), names);
            } else {
                names.push(name);
            }
        }
    }
}

fn locate<'r>(root: Element<'r>, tree: &Tree<'_>, id: Id) -> Option<Element<'r>> {
    if id == Tree::ROOT {
        return Some(root);
    }
    let identity = &tree[id].identity;
    locate(root, tree, tree[id].parent)?.named(&identity.name).find(|element| {
        let has_key = |(key, value): &(&str, String)| element.text_at(key).as_ref() == Some(value);
        element.namespace() == Some(identity.namespace) && identity.keys.iter().all(has_key)
    })
}
