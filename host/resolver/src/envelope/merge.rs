//! How Network as Code merges. It knows no keys: two entries of a list are one when they share a scalar
//! and disagree on none.

use std::collections::HashSet;
use std::sync::Arc;

use crate::tree::{Body, Node};

pub(super) fn merged(mut lower: Node, upper: Node) -> Node {
    merge(&mut lower, upper);
    lower
}

pub(super) fn merge(lower: &mut Node, upper: Node) {
    match (&mut lower.body, upper.body) {
        (Body::Map(members) | Body::Filler(members), Body::Map(upper) | Body::Filler(upper)) => {
            for (name, member) in upper {
                match members.get_mut(&name) {
                    Some(existing) => merge(existing, member),
                    None => drop(members.insert(name, member)),
                }
            }
        }
        (Body::List(items), Body::List(upper)) if has_twins(items) || has_twins(&upper) => items.extend(upper),
        (Body::List(items), Body::List(upper)) => {
            let mut added = Vec::new();
            for item in upper {
                match items.iter_mut().find(|existing| are_one(existing, &item)) {
                    Some(existing) => merge(existing, item),
                    None => added.push(item),
                }
            }
            items.extend(added);
        }
        (_, body) => *lower = Node { spot: upper.spot, body },
    }
}

fn are_one(left: &Node, right: &Node) -> bool {
    let members = left.members().into_iter().flatten();
    let mut agreements = members.filter_map(|(name, member)| Some(member.leaf()? == right.get(name)?.leaf()?));
    agreements.next() == Some(true) && agreements.all(|agrees| agrees)
}

fn has_twins(items: &[Node]) -> bool {
    // Most lists have a member that tells all entries apart, which spares comparing every pair.
    let tells_apart = |name: &String| {
        let mut seen = HashSet::new();
        items.iter().all(|item| item.get(name).and_then(Node::leaf).is_some_and(|value| seen.insert(value)))
    };
    let has_key = items.first().and_then(Node::members).is_some_and(|members| members.keys().any(tells_apart));
    let maps: Vec<_> = items.iter().filter(|item| !has_key && item.members().is_some()).collect();
    maps.iter().enumerate().any(|(index, item)| maps.iter().take(index).any(|earlier| are_one(earlier, item)))
}

/// Sets what `node` leaves out. A map of defaults for a list holds for each of its items.
pub(super) fn fill(node: &mut Node, defaults: &Node) {
    let Some(fallbacks) = defaults.members() else { return };
    match &mut node.body {
        Body::List(items) => items.iter_mut().for_each(|item| fill(item, defaults)),
        Body::Map(members) | Body::Filler(members) => {
            for (name, fallback) in fallbacks {
                let missing = || match fallback.body {
                    Body::Map(_) => Node { spot: Arc::clone(&fallback.spot), body: Body::Filler(Default::default()) },
                    _ => fallback.clone(),
                };
                fill(members.entry(name.clone()).or_insert_with(missing), fallback);
            }
        }
        Body::Leaf(_) => {}
    }
}
