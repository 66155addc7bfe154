//! VRFs, routes, BGP and EVPN.

use std::net::IpAddr;

use linecard_sdk::lower::{Given, Lowering, Place, as_number};
use linecard_sdk::{Value, json};

use super::interfaces::named;
use crate::password::obscure;

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("vrfs").items().for_each(|given| vrf(it, &given));
    it.section("staticRoutes").items().for_each(|given| static_route(it, &given));
    it.section("bgp").items().for_each(|given| bgp(it, &given));
    it.section("bgpPeers").items().for_each(|given| peer(it, &given));
    it.section("evpnInstances").items().for_each(|given| evpn(it, &given));
    vtep(it, &it.section("vtep"));
}

fn vtep(it: &Lowering<'_>, given: &Given<'_>) {
    let source = given.get("sourceInterface");
    vxlan(it).set("source_interface", named(&source), &source);
    it.family("anycast_gateway").copy("ip_virtual_router_mac_address", &given.get("anycastGatewayMac"));
    if let Some(shared) = given.get("anycastSourceInterface").present() {
        // Either switch may get what was routed to the other, so they show one MAC address.
        let mac = shared.domain_id().map(|_| "mlag-system-id");
        vxlan(it).set("mlag_source_interface", named(&shared), &shared);
        vxlan(it).set("virtual_router_encapsulation_mac_address", mac, &shared);
    }
}

fn vxlan<'a>(it: &'a Lowering<'_>) -> Place<'a> {
    it.family("vxlan_interface").at("vxlan1.vxlan")
}

/// BGP in a VRF, with the AS number that all its lines begin with.
fn process<'a>(it: &'a Lowering<'_>, bgp: Option<&Value>, vrf: Option<&str>, from: &Given<'_>) -> Place<'a> {
    let process = it.family("router_bgp");
    process.set("as", bgp.map(|bgp| as_number(&bgp["asNumber"])), from);
    vrf.map_or_else(|| process.clone(), |name| process.entry("vrfs", json!({"name": name}), from))
}

fn vrf(it: &Lowering<'_>, given: &Given<'_>) {
    let name = given.get("name").text();
    it.family("system").set("ip_routing", true, given);
    let place = it.family("vrf").entry("vrfs", json!({"name": name}), given);
    place.set("ip_routing", true, given).copy("description", &given.get("description"));
    if let Some(vni) = given.get("vni").present() {
        vxlan(it).entry("vrfs", json!({"name": name}), &vni).copy("vni", &vni);
    }
    tags(it, name, given);
}

/// A VRF's distinguisher and targets, which its Routed instance may give as well.
fn tags(it: &Lowering<'_>, name: Option<&str>, given: &Given<'_>) {
    if let Some(distinguisher) = given.get("routeDistinguisher").present() {
        process(it, distinguisher.bgp(None), name, &distinguisher).copy("rd", &distinguisher);
    }
    for target in given.get("routeTargets").items() {
        let targets = process(it, target.bgp(None), name, &target).at("route_targets");
        for (family, _) in target.target_families() {
            let family = match family {
                "IPv4" => "vpn-ipv4",
                "IPv6" => "vpn-ipv6",
                _ => "evpn",
            };
            for way in target.directions() {
                let entry = targets.entry(way, json!({"address_family": family}), &target);
                entry.add("route_targets", target.get("value").text(), &target);
            }
        }
    }
}

fn static_route(it: &Lowering<'_>, given: &Given<'_>) {
    let Some(prefix) = given.get("prefix").prefix() else { return };
    let (list, routing) = match prefix.address.is_ipv4() {
        true => ("static_routes", "ip_routing"),
        false => ("ipv6_static_routes", "ipv6_unicast_routing"),
    };
    it.family("system").set(routing, true, given);
    for hop in given.get("nextHops").items() {
        let keys = json!({"vrf": given.get("vrf").text(), "prefix": prefix.to_string(), "next_hop": hop.get("address").text()});
        it.family("static_route").entry(list, keys, &hop).copy("distance", &hop.get("distance"));
    }
}

fn family_key(name: &str) -> &'static str {
    match name {
        "ipv4Unicast" => "address_family_ipv4",
        "ipv6Unicast" => "address_family_ipv6",
        _ => "address_family_evpn",
    }
}

/// An address family has no switch here: it is on once a neighbour is activated in it.
fn bgp(it: &Lowering<'_>, given: &Given<'_>) {
    let (number, system) = (given.get("asNumber"), it.family("system"));
    it.family("router_bgp").map("as", &number, as_number);
    let place = process(it, None, given.get("vrf").vrf(), given);
    place.copy("router_id", &given.get("routerId"));
    system.set("ip_routing", true, given);
    if let Some(off) = given.ipv4_turned_off() {
        off.needs(
            given.get("vrf").vrf().is_none().then_some(()),
            "one setting holds for every VRF, so give it in the default one",
        );
        place.set("bgp.default.ipv4_unicast", false, &off);
    }
    for (name, family) in given.address_families() {
        system.set("ipv6_unicast_routing", (name == "ipv6Unicast").then_some(true), &family);
        for (paths, field) in family.get("multipath").maximum_paths() {
            place.set("maximum_paths.paths", paths, &field);
        }
        // Both are how the device behaves unless it is told otherwise.
        for field in ["multipath.ebgp.allowMultipleAs", "routeTargetPolicy.retainAll"].map(|it| family.get(it)) {
            if field.flag() == Some(false) {
                field.unimplemented("the value false");
            }
        }
        for network in family.get("networks").items() {
            place.at(family_key(name)).entry("networks", json!({"prefix": network.value()}), &network);
        }
        for (field, source) in [("redistributeConnected", "connected"), ("redistributeStatic", "static")] {
            if let Some(given) = family.get(field).present() {
                let source = place.at("redistribute").at(source);
                source.set("enabled", given.is_enabled(), &given).copy("route_map", &given.get("policy"));
            }
        }
    }
}

fn peer(it: &Lowering<'_>, given: &Given<'_>) {
    let (vrf, source) = (given.get("vrf"), given.get("localAddress.interface"));
    let (process, keys) =
        (process(it, vrf.bgp(vrf.value()), vrf.vrf(), given), json!({"ip_address": given.get("address").value()}));
    let neighbor = process.entry("neighbors", keys.clone(), given);
    neighbor
        .map("remote_as", &given.get("asNumber"), as_number)
        .copy("description", &given.get("description"))
        .copy("ebgp_multihop", &given.get("ebgpMultihop"))
        .set("update_source", named(&source), &source);
    let (address, password) = (given.get("address"), given.get("password"));
    if let Some(text) = password.text() {
        // The device spells the address in its own way before it makes the key of it.
        let address = address.needs(address.text().and_then(|it| it.parse::<IpAddr>().ok()), "expected an address");
        neighbor.set("password", address.map(|address| obscure(&address.to_string(), text)), &password);
    }
    for (name, is_enabled, family) in given.peer_families() {
        let place = process.at(family_key(name)).entry("neighbors", keys.clone(), &family);
        place.set("activate", is_enabled, &family);
        place.copy("route_map_in", &family.get("importPolicy")).copy("route_map_out", &family.get("exportPolicy"));
        let communities = [("Standard", "standard"), ("Extended", "extended"), ("Both", "standard extended")];
        let own_as = family.get("allowOwnAs");
        neighbor
            .copy("route_reflector_client", &family.get("routeReflectorClient"))
            .translate("send_community", &family.get("sendCommunity"), &communities)
            .map("allowas_in.enabled", &own_as, |_| true)
            .copy("allowas_in.times", &own_as);
        match family.get("nextHopUnchanged") {
            unchanged if unchanged.flag() != Some(true) => {}
            unchanged if name != "l2vpnEvpn" => unchanged.unimplemented("for any routes but EVPN's"),
            unchanged => _ = process.set("address_family_evpn.next_hop_unchanged", true, &unchanged),
        }
    }
}

fn evpn(it: &Lowering<'_>, given: &Given<'_>) {
    let (vni, vlan) = (given.get("vni"), given.get("vlan"));
    if given.get("type").is(&["Routed"]) {
        // This platform needs no VLAN for transit.
        vlan.value();
        let name = vni.target("vrfs", "vni").and_then(|vrf| vrf["name"].as_str());
        vxlan(it).entry("vrfs", json!({"name": name}), given).copy("vni", &vni);
        given.get("multicastGroupAddress").unimplemented("on a Routed instance");
        return tags(it, name, given);
    }
    let keys = json!({"id": vlan.needs(vlan.value(), "a Bridged instance needs a VLAN")});
    vxlan(it)
        .entry("vlans", keys.clone(), given)
        .copy("vni", &vni)
        .copy("flood_group", &given.get("multicastGroupAddress"));
    let place = process(it, given.bgp(None), None, given).entry("vlans", keys, given);
    let distinguisher = given.get("routeDistinguisher");
    place.set("rd", distinguisher.text().unwrap_or("auto"), &distinguisher).add(
        "redistribute_routes",
        "learned",
        given,
    );
    let targets = given.get("routeTargets");
    targets.needs(targets.items().next(), "this platform derives none, so give at least one");
    for target in targets.items() {
        let action = target.get("action").text().unwrap_or_default().to_lowercase();
        place.at("route_targets").add(&action, target.get("value").text(), &target);
    }
}
