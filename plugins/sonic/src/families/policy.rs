//! Access lists, prefix lists and route maps. The entries of each are owned whole.

use linecard_sdk::packet_names::{PORTS, PROTOCOLS};
use linecard_sdk::prelude::*;

use crate::kinds::{field, name, port, port_channel, prefix};
use crate::probe::ROUTING_TABLES;

fn action(name: &'static str) -> Node {
    field(name, one_of(&["permit", "deny"])).required()
}

pub(crate) const PREFIX_LIST: Family = Family::new("prefix_list", || {
    let entries = list(
        "entries",
        "../PREFIX[_={name}|{sequence}|{prefix}|{masklength_range}]",
        [
            key("sequence", int(1, u32::MAX.into())),
            member("prefix", prefix()).required(),
            member("masklength_range", matching(r"exact|[0-9]{1,3}\.\.[0-9]{1,3}", "25..32")).default_to("exact"),
            action("action"),
        ],
    );
    list(
        "prefix_sets",
        "PREFIX_SET[_={name}]",
        [key("name", name()), field("mode", one_of(&["IPv4", "IPv6"])).required(), entries.whole().disruptive()],
    )
    .with_feature(ROUTING_TABLES)
    .disruptive()
});

pub(crate) const ROUTE_MAP: Family = Family::new("route_map", || {
    let number = |name| field(name, int(0, u32::MAX.into()));
    let tags = |name| field(name, set_of(matching("[a-z0-9.:-]+", "65001:100")));
    let statements = list(
        "statements",
        "../ROUTE_MAP[_={name}|{sequence}]",
        [
            key("sequence", int(1, 65535)),
            action("route_operation"),
            all(["match_prefix_set", "match_ipv6_prefix_set", "match_next_hop_set"].map(|it| field(it, name()))),
            field("match_protocol", one_of(&["bgp", "connected", "static"])),
            field("match_tag", set_of(int(1, u32::MAX.into()))),
            all(["match_med", "match_local_pref", "set_local_pref", "set_med", "set_tag"].map(number)),
            field("set_next_hop", ipv4()),
            field("set_ipv6_next_hop_prefer_global", boolean()),
            tags("set_community_inline"),
            tags("set_ext_community_inline"),
        ],
    );
    list("route_maps", "ROUTE_MAP_SET[_={name}]", [key("name", name()), statements.whole().disruptive()])
        .with_feature(ROUTING_TABLES)
        .disruptive()
})
.needs(&["prefix_list"]);

pub(crate) const ACCESS_LIST: Family = Family::new("access_list", || {
    let upper = |name: &'static str, kind| leaf(name, name.to_uppercase(), kind);
    let ports = |[one, range]: [&'static str; 2]| {
        choice([upper(one, numbered(PORTS, 0, 65535)), upper(range, matching("[0-9]{1,5}-[0-9]{1,5}", "1024-2048"))])
    };
    let ip_types = one_of(&["ANY", "IP", "IPV4", "IPV6", "IPv4ANY", "IPV4ANY", "IPv6ANY", "IPV6ANY"]);
    let rules = list(
        "rules",
        "../ACL_RULE[_={name}|{rule}]",
        [
            key("rule", name()),
            upper("priority", int(0, 999_999)).required().about("The highest is tried first."),
            upper("packet_action", one_of(&["FORWARD", "DROP", "ACCEPT"])).required(),
            upper("ip_type", ip_types).example("ANY"),
            upper("ip_protocol", numbered(PROTOCOLS, 1, 143)),
            choice([
                all(["src_ip", "dst_ip"].map(|name| upper(name, ipv4_prefix()))),
                all(["src_ipv6", "dst_ipv6"].map(|name| upper(name, ipv6_prefix()))),
            ]),
            ports(["l4_src_port", "l4_src_port_range"]),
            ports(["l4_dst_port", "l4_dst_port_range"]),
            upper("dscp", int(0, 63)),
        ],
    );
    list(
        "tables",
        "ACL_TABLE[_={name}]",
        [
            key("name", name()),
            field("type", one_of(&["L3", "L3V6", "L3V4V6", "CTRLPLANE"])).required().example("L3"),
            field("stage", one_of(&["ingress", "egress", "INGRESS", "EGRESS"])).disruptive(),
            field("policy_desc", text(255)),
            field("services", set_of(name())).example(json!(["SSH"])),
            list("ports", "ports={port}", [key("port", any_of([port(), port_channel()]))]).disruptive(),
            rules.whole().disruptive(),
        ],
    )
    .disruptive()
})
.needs(&["interface_port_channel"]);
