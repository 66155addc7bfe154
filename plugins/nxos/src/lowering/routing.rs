//! VRFs, routes, routing protocols and EVPN.

use linecard_sdk::lower::{Given, Lowering, Place, as_number};
use linecard_sdk::{Value, json};

use super::interfaces::{entry, named, routed_vlan};
use super::policy::{keeping_next_hops, passing_all};
use super::{UNCONFIRMED, enable};

const OVERLAY: &[&str] = &["nv_overlay", "evpn", "vn_segment_vlan_based"];

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("vrfs").items().for_each(|given| vrf(it, &given));
    it.section("staticRoutes").items().for_each(|given| static_route(it, &given));
    it.section("bgp").items().for_each(|given| bgp(it, &given));
    it.section("bgpPeers").items().for_each(|given| peer(it, &given));
    it.section("ospf").items().for_each(|given| ospf(it, &given));
    it.section("isis").items().for_each(|given| isis(it, &given));
    it.section("pim").present().inspect(|given| pim(it, given));
    it.section("vtep").present().inspect(|given| vtep(it, given));
    it.section("evpnInstances").items().for_each(|given| evpn(it, &given));
}

fn family_keys(name: &str) -> Value {
    let names = [("ipv4", "ipv4-unicast"), ("ipv6", "ipv6-unicast")];
    let known = names.into_iter().find(|(start, _)| name.to_lowercase().starts_with(start));
    json!({"address_family": known.map_or("l2vpn-evpn", |(_, name)| name)})
}

fn vrf(it: &Lowering<'_>, given: &Given<'_>) {
    let place = it.family("vrf").entry("vrfs", json!({"name": given.get("name").value()}), given);
    let vni = given.get("vni");
    place.copy("description", &given.get("description")).copy("vni", &vni);
    vni.present().inspect(|vni| enable(it, OVERLAY, vni));
    tags(it, &place, given);
}

/// A VRF's distinguisher and targets, which its Routed instance may give as well.
fn tags(it: &Lowering<'_>, place: &Place<'_>, given: &Given<'_>) {
    let distinguisher = given.get("routeDistinguisher");
    place.copy("route_distinguisher", &distinguisher);
    distinguisher.present().inspect(|distinguisher| enable(it, &["bgp"], distinguisher));
    for target in given.get("routeTargets").items() {
        enable(it, &["bgp"], &target);
        for (name, family) in target.target_families() {
            let suffix = if name.ends_with("EVPN") { "_evpn" } else { "" };
            enable(it, if suffix.is_empty() { &[] } else { &["evpn"] }, &family);
            let place = place.entry("address_families", family_keys(name), &family);
            for way in target.directions() {
                place.add(&format!("route_target_{way}s{suffix}"), target.get("value").text(), &target);
            }
        }
    }
}

fn static_route(it: &Lowering<'_>, given: &Given<'_>) {
    let Some(prefix) = given.get("prefix").prefix() else { return };
    let (family, vrf) = (if prefix.address.is_ipv4() { "ip_route" } else { "ipv6_route" }, given.get("vrf").text());
    let route =
        it.family(family).entry(&format!("{family}s"), json!({"vrf": vrf, "prefix": prefix.to_string()}), given);
    for hop in given.get("nextHops").items() {
        let keys = json!({"address": hop.get("address").value(), "vrf": vrf});
        route.entry("next_hops", keys, &hop).copy("preference", &hop.get("distance"));
    }
}

fn domain<'a>(it: &'a Lowering<'_>, given: &Given<'_>, number: Option<&Value>, from: &Given<'_>) -> Place<'a> {
    let process = it.family("bgp");
    enable(it, &["bgp"], given);
    process.set("asn", number.map(as_number), from);
    given.get("vrf").vrf().map_or_else(|| process.clone(), |vrf| process.entry("vrfs", json!({"vrf": vrf}), given))
}

fn bgp(it: &Lowering<'_>, given: &Given<'_>) {
    let number = given.get("asNumber");
    let domain = domain(it, given, number.value(), &number);
    domain.copy("router_id", &given.get("routerId"));
    for (name, family) in given.address_families() {
        if name == "l2vpnEvpn" {
            enable(it, &["evpn"], &family);
            if given.get("vrf").vrf().is_some() {
                domain.entry("address_families", family_keys("ipv4"), &family).set(
                    "advertise_l2vpn_evpn",
                    true,
                    &family,
                );
                continue;
            }
        }
        let place = domain.entry("address_families", family_keys(name), &family);
        for (key, (paths, field)) in
            ["maximum_paths", "maximum_paths_ibgp"].iter().zip(family.get("multipath").maximum_paths())
        {
            place.set(key, paths, &field);
        }
        let relaxed = family.get("multipath.ebgp.allowMultipleAs");
        if relaxed.flag() == Some(true) {
            relaxed.unimplemented(UNCONFIRMED);
        }
        place.copy("retain_route_target_all", &family.get("routeTargetPolicy.retainAll"));
        for network in family.get("networks").items() {
            place.entry("networks", json!({"prefix": network.value()}), &network);
        }
        for (field, protocol) in [("redistributeConnected", "direct"), ("redistributeStatic", "static")] {
            let given = family.get(field);
            if given.is_enabled() {
                let policy = given.get("policy").text().unwrap_or_else(|| passing_all(it, &given));
                place.entry("redistributions", json!({"protocol": protocol}), &given).set("route_map", policy, &given);
            }
        }
    }
}

fn peer(it: &Lowering<'_>, given: &Given<'_>) {
    let (vrf, source) = (given.get("vrf"), given.get("localAddress.interface"));
    let domain = domain(it, given, vrf.bgp(vrf.value()).map(|bgp| &bgp["asNumber"]), given);
    let neighbor = domain.entry("neighbors", json!({"ip": given.get("address").value()}), given);
    neighbor
        .map("remote_as", &given.get("asNumber"), as_number)
        .copy("description", &given.get("description"))
        .copy("password", &given.get("password"))
        .copy("ebgp_multihop_ttl", &given.get("ebgpMultihop"))
        .set("update_source_interface", named(&source), &source);
    for (name, _, family) in given.peer_families().into_iter().filter(|(_, is_enabled, _)| *is_enabled) {
        enable(it, if name == "l2vpnEvpn" { &["evpn"] } else { &[] }, &family);
        let (communities, own_as) = (family.get("sendCommunity"), family.get("allowOwnAs"));
        let (export, unchanged) = (family.get("exportPolicy"), family.get("nextHopUnchanged"));
        neighbor
            .entry("address_families", family_keys(name), &family)
            .copy("route_reflector_client", &family.get("routeReflectorClient"))
            .map("send_community_standard", &communities, |it| it != "Extended")
            .map("send_community_extended", &communities, |it| it != "Standard")
            .map("allowas_in", &own_as, |_| true)
            .copy("allowas_in_count", &own_as)
            .copy("route_map_in", &family.get("importPolicy"))
            .copy("route_map_out", &export)
            .set(
                "route_map_out",
                (unchanged.flag() == Some(true)).then(|| keeping_next_hops(it, &unchanged)),
                &unchanged,
            );
    }
}

fn ospf(it: &Lowering<'_>, given: &Given<'_>) {
    let name = given.get("instance");
    enable(it, &["ospf"], given);
    it.family("ospf")
        .entry("ospf_processes", json!({"name": name.value()}), given)
        .copy("router_id", &given.get("routerId"))
        .map(
            "log_adjacency_changes",
            &given.get("logAdjacencyChanges"),
            |it| if it == true { "brief" } else { "none" },
        );
    for member in given.get("interfaces").items() {
        let Some(interface) = member.get("name").interface() else { continue };
        let place = entry(it, &interface, &member);
        // Protocols are kept under the interface's VRF, and this process runs in the default one.
        member.needs(interface.entry.get("vrf").is_none().then_some(()), "the interface is in a VRF");
        place
            .at("ospf")
            .copy("process", &name)
            .copy("area", &member.get("area"))
            .copy("passive_interface", &member.get("passive"));
    }
}

fn isis(it: &Lowering<'_>, given: &Given<'_>) {
    let (name, overload, families) = (given.get("instance"), given.get("overloadBit"), given.get("addressFamilies"));
    enable(it, &["isis"], given);
    let place = it.family("isis").entry("isis_instances", json!({"name": name.value()}), given);
    let levels = [("Level1", "level-1"), ("Level2", "level-2"), ("Level1-2", "level-1-2")];
    place.copy("net", &given.get("networkEntityTitle")).translate("is_type", &given.get("type"), &levels).translate(
        "set_overload_bit",
        &overload,
        &[("Always", "always"), ("Never", "off"), ("OnStartup", "on-startup")],
    );
    for family in families.items() {
        place.entry("address_families", family_keys(family.text().unwrap_or_default()), &family);
    }
    for member in given.get("interfaces").items() {
        let Some(interface) = member.get("name").interface() else { continue };
        let (place, bfd) = (entry(it, &interface, &member).at("isis"), member.get("bfd.enabled"));
        place.copy("instance_name", &name).copy("bfd", &bfd);
        enable(it, if bfd.flag() == Some(true) { &["bfd"] } else { &[] }, &bfd);
        families
            .items()
            .for_each(|it| _ = place.set(if it.is(&["IPv4Unicast"]) { "ipv4" } else { "ipv6" }, true, &member));
    }
}

fn pim(it: &Lowering<'_>, given: &Given<'_>) {
    enable(it, &["pim"], given);
    for point in given.get("rendezvousPoints").items() {
        let address = point.get("address").value();
        let place = it.family("pim").entry("rps", json!({"address": address}), &point);
        for group in point.get("multicastGroups").items() {
            place.entry("group_lists", json!({"group_list": group.value()}), &group);
        }
        for router in point.get("anycastAddresses").items() {
            it.family("pim").entry("anycast_rps", json!({"address": address, "set_address": router.value()}), &router);
        }
    }
    for member in given.get("interfaces").items() {
        member.get("mode").only("Sparse");
        member
            .get("name")
            .interface()
            .inspect(|interface| _ = entry(it, interface, &member).set("pim.sparse_mode", true, &member));
    }
}

fn vtep(it: &Lowering<'_>, given: &Given<'_>) {
    let (source, mac) = (given.get("sourceInterface"), given.get("anycastGatewayMac"));
    enable(it, OVERLAY, given);
    it.family("interface_nve")
        .set("source_interface", named(&source), &source)
        .set("host_reachability_protocol", "bgp", given)
        .set("shutdown", false, given);
    mac.present().inspect(|mac| enable(it, &["fabric_forwarding"], mac));
    it.family("fabric_forwarding").copy("anycast_gateway_mac", &mac);
    if let Some(shared) = given.get("anycastSourceInterface").present() {
        it.family("interface_nve").set("anycast_source_interface", named(&shared), &shared);
        // Either switch may get what was meant for the other, and must be able to route it.
        it.family("vpc").set("domain_id", shared.domain_id().cloned(), &shared).set("peer_gateway", true, &shared).set(
            "ip_arp_synchronize",
            true,
            &shared,
        );
    }
}

fn evpn(it: &Lowering<'_>, given: &Given<'_>) {
    let (vni, vlan, group) = (given.get("vni"), given.get("vlan"), given.get("multicastGroupAddress"));
    enable(it, OVERLAY, given);
    enable(it, &["bgp"], given);
    it.family("interface_nve").set("host_reachability_protocol", "bgp", given);
    let member = it.family("interface_nve").entry("vnis", json!({"vni": vni.value()}), given);
    member.copy("mcast_group", &group);
    if let Some(id) = vlan.number() {
        it.family("vlan").entry("vlans", json!({"id": id}), &vlan).copy("vn_segment", &vni);
    }
    if given.get("type").is(&["Routed"]) {
        let name = vni.target("vrfs", "vni").map(|vrf| vrf["name"].clone());
        let vrf = it.family("vrf").entry("vrfs", json!({"name": name}), given);
        member.set("associate_vrf", true, given);
        tags(it, &vrf, given);
        match vlan.number() {
            Some(id) => _ = routed_vlan(it, id, &vlan).set("vrf", name, &vlan).set("ip.forward", true, &vlan),
            None => _ = vrf.set("l3vni", true, given),
        }
        return;
    }
    vlan.needs(vlan.value(), "a Bridged instance needs a VLAN");
    member.set("ingress_replication_protocol", group.peek().is_none().then_some("bgp"), given);
    let (distinguisher, targets) = (given.get("routeDistinguisher"), given.get("routeTargets"));
    let place = it.family("evpn").entry("vnis", json!({"vni": vni.value()}), given);
    place.set("rd", distinguisher.text().unwrap_or("auto"), &distinguisher);
    place.set("route_target_both_auto", targets.items().next().is_none().then_some(true), given);
    for target in targets.items() {
        target
            .directions()
            .for_each(|way| _ = place.add(&format!("route_target_{way}s"), target.get("value").text(), &target));
    }
}
