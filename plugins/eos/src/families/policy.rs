//! Access lists, prefix lists and route maps. The entries of each are owned whole.

use linecard_sdk::prelude::*;

use crate::kinds::{clause, description, filter_rule, name, phrase, prefix_rule, switch};

fn numbered_lines(line: &'static str, least: i64, most: i64, action: Kind) -> Node {
    list("sequence_numbers", line, [key("sequence", int(least, most)), clause("action", action).required()])
        .whole()
        .disruptive()
}

pub(crate) const ACCESS_LIST: Family = Family::new("access_list", || {
    let lists = |list_name, mode, example| {
        list(
            list_name,
            mode,
            [
                key("name", name()),
                switch("counters_per_entry", "counters per-entry"),
                numbered_lines("{sequence} = {action}", 1, u32::MAX.into(), filter_rule(example)),
            ],
        )
        .disruptive()
        .model(list_name)
    };
    all([
        lists("access_lists", "ip access-list {name}", "permit tcp 192.0.2.1/32 any eq https"),
        lists("standard_access_lists", "ip access-list standard {name}", "permit 192.0.2.0/24"),
        lists("ipv6_access_lists", "ipv6 access-list {name}", "deny ipv6 2001:DB8::/32 any"),
    ])
});

pub(crate) const PREFIX_LIST: Family = Family::new("prefix_list", || {
    let lists = |list_name, mode, example| {
        let entries = numbered_lines("seq {sequence} = {action}", 0, 65535, prefix_rule(example));
        list(list_name, mode, [key("name", name()), entries]).disruptive().model(list_name)
    };
    all([
        lists("prefix_lists", "ip prefix-list {name}", "permit 192.0.2.0/24 le 32"),
        lists("ipv6_prefix_lists", "ipv6 prefix-list {name}", "permit 2001:db8::/32 eq 64"),
    ])
});

pub(crate) const ROUTE_MAP: Family = Family::new("route_map", || {
    let entries = list(
        "sequence_numbers",
        "route-map {name} {type} {sequence}",
        [
            key("sequence", int(0, 16_777_215)),
            clause("type", one_of(&["permit", "deny"])).required(),
            description(),
            leaf("match", "match {}", set_of(phrase("ip address prefix-list LOOPBACKS"))),
            leaf("sub_route_map", "sub-route-map = {}", name()),
            group(
                "continue",
                "continue = (<sequence_number>)",
                [
                    clause("enabled", boolean()).default_to(false),
                    clause("sequence_number", int(0, 16_777_215)).requires("enabled"),
                ],
            ),
            leaf("set", "set {}", set_of(phrase("origin incomplete"))),
        ],
    );
    list("route_maps", ".", [key("name", name()), entries.whole().disruptive()])
        .seen_at("sequence_numbers")
        .disruptive()
        .model("route_maps")
})
.needs(&["prefix_list"]);
