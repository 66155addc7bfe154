//! The subtree filter that selects what some tables manage.

use super::mapping::{Mapping, Row, Way};
use super::pattern::Pattern;
use super::tree::{Id, Identity, Tree};
use crate::table::Form;

pub(super) fn filter(mappings: &[Mapping<'_>]) -> String {
    written(&selection(mappings))
}

/// Selects all of each top-level element that the tables reach into.
pub(super) fn roots(mappings: &[Mapping<'_>]) -> String {
    let mut tree = selection(mappings);
    tree[Tree::ROOT].children.clone().into_iter().for_each(|id| tree[id].whole = true);
    written(&tree)
}

fn selection<'m>(mappings: &'m [Mapping<'_>]) -> Tree<'m> {
    let mut tree = Tree::new();
    for mapping in mappings {
        select_rows(&mut tree, Tree::ROOT, mapping.rows.iter());
    }
    tree
}

fn written(tree: &Tree<'_>) -> String {
    let mut xml = String::new();
    write_children(tree, Tree::ROOT, &mut xml);
    xml
}

fn select_rows<'m, 't: 'm>(tree: &mut Tree<'m>, at: Id, rows: impl Iterator<Item = &'m Row<'t>>) {
    for row in rows {
        if tree[at].whole && !row.climbs {
            continue;
        }
        if matches!(row.node.form, Form::Group) {
            select_rows(tree, at, row.rows.iter());
        }
        for way in &row.ways {
            for end in select(tree, at, row, way, &way.pattern) {
                // A list's entry is read whole, because removing it takes all that is in it.
                tree[end].whole |= !matches!(row.node.form, Form::Computed { .. }) && way.sightings.is_empty();
                for pattern in way.companions.iter().chain(&way.sightings) {
                    select(tree, end, row, way, pattern).into_iter().for_each(|id| tree[id].whole = true);
                }
                select_rows(tree, end, row.rows_at(way));
            }
        }
    }
}

/// Adds the elements of a path, and returns its ends. Nothing is added inside what is already selected whole.
fn select<'m, 't: 'm>(tree: &mut Tree<'m>, at: Id, row: &Row<'t>, way: &Way<'t>, pattern: &'m Pattern<'t>) -> Vec<Id> {
    let mut ends = vec![(0..pattern.ups).fold(at, |id, _| tree[id].parent)];
    for segment in &pattern.segments {
        // Only a row with rows of its own can lead out again, through their `..`.
        ends.retain(|id| !tree[*id].whole || !row.rows.is_empty());
        if ends.is_empty() {
            break;
        }
        let Some(names) = row.names(way, segment) else {
            ends.drain(..).for_each(|id| tree[id].whole = true);
            break;
        };
        let namespace = segment.namespace.as_deref().unwrap_or_default();
        let pairs = std::mem::take(&mut ends).into_iter().flat_map(|id| names.iter().map(move |name| (id, name)));
        for (parent, (name, _)) in pairs {
            let id = tree.enter(parent, Identity { name: name.clone().into(), namespace, ..Identity::default() });
            tree[id].whole |= segment.surveyed || segment.pruned || !segment.keys.is_empty();
            ends.push(id);
        }
    }
    ends
}

fn write_children(tree: &Tree<'_>, parent: Id, xml: &mut String) {
    for &id in &tree[parent].children {
        // An element with nothing inside would select all of it.
        if selects_something(tree, id) {
            tree.open(id, "", xml);
            if !tree[id].whole {
                write_children(tree, id, xml);
            }
            tree.close(id, xml);
        }
    }
}

fn selects_something(tree: &Tree<'_>, id: Id) -> bool {
    tree[id].whole || tree[id].children.iter().any(|child| selects_something(tree, *child))
}
