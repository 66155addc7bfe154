//! BGP's address families, in the global table and in VRFs.

use linecard_sdk::prelude::*;

use super::policy::{
    self, common, neighbors, next_hop_unchanged, peer_groups, send_community, send_community_renewed,
    soft_reconfiguration,
};
use super::router_id;
use super::session::{self, Peer};
use crate::common::name;
use crate::routing_terms::{enable, enabled_group, entries_mut, ipv4_bits, uint32, with_options};

/// All that an address family may hold outside VRFs.
#[rustfmt::skip]
const CONTENTS: &[&str] = &[
    "neighbors", "peer_groups", "networks", "aggregate_addresses", "admin_distances", "redistribute",
    "default_information_originate", "distance_bgp_external", "distance_bgp_internal", "distance_bgp_local",
    "ipv4_unicast_maximum_paths_ebgp", "ipv4_unicast_maximum_paths_ibgp", "ipv6_unicast_maximum_paths_ebgp",
    "ipv6_unicast_maximum_paths_ibgp", "rewrite_evpn_rt_asn", "bgp_nexthop_trigger_delay",
];

pub(super) fn address_families() -> Node {
    let vpn = |name: &'static str, version: &str| {
        let peers = within(format!("{version}-unicast"), [neighbors([common(), send_community()])]);
        enabled_group(name, format!("no-vrf/{version}[af-name=unicast]"), [peers])
    };
    let families = [
        ipv4_unicast(),
        ipv6_unicast(),
        evpn(),
        family("ipv4_mvpn", "ipv4", "mvpn", [neighbors([common(), send_community()])], []),
        vpn("vpnv4_unicast", "vpnv4"),
        vpn("vpnv6_unicast", "vpnv6"),
    ];
    group("address_family", "address-family", families)
}

/// A family comes and goes with what is in it, because the device does not always show one that is empty.
fn family(
    name: &'static str,
    protocol: &str,
    kind: &str,
    rows: impl IntoIterator<Item = Node>,
    vrfs: impl IntoIterator<Item = Node>,
) -> Node {
    let path = format!("no-vrf/{protocol}[af-name={kind}]!");
    let own = [flag("enable", path.clone()).implied_by(CONTENTS), within(format!("{path}/{protocol}-{kind}"), rows)];
    group(name, "", own.into_iter().chain(vrfs))
        .tidy(|family| {
            if *family == json!({}) {
                enable(family);
            }
        })
        .check(|family| {
            match CONTENTS.iter().find(|member| family["enable"] == false && family.get(member).is_some()) {
                Some(member) => Err(format!("cannot have {member} while enable is false")),
                None => Ok(()),
            }
        })
}

fn vrfs(protocol: &str, rows: impl IntoIterator<Item = Node>) -> Node {
    let shared = [
        router_id(),
        flag("advertise_l2vpn_evpn", "advertise/l2vpn/evpn").disruptive(),
        neighbors([session::settings(Peer::VrfNeighbor), unicast_peer(), send_community()])
            .check(session::has_sound_timers),
        maximum_paths(protocol, "ibgp/max"),
    ];
    list(
        "vrfs",
        format!("with-vrf/{protocol}[af-name=unicast]!/vrf[name={{vrf}}]"),
        [key("vrf", name()), within(format!("{protocol}-unicast"), shared.into_iter().chain(rows))],
    )
    .disruptive()
}

fn global_neighbors(rows: impl IntoIterator<Item = Node>) -> Node {
    neighbors([all(rows), next_hop_unchanged()])
}

fn unicast_peer() -> Node {
    all([common(), policy::unicast(), soft_reconfiguration()])
}

fn ipv4_unicast() -> Node {
    let peer = || [unicast_peer(), send_community_renewed()];
    let global = [
        global_neighbors(peer()),
        peer_groups(peer()),
        maximum_paths("ipv4", "ibgp-leaf"),
        ipv4_routes("redistribute"),
    ];
    let in_vrf = [ipv4_routes("redistribute-vrf"), flag("import_path_selection_all", "import/path/selection/all")];
    family("ipv4_unicast", "ipv4", "unicast", global, [vrfs("ipv4", in_vrf)])
}

fn ipv6_unicast() -> Node {
    let peer = || [unicast_peer(), send_community()];
    let global = [global_neighbors(peer()), peer_groups(peer()), maximum_paths("ipv6", "ibgp-leaf"), ipv6_routes([])];
    family("ipv6_unicast", "ipv6", "unicast", global, [vrfs("ipv6", [ipv6_routes([flag("evpn", "evpn")])])])
}

fn evpn() -> Node {
    let peer = || [common(), soft_reconfiguration(), send_community()];
    let rows = [
        global_neighbors(peer()),
        peer_groups(peer()),
        flag("rewrite_evpn_rt_asn", "rewrite-evpn-rt-asn").disruptive(),
        leaf("bgp_nexthop_trigger_delay", "bgp/nexthop/trigger/delay", int(0, 100)).default_to(5),
    ];
    family("l2vpn_evpn", "l2vpn", "evpn", rows, [])
}

fn ipv4_routes(redistribute: &'static str) -> Node {
    all([
        list(
            "networks",
            "network/with-mask[number={network}][mask]",
            [
                key("network", ipv4()).example("192.0.2.0"),
                key("mask", netmask()).optional().example("255.255.255.128"),
                network_options(),
            ],
        )
        .or("network/no-mask[number={network}]")
        .tidy(drop_classful_masks),
        list(
            "aggregate_addresses",
            "aggregate-address[ipv4-address={address}][ipv4-mask={mask}]",
            [key("address", ipv4()).example("192.0.2.0"), key("mask", netmask()), aggregate_options()],
        ),
        list(
            "admin_distances",
            "distance/adm-distance[distance][srcip={source_ip}][wildbits={wildcard}]",
            [
                key("distance", int(1, 255)),
                key("source_ip", ipv4()),
                key("wildcard", ipv4()).example("0.0.0.0"),
                leaf("acl", "acl", name()).disruptive(),
            ],
        ),
        redistribution(redistribute, "default/", "non-vrf/"),
        preferences(),
    ])
    .disruptive()
}

fn ipv6_routes(network_rows: impl IntoIterator<Item = Node>) -> Node {
    all([
        list(
            "networks",
            "network[number={network}]",
            [key("network", ipv6_prefix()), network_options(), all(network_rows)],
        ),
        list(
            "aggregate_addresses",
            "aggregate-address[ipv6-address={address}]",
            [key("address", ipv6_prefix()), aggregate_options()],
        ),
        redistribution("redistribute-v6", "", ""),
        preferences(),
    ])
    .disruptive()
}

fn network_options() -> Node {
    all([leaf("route_map", "route-map", name()), flag("backdoor", "backdoor")]).disruptive()
}

fn aggregate_options() -> Node {
    all([flag("summary_only", "summary-only"), flag("as_set", "as-set")]).disruptive()
}

/// The device lists a network without its mask when that is the mask of the address's class.
fn drop_classful_masks(networks: &mut Value) {
    let classful_length = |address: u32| [8, 16, 24].get(address.leading_ones() as usize).copied();
    for network in entries_mut(networks) {
        let length = netmask().canonical(&network["mask"]).as_ref().and_then(ipv4_bits).map(u32::count_ones);
        if length.is_some() && length == ipv4_bits(&network["network"]).and_then(classful_length) {
            network.as_object_mut().map(|network| network.remove("mask"));
        }
    }
}

/// In IPv4 the options of static and OSPF routes lie one container further down.
fn redistribution(path: &'static str, in_static: &str, in_ospf: &str) -> Node {
    let options = |prefix: &str, container: &str| {
        [
            leaf(format!("{prefix}metric"), format!("{container}metric"), uint32(0)).default_to(0),
            leaf(format!("{prefix}route_map"), format!("{container}route-map"), name()),
        ]
    };
    let sources = [
        with_options("connected", "connected", options("connected_", "")),
        with_options("static", "static", options("static_", in_static)),
        list(
            "ospf",
            "ospf[id={process_id}]",
            [key("process_id", int(1, 65535)), all(options("", in_ospf)).disruptive()],
        ),
    ];
    group("redistribute", path, [all(sources).disruptive()])
}

fn preferences() -> Node {
    // One command sets the three distances, so each requires the next.
    let distance = |name, path, next| leaf(name, path, int(1, 255)).requires(next).example(100);
    all([
        flag("default_information_originate", "default-information/originate"),
        together([
            distance("distance_bgp_external", "distance/bgp/extern-as", "distance_bgp_internal"),
            distance("distance_bgp_internal", "distance/bgp/internal-as", "distance_bgp_local"),
            distance("distance_bgp_local", "distance/bgp/local", "distance_bgp_external"),
        ]),
    ])
}

fn maximum_paths(protocol: &str, internal: &str) -> Node {
    let paths = |kind: &str, path: &str| {
        leaf(format!("{protocol}_unicast_maximum_paths_{kind}"), format!("maximum-paths/{path}"), int(1, 32))
            .default_to(1)
    };
    all([paths("ebgp", "ebgp"), paths("ibgp", internal)])
}
