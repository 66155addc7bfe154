//! VRFs, routes and BGP.

use linecard_sdk::lower::{Given, Lowering, Place, as_number};
use linecard_sdk::{Value, json};

use super::interfaces::refer;

const OBSOLETE: &str = "Cisco's model has made it obsolete for EVPN routes";

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("vrfs").items().for_each(|given| vrf(it, &given));
    it.section("staticRoutes").items().for_each(|given| static_route(it, &given));
    it.section("bgp").items().for_each(|given| bgp(it, &given));
    it.section("bgpPeers").items().for_each(|given| peer(it, &given));
}

/// A switch routes nothing until it is told to.
pub(super) fn route(it: &Lowering<'_>, from: &Given<'_>) {
    it.family("system").set("ip_routing", true, from);
}

pub(super) fn carry_ipv6(it: &Lowering<'_>, vrf: Option<&str>, from: &Given<'_>) {
    it.family("system").set("ipv6_unicast_routing", true, from);
    if let Some(name) = vrf {
        it.family("vrf").entry("vrfs", json!({"name": name}), from).set("address_family_ipv6.enable", true, from);
    }
}

fn vrf(it: &Lowering<'_>, given: &Given<'_>) {
    let name = given.get("name").text();
    route(it, given);
    let place = it.family("vrf").entry("vrfs", json!({"name": name}), given);
    place.set("address_family_ipv4.enable", true, given).copy("description", &given.get("description"));
    tags(it, name, given);
}

/// A VRF's distinguisher and targets, which its Routed instance may give as well.
pub(super) fn tags(it: &Lowering<'_>, name: Option<&str>, given: &Given<'_>) {
    let place = it.family("vrf").entry("vrfs", json!({"name": name}), given);
    place.copy("route_distinguisher", &given.get("routeDistinguisher"));
    for target in given.get("routeTargets").items() {
        for (routes, family) in target.target_families() {
            let is_ipv6 = routes.starts_with("IPv6");
            let place = place.at(if is_ipv6 { "address_family_ipv6" } else { "address_family_ipv4" });
            let suffix = if routes.ends_with("EVPN") { "_stitching" } else { "" };
            is_ipv6.then(|| carry_ipv6(it, name, &family));
            for way in target.directions() {
                place.add(&format!("{way}_route_targets{suffix}"), target.get("value").text(), &target);
            }
        }
    }
}

fn static_route(it: &Lowering<'_>, given: &Given<'_>) {
    let (Some(prefix), vrf) = (given.get("prefix").prefix(), given.get("vrf").vrf()) else { return };
    let place = if prefix.address.is_ipv4() {
        route(it, given);
        let keys = json!({"prefix": prefix.address.to_string(), "mask": prefix.mask().to_string(), "vrf": vrf});
        it.family("static_route").entry("static_routes", keys, given)
    } else {
        carry_ipv6(it, vrf, given);
        it.family("static_route").entry("ipv6_static_routes", json!({"prefix": prefix.to_string(), "vrf": vrf}), given)
    };
    for hop in given.get("nextHops").items() {
        place
            .entry("next_hops", json!({"ip": hop.get("address").value()}), &hop)
            .copy("distance", &hop.get("distance"));
    }
}

fn family_key(name: &str) -> &'static str {
    match name {
        "ipv4Unicast" => "ipv4_unicast",
        "ipv6Unicast" => "ipv6_unicast",
        _ => "l2vpn_evpn",
    }
}

/// A VRF's BGP lives wholly inside its address families.
fn address_family<'a>(it: &'a Lowering<'_>, name: &str, vrf: Option<&str>, from: &Given<'_>) -> Place<'a> {
    let place = it.family("bgp").at("address_family").at(family_key(name));
    (name == "ipv6Unicast").then(|| carry_ipv6(it, vrf, from));
    match vrf {
        Some(vrf) => place.entry("vrfs", json!({"vrf": vrf}), from),
        None => place.set("enable", true, from).clone(),
    }
}

fn bgp(it: &Lowering<'_>, given: &Given<'_>) {
    let (process, vrf) = (it.family("bgp"), given.get("vrf").vrf());
    route(it, given);
    process.map("as_number", &given.get("asNumber"), as_number);
    let home = if vrf.is_some() { address_family(it, "ipv4Unicast", vrf, given) } else { process.clone() };
    home.copy("router_id", &given.get("routerId"));
    // In a VRF a neighbour is in no address family but its own.
    if let Some(off) = given.ipv4_turned_off().filter(|_| vrf.is_none()) {
        process.set("default_ipv4_unicast", false, &off);
    }
    for (name, family) in given.address_families() {
        if name == "l2vpnEvpn" {
            match vrf {
                Some(_) => _ = home.set("advertise_l2vpn_evpn", true, &family),
                None => _ = address_family(it, name, None, &family),
            }
            process.map("default_route_target_filter", &family.get("routeTargetPolicy.retainAll"), |it| it == false);
            if family.get("multipath").is_enabled() {
                family.get("multipath").lacking(OBSOLETE);
            }
            continue;
        }
        let (place, relaxed) = (address_family(it, name, vrf, &family), family.get("multipath.ebgp.allowMultipleAs"));
        for (side, (paths, field)) in ["ebgp", "ibgp"].iter().zip(family.get("multipath").maximum_paths()) {
            place.set(&format!("{}_maximum_paths_{side}", family_key(name)), paths, &field);
        }
        process.set("bestpath_as_path", (relaxed.flag() == Some(true)).then_some("multipath-relax"), &relaxed);
        for network in family.get("networks").items() {
            let keys = network.prefix().map(|it| match it.address.is_ipv4() {
                true => json!({"network": it.address.to_string(), "mask": it.mask().to_string()}),
                false => json!({"network": it.to_string()}),
            });
            place.entry("networks", keys.unwrap_or_default(), &network);
        }
        for (field, source) in [("redistributeConnected", "connected"), ("redistributeStatic", "static")] {
            if let Some(given) = family.get(field).present() {
                let place = place.at("redistribute");
                place
                    .set(source, given.is_enabled(), &given)
                    .copy(&format!("{source}_route_map"), &given.get("policy"));
            }
        }
    }
}

fn peer(it: &Lowering<'_>, given: &Given<'_>) {
    let (vrf, keys, process) = (given.get("vrf"), json!({"ip": given.get("address").value()}), it.family("bgp"));
    let Some(bgp) = vrf.bgp(vrf.value()) else { return };
    process.set("as_number", as_number(&bgp["asNumber"]), given);
    if vrf.vrf().is_none() {
        session(&process.entry("neighbors", keys.clone(), given), given);
    }
    for (name, family) in active_families(given, bgp) {
        let place = address_family(it, name, vrf.vrf(), &family).entry("neighbors", keys.clone(), &family);
        vrf.vrf().inspect(|_| session(&place, given));
        let (communities, own_as) =
            ([("Standard", "standard"), ("Extended", "extended"), ("Both", "both")], family.get("allowOwnAs"));
        place
            .set("activate", true, &family)
            .copy("route_reflector_client", &family.get("routeReflectorClient"))
            .translate("send_community", &family.get("sendCommunity"), &communities)
            .map("allowas_in", &own_as, |_| true)
            .copy("allowas_in_as_number", &own_as);
        let is_internal = given.get("asNumber").peek().map(as_number) == Some(as_number(&bgp["asNumber"]));
        match family.get("nextHopUnchanged") {
            unchanged if unchanged.flag() != Some(true) => {}
            unchanged if vrf.vrf().is_some() => unchanged.unimplemented("in a VRF"),
            unchanged if !is_internal && given.get("ebgpMultihop").peek().is_none() => {
                unchanged.lacking("an external peer needs ebgpMultihop for it");
            }
            unchanged => _ = place.set("next_hop_unchanged", true, &unchanged),
        }
        for (direction, policy) in [("in", family.get("importPolicy")), ("out", family.get("exportPolicy"))] {
            policy
                .text()
                .inspect(|name| _ = place.entry("route_maps", json!({"direction": direction, "name": name}), &policy));
        }
    }
}

/// The device holds no inactive neighbour, so a family that is off is left out.
fn active_families<'a>(peer: &Given<'a>, bgp: &Value) -> Vec<(&'static str, Given<'a>)> {
    let (on, off): (Vec<_>, Vec<_>) = peer.peer_families().into_iter().partition(|(_, is_enabled, _)| *is_enabled);
    if peer.get("vrf").vrf().is_some() {
        peer.get("addressFamilies").needs(on.first(), "in a VRF a peer exists only in a family that is enabled");
    } else if bgp["addressFamilies"]["ipv4Unicast"]["enabled"] != false {
        for (.., field) in off.iter().filter(|(name, ..)| *name == "ipv4Unicast") {
            field.refuse("a new peer gets IPv4 routes unless its BGP has ipv4Unicast disabled too");
        }
    }
    on.into_iter().map(|(name, _, family)| (name, family)).collect()
}

fn session(neighbor: &Place<'_>, given: &Given<'_>) {
    let hops = given.get("ebgpMultihop");
    neighbor
        .map("remote_as", &given.get("asNumber"), as_number)
        .copy("description", &given.get("description"))
        .copy("password", &given.get("password"))
        .map("ebgp_multihop", &hops, |_| true)
        .copy("ebgp_multihop_max_hop", &hops);
    refer(neighbor, "update_source_interface", &given.get("localAddress.interface"));
}
