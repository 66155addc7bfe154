//! Route maps.

use linecard_sdk::prelude::*;

use crate::common::{INTERFACE_TYPES, name};
use crate::routing_terms::{community, extended_community, has_lines, permit_or_deny, uint32, with_options};

pub(super) const ROUTE_MAP: Family = Family::new("route_map", || {
    let entry = [
        key("seq", int(0, 65535)).example(10),
        leaf("operation", "operation", permit_or_deny()).default_to("permit"),
        leaf("description", "descriptions[description-leaf={}]", text(100)),
        with_options("continue", "continue", [leaf("continue_sequence_number", "sequence-number", int(0, 65535))]),
        group("match", "match", [match_addresses(), match_origin(), match_bgp()]),
        group("set", "set", [set_forwarding(), set_metrics(), set_bgp()]),
    ];
    let entries = list("entries", "route-map:route-map-without-order-seq[seq_no={seq}]", entry).whole().disruptive();
    list("route_maps", "route-map[name]", [key("name", name()), entries])
        .model("route_maps")
        .example(json!({"entries": [{"seq": 10}]}))
        .check(|map| has_lines(map, "entries"))
        .disruptive()
})
.needs(&[
    "access_list_standard",
    "access_list_extended",
    "prefix_list",
    "ip_community_list",
    "ip_as_path_access_list",
    "vrf",
]);

fn interfaces() -> Kind {
    any_of([interface_name(INTERFACE_TYPES), one_of(&["Null0"])])
}

/// A list in the model, of which the device takes one item.
fn at_most_one(member: impl Into<String>, path: impl Into<String>, item: Kind) -> Node {
    leaf(member.into(), path.into(), set_of(item)).check(|items| match items.get(1) {
        Some(_) => Err("the device takes only one".into()),
        None => Ok(()),
    })
}

fn match_addresses() -> Node {
    let lists = |(part, kind): (&str, &str)| {
        let (member, path) = (format!("{part}_{kind}s").replace('-', "_"), format!("{part}/{kind}"));
        all([
            leaf(format!("ipv4_{member}"), format!("ip/{path}-ordered"), set_of(name()))
                .formerly("17.15", format!("ip/{path}")),
            at_most_one(format!("ipv6_{member}"), format!("ipv6/{path}"), name()),
        ])
    };
    all(["address", "next-hop"].into_iter().flat_map(|part| [(part, "access-list"), (part, "prefix-list")]).map(lists))
}

fn match_origin() -> Node {
    let processes = |protocol: &'static str| leaf(protocol, protocol, set_of(word(64))).example(json!(["1"]));
    all([
        leaf("interfaces", "interface/interface", set_of(interfaces())),
        leaf("tags", "tag/tag-val", set_of(any_of([uint32(0), ipv4()]))),
        leaf("track", "track", int(1, 1000)),
        group(
            "route_type",
            "",
            [
                flag("external", "route-type/external[!type-1][!type-2]"),
                flag("external_type_1", "route-type/external/type-1").unless("external"),
                flag("external_type_2", "route-type/external/type-2").unless("external"),
                flag("internal", "route-type/internal"),
                flag("level_1", "route-type/level-1"),
                flag("level_2", "route-type/level-2"),
                flag("local", "bgp:bgp-route-map-match/route-type/local"),
            ],
        )
        .tidy(drop_implied_external),
        group(
            "source_protocol",
            "source-protocol",
            [
                leaf("bgp", "bgp", set_of(asn())),
                all(["eigrp", "ospf", "ospfv3"].map(processes)),
                all(["connected", "isis", "lisp", "rip", "static"].map(|protocol| flag(protocol, protocol))),
            ],
        ),
    ])
}

/// A type of external route lies inside `external`, which then says nothing more.
fn drop_implied_external(types: &mut Value) {
    if types["external_type_1"] == true || types["external_type_2"] == true {
        types.as_object_mut().map(|types| types.remove("external"));
    }
}

fn match_bgp() -> Node {
    within(
        "bgp:bgp-route-map-match",
        [
            leaf("as_paths", "as-path/access-list", set_of(int(1, 500))),
            leaf("community_lists", "bgp-community/community-list", set_of(name())),
            flag("community_list_exact_match", "bgp-community/exact-match").requires("community_lists"),
            leaf("extcommunity_lists", "extcommunity/extcommunity-list", set_of(name())),
            leaf("local_preferences", "local-preference/values", set_of(uint32(0))),
        ],
    )
}

fn set_forwarding() -> Node {
    all([
        leaf("interfaces", "interface-list", sequence_of(interfaces())),
        leaf("default_interfaces", "default/interface-list", sequence_of(interfaces())),
        choice([flag("global", "global"), leaf("vrf", "vrf", name())]),
        leaf("ipv4_address", "ip/address/prefix-list", name()),
        leaf("ipv4_next_hop_addresses", "ip/next-hop/address-ordered", sequence_of(ipv4()))
            .formerly("17.15", "ip/next-hop/address"),
        flag("ipv4_next_hop_self", "ip/next-hop/self"),
        flag("ipv4_next_hop_unchanged", "ip/next-hop/unchanged").since("17.15"),
        // The model does not keep the order of these three.
        leaf("ipv4_default_next_hop_addresses", "ip/default/next-hop/address", set_of(ipv4())),
        leaf("ipv4_global_next_hop_addresses", "ip/global/next-hop/address", set_of(ipv4())),
        leaf("ipv4_default_global_next_hop_addresses", "ip/default/global/next-hop/address", set_of(ipv4())),
        leaf("ipv4_qos_group", "ip/qos-group/qos-id", int(0, 99)),
        at_most_one("ipv6_addresses", "ipv6/address/plist", name()),
        leaf("ipv6_next_hop_addresses", "ipv6/next-hop/ipv6", sequence_of(ipv6())),
        leaf("ipv6_default_next_hop_addresses", "ipv6/default/next-hop/ipv6", sequence_of(ipv6())),
        leaf("ipv6_default_global_next_hop", "ipv6/default/global/next-hop-address", sequence_of(ipv6())),
    ])
}

fn set_metrics() -> Node {
    // EIGRP's last three parts come together, so each requires the next.
    let absolute = [
        leaf("metric_value", "value", uint32(0)),
        leaf("metric_delay", "delay", matching("[+-]?[0-9]{1,10}", "100")).requires("metric_value"),
        all([
            leaf("metric_reliability", "reliability", int(0, 255)).requires("metric_loading"),
            leaf("metric_loading", "loading", int(1, 255)).requires("metric_mtu"),
            leaf("metric_mtu", "MTU", uint32(1)).requires("metric_reliability"),
        ])
        .requires("metric_delay"),
    ];
    all([
        choice([
            leaf("metric_change", "metric/metric-change", matching("[+-][0-9]{1,10}", "+10")),
            within("metric/values", absolute),
        ]),
        leaf("metric_type", "metric-type", one_of(&["external", "internal", "type-1", "type-2"])),
        leaf("tag", "tag-val", any_of([uint32(0), ipv4()])),
        choice([
            flag("level_1", "level/level-1"),
            flag("level_1_2", "level/level-1-2"),
            flag("level_2", "level/level-2"),
        ]),
    ])
}

fn set_bgp() -> Node {
    let as_numbers = matching(r"[0-9]+(\.[0-9]+)?( [0-9]+(\.[0-9]+)?)*", "64500 64500");
    within(
        "bgp:bgp-route-map-set",
        [
            leaf("local_preference", "local-preference", uint32(0)),
            leaf("weight", "weight", int(0, 65535)),
            leaf("origin", "origin-v2/{}", one_of(&["igp", "incomplete"])).formerly("17.15", "origin/origin-value"),
            leaf("as_path_prepend_as", "as-path/prepend/as-container/as-number", as_numbers),
            leaf("as_path_prepend_last_as", "as-path/prepend/last-as-cont/last-as", int(1, 10)),
            flag("as_path_tag", "as-path/tag"),
            flag("as_path_replace_any", "as-path/replace/any"),
            leaf("as_path_replace_as", "as-path/replace/as-container[as-number={}]", sequence_of(asn())),
            set_communities(),
        ],
    )
}

fn set_communities() -> Node {
    const LISTED: &str = "bgp-community/community-well-known";
    let route_targets = sequence_of(any_of([extended_community(), one_of(&["additive"])]));
    all([
        choice([
            flag("community_none", "bgp-community/none"),
            all([
                leaf("communities", format!("{LISTED}/community-list-v2"), set_of(community()))
                    .formerly("17.15", format!("{LISTED}/community-list")),
                flag("communities_additive", format!("{LISTED}/additive")).requires("communities"),
            ]),
        ]),
        choice([
            leaf("community_list_standard", "comm-list/comm-list-standard", int(1, 99)),
            leaf("community_list_expanded", "comm-list/comm-list-expanded", int(100, 500)),
            leaf("community_list_name", "comm-list/comm-list-name", name()),
        ]),
        flag("community_list_delete", "comm-list/delete"),
        // Network as Code spells these with one m.
        leaf("extcomunity_rt", "extcommunity/rt/asn-nn", route_targets).alias("extcommunity_rt"),
        leaf("extcomunity_soo", "extcommunity/soo/asn-nn", extended_community()).alias("extcommunity_soo"),
        leaf("extcomunity_vpn_distinguisher", "extcommunity/vpn-distinguisher/asn-nn", extended_community()),
        flag("extcomunity_vpn_distinguisher_additive", "extcommunity/vpn-distinguisher/asn-nn-additive")
            .requires("extcomunity_vpn_distinguisher"),
    ])
}
