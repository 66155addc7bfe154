//! Static routes, in the global table and in VRFs.

use std::net::Ipv4Addr;

use linecard_sdk::prelude::*;

use crate::common::{INTERFACE_TYPES, interface_id, name};
use crate::management::{is_management_table, lockout};
use crate::routing_terms::{has_host_bits, has_lines, ipv4_bits, items, split_prefix, uint32};

const INTERFACE: &str = "{interface_type}{interface_id}";
const HOP_KEYS: [&str; 3] = ["ip", "interface_type", "interface_id"];

pub(super) const STATIC_ROUTE: Family = Family::new("static_route", || {
    // A new next hop is in place before an old one goes.
    all([ipv4_routes(), ipv6_routes()]).order(-1).disruptive().assess(protect_way_back)
})
.needs(&["system", "vrf", "interface_ethernet", "interface_loopback", "interface_port_channel", "interface_vlan"]);

fn ipv4_routes() -> Node {
    const ROUTE: &str = "ip-route-interface-forwarding-list[prefix][mask]";
    let through_interface = format!("fwd-list[fwd={INTERFACE}]!/interface-next-hop[ip-address={{ip}}]");
    let next_hops = list(
        "next_hops",
        "fwd-list[fwd={ip}]",
        [
            hop_keys(ipv4()),
            leaf("distance", "metric", int(1, 255)).default_to(1).disruptive(),
            flag("global", "global").requires("vrf").disruptive(),
            leaf("name", "name", name()),
            leaf("tag", "tag", uint32(1)),
            choice([flag("permanent", "permanent"), leaf("track_id", "track-id-name/id", int(1, 1000)).disruptive()]),
        ],
    )
    .or(format!("fwd-list[fwd={INTERFACE}][!interface-next-hop]"))
    .or(through_interface.clone());
    let tracked = ["fwd-list-with-track[fwd={ip}]".into(), format!("fwd-list-with-track[fwd={INTERFACE}]")];
    let tracked = tracked.into_iter().chain([through_interface]);
    list(
        "static_routes",
        format!("ip/route/{ROUTE}"),
        [
            key("prefix", ipv4()).example("198.51.100.0"),
            key("mask", netmask()),
            key("vrf", name()).optional(),
            tracked.fold(next_hops, |hops, path| hops.or(path).carries(&["track_id"])).disruptive(),
        ],
    )
    .or(format!("ip/route/vrf[name={{vrf}}]!/{ROUTE}"))
    .model("routing.static_routes")
    .example(json!({"next_hops": [{"ip": "192.0.2.1"}]}))
    .check(is_route)
}

fn ipv6_routes() -> Node {
    let next_hops = list(
        "next_hops",
        "ipv6-fwd-list[fwd={ip}]",
        [
            hop_keys(ipv6()),
            leaf("distance", "distance", int(1, 255)).default_to(1).disruptive(),
            leaf("name", "name", name()),
        ],
    )
    .or(format!("ipv6-fwd-list[fwd={INTERFACE}][!interface-next-hop]"))
    .or(format!("ipv6-fwd-list[fwd={INTERFACE}]!/interface-next-hop[ipv6-address={{ip}}]"));
    list(
        "ipv6_static_routes",
        "ipv6/route/ipv6-route-list[prefix]",
        [key("prefix", ipv6_prefix()), key("vrf", name()).optional(), next_hops.disruptive()],
    )
    .or("ipv6/route/vrf[name={vrf}]!/ipv6-route-list[prefix]")
    .example(json!({"next_hops": [{"ip": "2001:db8::1"}]}))
    .check(is_route)
}

/// A next hop is an address, an interface, or both.
fn hop_keys(address: Kind) -> Node {
    let types: Vec<&str> = INTERFACE_TYPES.iter().copied().chain(["Null", "Dialer", "BDI"]).collect();
    all([
        key("ip", address).optional(),
        key("interface_type", one_of(types)).optional(),
        key("interface_id", interface_id()).optional(),
    ])
}

fn is_route(route: &Value) -> Result<(), String> {
    if destination(route).is_some_and(|(address, length)| has_host_bits(address, length)) {
        return Err("the prefix has bits set outside its mask".into());
    }
    let hops = items(&route["next_hops"]);
    let shares_interface = |bare: &Value| {
        let is_same = |hop: &&Value| ["interface_type", "interface_id"].iter().all(|key| hop[key] == bare[key]);
        bare.get("ip").is_none() && hops.iter().filter(is_same).any(|hop| hop.get("ip").is_some())
    };
    if hops.iter().any(shares_interface) {
        return Err("the device cannot hold one interface as a next hop both with and without an address".into());
    }
    has_lines(route, "next_hops")
}

fn destination(route: &Value) -> Option<(std::net::IpAddr, u32)> {
    let masked =
        || Some((Ipv4Addr::from_bits(ipv4_bits(&route["prefix"])?).into(), ipv4_bits(&route["mask"])?.count_ones()));
    split_prefix(&route["prefix"]).or_else(masked)
}

/// Where Linecard calls from is not known. So the default route of the table that holds the address in use is taken
/// for the way back, and any other route in that table may be it.
fn protect_way_back(review: &Review<'_>) -> Option<(Impact, String)> {
    let Review { device, entry: route, change, below, .. } = review;
    let (address, length) = destination(route)?;
    if address.is_ipv4() != device.address?.is_ipv4() || !is_management_table(device, route["vrf"].as_str()) {
        return None;
    }
    let takes_best_hop = match (*below, &change.before, &change.after) {
        ("", _, None) => true,
        ("next_hops", Some(hop), None) => is_preferred(route, hop),
        ("next_hops.distance" | "next_hops.global" | "next_hops.track_id", ..) => false,
        ("next_hops", None, _) if length == 0 => false,
        _ => return None,
    };
    if takes_best_hop && length == 0 {
        return lockout("default route");
    }
    Some((Impact::Disruptive, "may change the way from the device back to Linecard".into()))
}

/// Whether no other hop of the route has a lower distance than the one with these keys.
fn is_preferred(route: &Value, keys: &Value) -> bool {
    let distance = |hop: &Value| hop["distance"].as_u64().unwrap_or(1);
    let hops = items(&route["next_hops"]);
    let own = hops.iter().find(|hop| HOP_KEYS.iter().all(|key| hop[key] == keys[key]));
    own.map(distance) == hops.iter().map(distance).min()
}
