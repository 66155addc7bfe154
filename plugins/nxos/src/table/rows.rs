//! A table as the SDK sees it: the names, kinds and meanings, without the paths.

use linecard_sdk::prelude::*;

use super::{Form, Key, List, Row, Scope, Spelling};
use crate::{shorthand, strict};

/// A member, or several, behind the names of the objects that hold it.
type Placed = (&'static str, Node);

pub(crate) fn rows(scope: &Scope) -> Vec<Node> {
    members(&[scope])
}

/// The members of a list whose entries are objects of these `variants`.
fn members(variants: &[&Scope]) -> Vec<Node> {
    let (mut placed, mut seen) = (Vec::<Placed>::new(), Vec::new());
    let mut is_new = |name| {
        let is_new = !seen.contains(&name);
        seen.push(name);
        is_new
    };
    for scope in variants {
        for key in scope.keys.iter().filter(|key| is_new(key.name)) {
            placed.push(("", key_row(key)));
            placed.extend(interface_halves(key.name, &key.codec.spelling));
        }
        for row in scope.rows.iter().filter(|row| row.marks.encodes.is_none() && is_new(row.name)) {
            let lacks_it = |other: &Scope| other.rows.iter().all(|it| it.name != row.name);
            let leaf = only_with(leaf_row(scope, row), variants, lacks_it);
            let (holder, name) = split(row.name);
            let encodes_it = |it: &&Row| split(it.name).0 == holder && it.marks.encodes == Some(name);
            let encoding =
                scope.rows.iter().find(encodes_it).map(|it| only_with(leaf_row(scope, it), variants, lacks_it));
            placed.push((holder, if let Some(encoding) = encoding { together([leaf, encoding]) } else { leaf }));
            placed.extend(interface_halves(row.name, &row.codec.spelling));
        }
        for list in scope.lists.iter().filter(|list| is_new(list.name)) {
            let namesakes: Vec<&List> = scope.lists.iter().filter(|it| it.name == list.name).collect();
            let lacks_it = |other: &Scope| other.lists.iter().all(|it| it.name != list.name);
            placed.push((split(list.name).0, only_with(list_row(scope, list, &namesakes), variants, lacks_it)));
        }
    }
    nest(placed)
}

/// Rules a member out for the variants that lack it, which their keys tell apart.
fn only_with(node: Node, variants: &[&Scope], lacks_it: impl Fn(&Scope) -> bool) -> Node {
    variants.iter().filter(|it| lacks_it(it)).flat_map(|it| &it.keys).fold(node, |node, key| node.unless(key.name))
}

fn split(name: &'static str) -> (&'static str, &'static str) {
    name.rsplit_once('.').unwrap_or(("", name))
}

fn nest(mut placed: Vec<Placed>) -> Vec<Node> {
    let mut nodes: Vec<Node> = placed.extract_if(.., |(holder, _)| holder.is_empty()).map(|(_, node)| node).collect();
    let first = |holder: &'static str| holder.split_once('.').unwrap_or((holder, ""));
    while let Some((name, _)) = placed.first().map(|(holder, _)| first(holder)) {
        let inside = placed.extract_if(.., |(holder, _)| first(holder).0 == name);
        nodes.push(group(name, "", nest(inside.map(|(holder, node)| (first(holder).1, node)).collect())));
    }
    nodes
}

fn key_row(row: &Key) -> Node {
    let node = key(row.name, row.codec.kind.clone());
    match row.marks.default.and_then(|default| row.codec.read(default)) {
        Some(default) => node.default_to(default),
        None if row.marks.optional || row.marks.filler.is_some() => node.optional(),
        None if row.marks.secret => node.secret(),
        None if row.codec.spelling == Spelling::Vlans => node.example("10"),
        None => node,
    }
}

fn leaf_row(scope: &Scope, row: &Row) -> Node {
    let item = row.codec.kind.clone();
    let kind = match row.form {
        Form::Spread(_) => sequence_of(item),
        Form::Each if row.codec.spelling == Spelling::Vlans => vlan_list(),
        Form::Words(_) | Form::Bits(_) | Form::Each => set_of(item),
        _ => item,
    };
    let mut node = needing(leaf(split(row.name).1, "", kind), scope, row);
    type Modifier = fn(Node) -> Node;
    let modifiers: [(bool, Modifier); 8] = [
        (row.marks.secret, Node::secret),
        (row.marks.write_only, Node::write_only),
        (row.marks.permanent, Node::permanent),
        (row.marks.disruptive, Node::disruptive),
        (row.marks.supports, |node| node.assess(takes_its_configuration_along)),
        (row.marks.anchor || matches!(row.form, Form::Named), Node::kept_while_required),
        (row.codec.spelling == Spelling::StaysEnabled, |node| node.example(true)),
        // A device sorts out the order, and appending to a list would take a request of its own.
        (matches!(row.form, Form::Spread(_)), |node| node.steps(|_, _| Vec::new())),
    ];
    for (_, modify) in modifiers.into_iter().filter(|(applies, _)| *applies) {
        node = modify(node);
    }
    row.default().into_iter().fold(node, Node::default_to)
}

fn takes_its_configuration_along(review: &Review<'_>) -> Option<(Impact, String)> {
    let was_on = review.change.before == Some(true.into());
    was_on.then(|| (Impact::Disruptive, "what is configured for this feature may go with it".into()))
}

/// A permanent leaf stays whatever goes, so it must not keep what it needs from being removed.
fn needing(node: Node, scope: &Scope, row: &Row) -> Node {
    let needed = scope.needed_for(&row.path, 0).filter(|name| *name != row.name).map(|name| split(name).1);
    needed.fold(node, |node, name| if row.marks.permanent { node.only_if(name, |_| true) } else { node.requires(name) })
}

fn list_row(outer: &Scope, first: &List, variants: &[&List]) -> Node {
    let class = first.path.segments.last().map_or("", |segment| segment.class);
    let mut members = members(&variants.iter().map(|it| &it.scope).collect::<Vec<_>>());
    members.extend(shorthand::members(class));
    members.extend(strict::member_of(first));
    let mut node = list(split(first.name).1, "", members);
    for (number, variant) in variants.iter().enumerate() {
        node = if number > 0 { node.or("") } else { node };
        let keys = variant.scope.keys.iter().filter(|key| key.marks.optional).map(|key| key.name);
        node = outer.needed_for(&variant.path, 1).chain(keys).fold(node, Node::requires);
    }
    node = first.marks.model.into_iter().fold(node, Node::model);
    match class {
        _ if first.marks.holder => node,
        _ if first.marks.whole => node.whole(),
        _ if first.marks.permanent => node.permanent(),
        "l2BD" => node.permanent_if(|vlan| vlan["id"] == 1).disruptive(),
        "l3Inst" => node.permanent_if(|vrf| vrf["name"] == "default" || vrf["name"] == "management").disruptive(),
        "pcAggrIf" | "sviIf" | "l3LbRtdIf" | "l3EncRtdIf" | "bgpPeer" | "ospfInst" | "nvoNw" => node.disruptive(),
        _ => node,
    }
}

/// Network as Code writes an interface as a type and a number, which `normalize` joins.
fn interface_halves(name: &'static str, spelling: &Spelling) -> impl Iterator<Item = Placed> {
    let (holder, name) = split(name);
    let halves = shorthand::HALVES.iter().filter(move |_| *spelling == Spelling::Interface);
    halves.map(move |half| (holder, member(format!("{name}_{half}"), word(32)).about("Half of the interface's name.")))
}
