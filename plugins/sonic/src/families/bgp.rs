//! BGP, with EVPN as far as the models go.

use linecard_sdk::prelude::*;

use crate::kinds::{admin_status, any_vrf, field, interface, name, prefix, switches};
use crate::probe::ROUTING_TABLES;

pub(crate) const BGP: Family = Family::new("bgp", || {
    list(
        "instances",
        "BGP_GLOBALS[_={vrf}]",
        [
            key("vrf", any_vrf()).default_to("default"),
            field("local_asn", asn()).required().disruptive(),
            field("router_id", ipv4()).disruptive(),
            field("rr_cluster_id", ipv4()),
            timers(),
            switches([
                "always_compare_med",
                "default_ipv4_unicast",
                "graceful_restart_enable",
                "load_balance_mp_relax",
                "log_nbr_state_changes",
                "network_import_check",
            ]),
            address_families(),
            list(
                "redistribute",
                "../ROUTE_REDISTRIBUTE[_={vrf}|{source}|bgp|{address_family}]",
                [
                    key("source", one_of(&["connected", "static"])),
                    key("address_family", one_of(&["ipv4", "ipv6"])),
                    field("route_map", name()),
                    field("metric", int(0, u32::MAX.into())),
                ],
            ),
            list(
                "peer_groups",
                "../BGP_PEER_GROUP[_={vrf}|{group}]",
                [key("group", name()), session(), exchanges("../BGP_PEER_GROUP_AF[_={vrf}|{group}|{afi_safi}]")],
            )
            .disruptive(),
            list(
                "neighbors",
                "../BGP_NEIGHBOR[_={vrf}|{neighbor}]",
                [
                    key("neighbor", any_of([ip(), interface()])),
                    field("peer_group_name", name()).example("SPINES").disruptive(),
                    session(),
                    exchanges("../BGP_NEIGHBOR_AF[_={vrf}|{neighbor}|{afi_safi}]"),
                ],
            )
            .disruptive(),
        ],
    )
    .with_feature(ROUTING_TABLES)
    .disruptive()
})
.needs(&["vrf", "route_map", "interface_ethernet", "interface_loopback", "interface_vlan"]);

/// The models take any text here, and the switch would pass over a misspelling.
fn afi_safi() -> Node {
    key("afi_safi", one_of(&["ipv4_unicast", "ipv6_unicast", "l2vpn_evpn"]))
}

fn timers() -> Node {
    all(["keepalive", "holdtime"].map(|name| field(name, int(0, 65535)).disruptive()))
}

fn address_families() -> Node {
    let of_evpn =
        |name: &'static str| leaf(name, name.replace('_', "-"), boolean()).when("afi_safi", "l2vpn_evpn").disruptive();
    list(
        "address_families",
        "../BGP_GLOBALS_AF[_={vrf}|{afi_safi}]",
        [
            afi_safi(),
            all(["max_ebgp_paths", "max_ibgp_paths"].map(|name| field(name, int(1, 256)).default_to(1))),
            of_evpn("advertise_all_vni"),
            of_evpn("advertise_svi_ip"),
            list(
                "networks",
                "../BGP_GLOBALS_AF_NETWORK[_={vrf}|{afi_safi}|{prefix}]",
                [key("prefix", prefix()), field("policy", name())],
            ),
            list(
                "aggregates",
                "../BGP_GLOBALS_AF_AGGREGATE_ADDR[_={vrf}|{afi_safi}|{prefix}]",
                [key("prefix", prefix()), switches(["as_set", "summary_only"])],
            ),
        ],
    )
}

/// A switch changes the disruptive ones by making the neighbour anew.
fn session() -> Node {
    all([
        choice([field("asn", asn()), field("peer_type", one_of(&["external", "internal"]))]).disruptive(),
        leaf("description", "name", text(255)).disruptive(),
        field("local_addr", any_of([ip(), interface()])).disruptive(),
        admin_status(),
        field("auth_password", word(80)).secret().disruptive(),
        field("ebgp_multihop_ttl", int(1, 255)).requires("ebgp_multihop"),
        timers(),
        switches(["ebgp_multihop", "bfd", "capability_ext_nexthop", "passive_mode"]),
    ])
}

fn exchanges(path: &'static str) -> Node {
    let needed = "Without one, an external peer exchanges no routes.";
    list(
        "address_families",
        path,
        [
            afi_safi(),
            admin_status(),
            all(["route_map_in", "route_map_out"].map(|it| field(it, name()).about(needed))),
            all(["prefix_list_in", "prefix_list_out"].map(|it| field(it, name()))),
            field("send_community", one_of(&["standard", "extended", "both", "large", "all", "none"])),
            field("max_prefix_limit", int(1, u32::MAX.into())),
            field("allow_as_count", int(1, 10)).requires("allow_as_in"),
            switches([
                "allow_as_in",
                "nhself",
                "rrclient",
                "send_default_route",
                "soft_reconfiguration_in",
                "unchanged_nexthop",
            ]),
        ],
    )
    .disruptive()
}
