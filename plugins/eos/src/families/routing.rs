//! VRFs, static routes, OSPF and the DHCP relay.

use linecard_sdk::prelude::*;

use super::section;
use crate::kinds::{area, clause, description, interface, name, switch, vrf_clause, vrf_key};

pub(crate) const VRF: Family = Family::new("vrf", || {
    let other_than_default = |vrf: &Value| match vrf["name"] == "default" {
        true => Err("the default VRF is configured by ip_routing and ipv6_unicast_routing".into()),
        false => Ok(()),
    };
    list(
        "vrfs",
        "vrf instance {name}",
        [
            key("name", name()),
            description(),
            switch("ip_routing", "../ip routing vrf {name}").disruptive(),
            switch("ipv6_routing", "../ipv6 unicast-routing vrf {name}").disruptive(),
        ],
    )
    .check(other_than_default)
    .disruptive()
    .model("vrfs")
});

pub(crate) const STATIC_ROUTE: Family = Family::new("static_route", || {
    all([
        routes("static_routes", "ip", ipv4_prefix(), ipv4()),
        routes("ipv6_static_routes", "ipv6", ipv6_prefix(), ipv6()),
    ])
})
.needs(&["vrf", "interface_ethernet", "interface_vlan"]);

fn routes(list_name: &'static str, family: &str, prefix: Kind, address: Kind) -> Node {
    let line = format!(
        "{family} route (vrf <vrf>) {{prefix}} (<interface>) (<next_hop>) = (track bfd ?track_bfd) (<distance>) (tag <tag>) \
         (name <name>) (metric <metric>)"
    );
    let leads_somewhere = |route: &Value| match route.get("interface").or(route.get("next_hop")) {
        Some(_) => Ok(()),
        None => Err("needs a next_hop or an interface".into()),
    };
    let example = json!({"interface": "Loopback1", "next_hop": address.examples().pop()});
    list(
        list_name,
        line,
        [
            vrf_key("vrf"),
            key("prefix", prefix),
            key("interface", interface()).optional(),
            key("next_hop", address).optional(),
            clause("track_bfd", boolean()).default_to(false),
            clause("distance", int(1, 255)).default_to(1),
            clause("tag", int(0, u32::MAX.into())).default_to(0),
            clause("name", name()),
            clause("metric", int(1, u32::MAX.into())),
        ],
    )
    .example(example)
    .check(leads_somewhere)
    .disruptive()
    .model(list_name)
}

/// `redistribute` and a source of routes, for any protocol.
pub(super) fn redistribute<const N: usize>(sources: [&'static str; N]) -> Node {
    let source = |source| {
        group(
            source,
            format!("redistribute {source} = (include leaked ?include_leaked) (route-map <route_map>)"),
            [
                clause("enabled", boolean()).default_to(false),
                clause("include_leaked", boolean()).default_to(false).requires("enabled"),
                clause("route_map", name()).requires("enabled"),
            ],
        )
    };
    group("redistribute", "", sources.map(source))
}

pub(crate) const ROUTER_OSPF: Family = section("router_ospf", || {
    list(
        "process_ids",
        "router ospf {id} (vrf <vrf>)",
        [
            key("id", int(1, 65535)),
            vrf_clause().disruptive(),
            leaf("router_id", "router-id = {}", ipv4()).disruptive(),
            leaf("auto_cost_reference_bandwidth", "auto-cost reference-bandwidth = {}", int(1, 4_294_967)),
            switch("bfd_enable", "bfd default"),
            switch("passive_interface_default", "passive-interface default").kept_while_required(),
            leaf("no_passive_interfaces", "~no passive-interface {}", set_of(interface()))
                .requires("passive_interface_default"),
            leaf("passive_interfaces", "passive-interface {}", set_of(interface()))
                .about("AVD has no such key.")
                .disruptive(),
            redistribute(["bgp", "connected", "static"]),
            list(
                "areas",
                "area {id} {type} = (no-summary ?no_summary)",
                [
                    key("id", area()),
                    clause("type", one_of(&["stub", "nssa"])),
                    clause("no_summary", boolean()).default_to(false),
                ],
            ),
            list(
                "network_prefixes",
                "network {ipv4_prefix} area {area}",
                [key("ipv4_prefix", ipv4_prefix()), clause("area", area())],
            ),
            leaf("max_lsa", "max-lsa = {}", int(0, 100_000)).default_to(12000),
            switch("log_adjacency_changes_detail", "log-adjacency-changes detail"),
            leaf("maximum_paths", "maximum-paths = {}", int(1, 128)),
        ],
    )
    .disruptive()
})
.needs(&["system", "vrf", "route_map"]);

pub(crate) const IP_DHCP_RELAY: Family = section("ip_dhcp_relay", || {
    all([
        switch("information_option", "ip dhcp relay information option"),
        switch("always_on", "ip dhcp relay always-on"),
        switch("all_subnets", "ip dhcp relay all-subnets default"),
    ])
});
