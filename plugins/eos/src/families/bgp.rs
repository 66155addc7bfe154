//! BGP, with EVPN.

use std::net::IpAddr;

use linecard_sdk::prelude::*;

use super::routing::redistribute;
use super::section;
use crate::kinds::{clause, interface, key_type, name, phrase, route_target, switch, usually_on, vlan_id};

pub(crate) const ROUTER_BGP: Family = section("router_bgp", || {
    let timers = [clause("keepalive_time", int(0, 3600)), clause("hold_time", int(3, 7200))];
    let distances = ["external_routes", "internal_routes", "local_routes"].map(|name| clause(name, int(1, 255)));
    let unnumbered = "neighbor interface {name} = peer-group {peer_group} remote-as {remote_as}";
    all([
        leaf("as", "router bgp {}!", asn()).kept_while_required().disruptive(),
        within(
            "router bgp {as}!",
            [
                router_id(),
                group(
                    "bgp",
                    "",
                    [group("default", "", [usually_on("ipv4_unicast", "bgp default ipv4-unicast").disruptive()])],
                ),
                group("timers", "timers bgp = {keepalive_time} {hold_time}", timers),
                group("distance", "distance bgp = {external_routes} {internal_routes} {local_routes}", distances),
                leaf("bgp_cluster_id", "bgp cluster-id = {}", ipv4()),
                maximum_paths(),
                list(
                    "peer_groups",
                    "neighbor {name} peer group",
                    [key("name", group_name()), within("..", [session("name", true)])],
                )
                .disruptive(),
                list(
                    "neighbor_interfaces",
                    unnumbered,
                    [
                        key("name", interface_name(&["Ethernet", "Port-Channel", "Vlan"])),
                        clause("peer_group", group_name()),
                        clause("remote_as", asn()),
                    ],
                )
                .disruptive(),
                neighbors(),
                redistribute(["connected", "static", "ospf"]),
                list(
                    "aggregate_addresses",
                    "aggregate-address {prefix} = (as-set ?as_set) (summary-only ?summary_only)",
                    [
                        key("prefix", prefix()),
                        all(["as_set", "summary_only"].map(|name| clause(name, boolean()).default_to(false))),
                    ],
                ),
                list("vlans", "vlan {id}", [key("id", vlan_id()), bridge_domain()]).disruptive(),
                list(
                    "vlan_aware_bundles",
                    "vlan-aware-bundle {name}",
                    [key("name", name()), bridge_domain(), leaf("vlan", "vlan {}", vlan_set()).required()],
                )
                .disruptive(),
                group(
                    "address_family_evpn",
                    "address-family evpn",
                    [
                        switch("next_hop_unchanged", "bgp next-hop-unchanged"),
                        groups_in_family(false),
                        neighbors_in_family(false),
                    ],
                ),
                unicast("ipv4", ipv4_prefix(), true),
                unicast("ipv6", ipv6_prefix(), true),
                vrfs(),
            ],
        )
        .requires("as"),
    ])
})
.needs(&["system", "vrf", "vlan", "route_map", "interface_loopback"]);

/// It stands where an address or a keyword could.
fn group_name() -> Kind {
    custom("the name of a peer group", "SPINES", |text| {
        let is_name =
            text.parse::<IpAddr>().is_err() && !text.contains(' ') && !["interface", "default"].contains(&text);
        is_name.then(|| text.into())
    })
}

fn prefix() -> Kind {
    any_of([ipv4_prefix(), ipv6_prefix()])
}

fn router_id() -> Node {
    leaf("router_id", "router-id = {}", ipv4()).disruptive()
}

fn maximum_paths() -> Node {
    group(
        "maximum_paths",
        "maximum-paths = {paths} (ecmp <ecmp>)",
        ["paths", "ecmp"].map(|name| clause(name, int(1, 600))),
    )
}

fn neighbors() -> Node {
    let membership = leaf("peer_group", "neighbor {ip_address} peer group = {}", group_name()).disruptive();
    list("neighbors", ".", [key("ip_address", ip()), membership, session("ip_address", false)])
        .seen_at("remote_as")
        .disruptive()
}

/// What a neighbour and a peer group both have. `key` is the member that names it.
fn session(key: &str, is_group: bool) -> Node {
    let line = |rest: &str| format!("neighbor <{key}> {rest}");
    let enabled = || clause("enabled", boolean()).default_to(false);
    all([
        leaf("remote_as", line("remote-as = {}"), asn()).disruptive(),
        leaf("local_as", line("local-as = {} no-prepend replace-as"), asn()).disruptive(),
        leaf("description", line("description = {}"), phrase("An <example> & more")),
        switch("shutdown", line("shutdown")).disruptive(),
        switch("passive", line("passive")),
        switch("bfd", line("bfd")),
        switch("next_hop_self", line("next-hop-self")),
        all(is_group.then(|| switch("next_hop_unchanged", line("next-hop-unchanged")))),
        switch("route_reflector_client", line("route-reflector-client")),
        leaf("update_source", line("update-source = {}"), interface()).disruptive(),
        leaf("ebgp_multihop", line("ebgp-multihop = {}"), int(1, 254)),
        leaf("timers", line("timers = {}"), matching("[0-9]+ [0-9]+", "5 15")),
        group(
            "allowas_in",
            line("allowas-in = (<times>)"),
            [enabled(), clause("times", int(1, 10)).requires("enabled")],
        ),
        group(
            "default_originate",
            line("default-originate = (route-map <route_map>) (always ?always)"),
            [
                enabled(),
                clause("route_map", name()).requires("enabled"),
                clause("always", boolean()).default_to(false).requires("enabled"),
            ],
        ),
        route_maps(key),
        within(
            line("password = <password_type> {password}"),
            [
                clause("password", word(255)).secret().disruptive().about("As the device shows it, not in the clear."),
                key_type("password_type"),
            ],
        ),
        leaf(
            "send_community",
            line("send-community = (<>)"),
            matching("all|standard|extended|large|standard extended", "all"),
        )
        .spelled(&[("all", "")]),
        leaf("maximum_routes", line("maximum-routes = {}"), int(0, 4_294_967_294)),
    ])
}

fn route_maps(key: &str) -> Node {
    all(["in", "out"]
        .map(|way| leaf(format!("route_map_{way}"), format!("neighbor <{key}> route-map {{}} {way}"), name())))
}

fn in_family(list_name: &'static str, key_name: &str, kind: Kind, filters_prefixes: bool) -> Node {
    let prefix_list =
        |way| leaf(format!("prefix_list_{way}"), format!("neighbor <{key_name}> prefix-list {{}} {way}"), name());
    list(
        list_name,
        ".",
        [
            key(key_name.to_owned(), kind),
            leaf("activate", format!("neighbor <{key_name}> activate"), boolean()).disruptive(),
            route_maps(key_name),
            all(["in", "out"].map(prefix_list).into_iter().filter(|_| filters_prefixes)),
        ],
    )
    .seen_at("activate")
}

fn groups_in_family(filters_prefixes: bool) -> Node {
    in_family("peer_groups", "name", group_name(), filters_prefixes)
}

fn neighbors_in_family(filters_prefixes: bool) -> Node {
    in_family("neighbors", "ip_address", ip(), filters_prefixes)
}

fn unicast(family: &str, prefix: Kind, has_groups: bool) -> Node {
    group(
        format!("address_family_{family}"),
        format!("address-family {family}"),
        [
            all(has_groups.then(|| groups_in_family(true))),
            neighbors_in_family(true),
            list(
                "networks",
                "network {prefix} = (route-map <route_map>)",
                [key("prefix", prefix), clause("route_map", name())],
            ),
        ],
    )
}

fn bridge_domain() -> Node {
    let targets = |way| leaf(way, format!("route-target {way} {{}}"), set_of(route_target()));
    let sources = one_of(&["learned", "host-route", "igmp", "static", "dot1x", "router-mac"]);
    all([
        leaf("rd", "rd = {}", any_of([route_target(), one_of(&["auto"])])).disruptive(),
        group("route_targets", "", ["both", "import", "export"].map(targets)),
        leaf("redistribute_routes", "redistribute {}", set_of(sources)),
    ])
}

fn vrfs() -> Node {
    let targets = |way| {
        list(
            way,
            ".",
            [
                key("address_family", one_of(&["evpn", "vpn-ipv4", "vpn-ipv6"])),
                leaf("route_targets", format!("route-target {way} {{address_family}} {{}}"), set_of(route_target())),
            ],
        )
        .seen_at("route_targets")
    };
    list(
        "vrfs",
        "vrf {name}",
        [
            key("name", name()),
            leaf("rd", "rd = {}", route_target()).disruptive(),
            group("route_targets", "", ["import", "export"].map(targets)),
            router_id(),
            maximum_paths(),
            neighbors(),
            redistribute(["connected", "static", "ospf"]),
            unicast("ipv4", ipv4_prefix(), false),
            unicast("ipv6", ipv6_prefix(), false),
        ],
    )
    .disruptive()
}
