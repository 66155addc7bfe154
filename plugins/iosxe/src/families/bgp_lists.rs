//! Community lists and AS-path access lists. Their lines have no numbers, so a list is replaced as one.

use std::collections::BTreeSet;

use linecard_sdk::prelude::*;

use crate::routing_terms::{community, community_number, has_lines, items, permit_or_deny, spell_community};

pub(super) const IP_COMMUNITY_LIST: Family = Family::new("ip_community_list", || {
    all([
        community_lists("standard", int(1, 99), community_lines())
            .model("community_lists.standard")
            .example(json!({"entries": [{"action": "permit", "communities": "64500:100"}]})),
        community_lists("expanded", int(100, 500), expression_lines())
            .model("community_lists.expanded")
            .example(json!({"entries": [{"action": "permit", "regex": "_64500:.*"}]})),
    ])
});

pub(super) const IP_AS_PATH_ACCESS_LIST: Family = Family::new("ip_as_path_access_list", || {
    let lists =
        list("as_path", "ip/as-path/bgp:access-list[name={number}]", [key("number", int(1, 500)), expression_lines()]);
    replaced_as_one(lists)
        .model("access_lists.as_path")
        .example(json!({"entries": [{"action": "permit", "regex": "^$"}]}))
});

/// Numbered lists are kept apart from named ones.
fn community_lists(kind: &'static str, numbers: Kind, lines: Node) -> Node {
    const LISTS: &str = "ip/bgp:ip-community-list/community-list";
    let name = any_of([matching(r"\S*[^\s0-9]\S*", "CUSTOMERS"), numbers]);
    replaced_as_one(
        list(kind, format!("{LISTS}/{kind}[name]"), [key("name", name), lines])
            .only_if("name", Value::is_string)
            .or(format!("{LISTS}/number-{kind}[no={{name}}]"))
            .only_if("name", Value::is_number),
    )
}

fn replaced_as_one(lists: Node) -> Node {
    lists.replaced().check(|list| has_lines(list, "entries")).check(has_distinct_lines).disruptive()
}

/// Since the list around them is replaced, the lines need no step in which some are missing.
fn in_order(lines: Node) -> Node {
    lines.ordered().steps(|_, _| Vec::new()).disruptive()
}

fn expression_lines() -> Node {
    let members = [member("action", permit_or_deny()).required(), member("regex", text(255)).required()];
    in_order(list("entries", "extended-grouping/extended_grouping[action][string={regex}]", members))
}

fn community_lines() -> Node {
    let communities = member("communities", any_of([community_line(), set_of(community())]))
        .about("A route must have all of them. They are kept as one text, separated by spaces.")
        .example("64500:100 no-export")
        .tidy(join);
    let members = [member("action", permit_or_deny()).required(), communities.required()];
    in_order(
        list("entries", "action-community-list[action-community-list={action} {communities}]", members)
            .formerly("17.15", "action[action]/bgp-community[bgp-community={communities}]"),
    )
}

/// The communities of one line, in ascending order.
fn community_line() -> Kind {
    custom("communities separated by spaces", "64500:100 no-export", |text| {
        let numbers: BTreeSet<u32> = text.split_whitespace().map(community_number).collect::<Option<_>>()?;
        Some(numbers.into_iter().map(spell_community).collect::<Vec<_>>().join(" ").into())
    })
}

fn join(communities: &mut Value) {
    if let Value::Array(each) = communities {
        let words: Vec<String> = each.iter().map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into)).collect();
        *communities = words.join(" ").into();
    }
}

fn has_distinct_lines(list: &Value) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    match items(&list["entries"]).iter().position(|line| !seen.insert(line.to_string())) {
        Some(index) => Err(format!("entry {} repeats an earlier one", index + 1)),
        None => Ok(()),
    }
}
