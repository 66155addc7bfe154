//! What an envelope may hold, above the device model itself.

use std::collections::BTreeSet;

use linecard_intent::{Problem, did_you_mean};
use serde_json::Value;

use super::{DEFAULTS, name_of, text};
use crate::tree::{Body, Node};

pub(super) const NO_CLI: &str = "cli templates are not supported: raw commands cannot be compared or taken back";

type Fields<'a> = &'a [(&'a str, Shape<'a>)];

#[derive(Clone, Copy)]
enum Shape<'a> {
    Text,
    Flag,
    Names,
    AnyMap,
    Map(Fields<'a>),
    /// A list of maps, each with a name.
    Named(Fields<'a>),
    Refused(&'a str),
}

const NAME: (&str, Shape) = ("name", Shape::Text);
const VARIABLES: (&str, Shape) = ("variables", Shape::AnyMap);
const TEMPLATES: (&str, Shape) = ("templates", Shape::Names);
const CONFIGURATION: (&str, Shape) = ("configuration", Shape::AnyMap);
const MANAGED: (&str, Shape) = ("managed", Shape::Flag);
const CLI: (&str, Shape) = ("cli_templates", Shape::Refused(NO_CLI));
/// Only cli templates have an order.
const ORDER: (&str, Shape) = ("order", Shape::Text);

const DEVICE: Fields = &[
    NAME,
    ("host", Shape::Text),
    ("url", Shape::Text),
    ("protocol", Shape::Text),
    ("device_groups", Shape::Names),
    MANAGED,
    VARIABLES,
    TEMPLATES,
    CONFIGURATION,
    CLI,
];
const TEMPLATE: Fields =
    &[NAME, ("type", Shape::Text), ("file", Shape::Text), ("content", Shape::Text), ORDER, CONFIGURATION];
const ROOT: Fields = &[
    ("global", Shape::Map(&[VARIABLES, TEMPLATES, CONFIGURATION, CLI])),
    ("device_groups", Shape::Named(&[NAME, ("devices", Shape::Names), VARIABLES, TEMPLATES, CONFIGURATION, CLI])),
    ("devices", Shape::Named(DEVICE)),
    ("templates", Shape::Named(TEMPLATE)),
    ("interface_groups", Shape::Named(&[NAME, CONFIGURATION])),
];
const DEFAULT_VALUES: Fields =
    &[("devices", Shape::Map(&[MANAGED, CONFIGURATION])), ("templates", Shape::Map(&[ORDER]))];

pub(super) fn is_root_field(name: &str) -> bool {
    ROOT.iter().any(|(known, _)| *known == name)
}

pub(super) fn check(document: &Node, platform: &str) -> Vec<Problem> {
    let defaults = [(platform, Shape::Map(DEFAULT_VALUES))];
    let mut problems = Vec::new();
    conform(document, Shape::Map(&[(platform, Shape::Map(ROOT)), (DEFAULTS, Shape::Map(&defaults))]), &mut problems);
    problems
}

fn conform(node: &Node, shape: Shape<'_>, problems: &mut Vec<Problem>) {
    let expected = match (shape, &node.body) {
        (Shape::Text, _) if text(node).is_some() => return,
        (Shape::Flag, Body::Leaf(Value::Bool(_))) | (Shape::AnyMap, Body::Map(_)) => return,
        (Shape::Names, Body::List(items)) => return items.iter().for_each(|it| conform(it, Shape::Text, problems)),
        (Shape::Named(fields), Body::List(entries)) => {
            for entry in entries {
                conform(entry, Shape::Map(fields), problems);
                if entry.members().is_some_and(|members| !members.contains_key("name")) {
                    problems.push(entry.spot.invalid("missing field \"name\""));
                }
            }
            return;
        }
        (Shape::Map(fields), Body::Map(members)) => {
            for (name, member) in members {
                if let Some((_, shape)) = fields.iter().find(|(known, _)| known == name) {
                    conform(member, *shape, problems);
                } else {
                    let hint = did_you_mean(name, fields.iter().map(|(known, _)| *known));
                    problems.push(member.spot.invalid(format!("unknown field {name:?}{hint}")));
                }
            }
            return;
        }
        (Shape::Refused(why), _) => why,
        (Shape::Text, _) => "expected text",
        (Shape::Flag, _) => "expected true or false",
        (Shape::Names | Shape::Named(_), _) => "expected a list",
        (Shape::AnyMap | Shape::Map(_), _) => "expected a map",
    };
    problems.push(node.spot.invalid(expected));
}

/// Two entries of one name are left when they disagree on a value, or stand in one list.
pub(super) fn check_names_are_unique(root: &Node) -> Result<(), Vec<Problem>> {
    let mut problems = Vec::new();
    for list in ["devices", "templates", "interface_groups"] {
        let mut seen = BTreeSet::new();
        for entry in root.items_of(list) {
            if let Some(name) = name_of(entry).and_then(|name| seen.replace(name)) {
                problems.push(entry.spot.invalid(format!("{name:?} is defined twice, in ways that do not merge")));
            }
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
