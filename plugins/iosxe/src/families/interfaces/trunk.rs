//! The VLANs that a trunk allows. A device spreads a long set over a first line and `add` lines.

use linecard_sdk::kind::Vlans;
use linecard_sdk::prelude::*;

/// The longest text that both kinds of line take.
const LONGEST_LINE: usize = 219;

/// Replaced whole, because the device breaks its lines where it likes.
pub(super) fn allowed_vlans() -> Node {
    let line = || word(usize::MAX);
    let parts = [
        leaf("first_line", "vlan-choices/vlans", line()).formerly("17.15", "vlans"),
        leaf("further_lines", "add-vlans/add[vlans={}]", set_of(line())).since("17.15"),
        flag("none", "vlan-choices/none").formerly("17.15", "none"),
        // These are read and never written.
        flag("all", "vlan-choices/all=true").since("17.15"),
        leaf("add", "add", set_of(line())).before("17.15"),
        leaf("except", "except", set_of(line())),
        leaf("remove", "remove", set_of(line())),
    ];
    computed("trunk_allowed_vlans", vlan_set(), split, join, parts)
        .whole()
        .default_to("all")
        .alias("trunk_allowed_vlans_legacy")
        .tidy(evaluate)
        .example("10,20-22")
        .example("none")
        .about("`none`, `all` or a set. A map of `vlans`, `all`, `none`, `except`, `add` and `remove` also gives one.")
}

fn split(vlans: &Value) -> Value {
    if vlans == "all" {
        return json!({});
    }
    let mut lines: Vec<String> = Vec::new();
    for range in Vlans::from_value(vlans).unwrap_or_default().ranges() {
        match lines.last_mut().filter(|line| line.len() + 1 + range.len() <= LONGEST_LINE) {
            Some(line) => line.extend([",", &range]),
            None => lines.push(range),
        }
    }
    match lines.split_first() {
        Some((first, further)) => json!({"first_line": first, "further_lines": further}),
        None => json!({"none": true}),
    }
}

fn join(parts: &Value) -> Option<Value> {
    let added = ["further_lines", "add"].iter().filter_map(|name| parts.get(name).cloned());
    let mut terms = json!({"add": added.collect::<Value>()});
    for (part, term) in [("first_line", "vlans"), ("none", "none"), ("except", "except"), ("remove", "remove")] {
        terms[term] = parts[part].clone();
    }
    // Lines of `add` alone are what is left of a list, not an addition to every VLAN.
    let has_lines = terms["add"].get(0).is_some();
    let unstated = if has_lines { Vlans::default() } else { every_vlan() };
    Some(adjust(start(&terms).unwrap_or(unstated), &terms)?.to_string().into())
}

/// Turns Network as Code's map of terms into a set. One that only adds or removes names no set, and is left to be refused.
fn evaluate(value: &mut Value) {
    let is_term = |name: &String| ["vlans", "all", "none", "except", "add", "remove"].contains(&name.as_str());
    if value.as_object().is_some_and(|terms| terms.keys().all(is_term))
        && let Some(vlans) = start(value).and_then(|start| adjust(start, value))
    {
        *value = vlans.to_string().into();
    }
}

/// The set that the terms start from, if they state exactly one.
fn start(terms: &Value) -> Option<Vlans> {
    match (&terms["vlans"], terms["none"] == true, terms["all"] == true) {
        (Value::Null, true, false) => Some(Vlans::default()),
        (Value::Null, false, all) if all || !terms["except"].is_null() => Some(every_vlan()),
        (vlans, false, false) => Vlans::from_value(vlans),
        _ => None,
    }
}

fn adjust(start: Vlans, terms: &Value) -> Option<Vlans> {
    let term =
        |name: &str| if terms[name].is_null() { Some(Vlans::default()) } else { Vlans::from_value(&terms[name]) };
    Some(start.without(&term("except")?).with(&term("add")?).without(&term("remove")?))
}

fn every_vlan() -> Vlans {
    Vlans::parse("all").unwrap_or_default()
}
