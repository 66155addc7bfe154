//! VRFs, routes, BGP and EVPN.

use linecard_sdk::lower::{Given, Lowering, Place, as_number};
use linecard_sdk::{Value, json};

use super::UNMODELLED;
use super::interfaces::{address_of, name_of};
use super::policy::passing_all;

const VRF_PREFIX: &str = "Vrf";
const TUNNEL: &str = "vtep";

pub(super) fn lower(it: &Lowering<'_>) {
    it.section("vrfs").items().for_each(|given| vrf(it, &given));
    it.section("staticRoutes").items().for_each(|given| static_route(it, &given));
    it.section("bgp").items().for_each(|given| bgp(it, &given));
    it.section("bgpPeers").items().for_each(|given| peer(it, &given));
    it.section("evpnInstances").items().for_each(|given| evpn(it, &given));
    if let Some(vtep) = it.section("vtep").present() {
        let (own, shared) = (vtep.get("sourceInterface"), vtep.get("anycastSourceInterface"));
        // A tunnel has one address. In a pair that is the shared one, and the switch's own is left to BGP.
        let source =
            if shared.peek().is_some() && shared.domain_id().and(own.interface()).is_some() { shared } else { own };
        tunnel(it, &vtep).set("src_ip", address_of(&source), &source).set("evpn_nvo", "nvo", &vtep);
        it.family("anycast_gateway").copy("gateway_mac", &vtep.get("anycastGatewayMac"));
    }
}

/// The models take only names that begin so.
pub(super) fn vrf_name(name: &str) -> String {
    format!("{VRF_PREFIX}{}", name.strip_prefix(VRF_PREFIX).unwrap_or(name))
}

fn vrf(it: &Lowering<'_>, given: &Given<'_>) {
    let keys = json!({"name": given.get("name").text().map(vrf_name)});
    it.family("vrf").entry("vrfs", keys, given).copy("vni", &given.get("vni"));
    given.get("description").lacking(UNMODELLED);
    derived_tags(given);
}

fn derived_tags(given: &Given<'_>) {
    let why = "the switch derives it, and CONFIG_DB has no model for another";
    given.get("routeDistinguisher").lacking(why);
    given.get("routeTargets").items().for_each(|target| target.lacking(why));
}

fn vrf_key(given: &Given<'_>) -> String {
    given.get("vrf").vrf().map_or_else(|| "default".to_owned(), vrf_name)
}

fn tunnel<'a>(it: &'a Lowering<'_>, from: &Given<'_>) -> Place<'a> {
    it.family("vxlan").entry("tunnels", json!({"name": TUNNEL}), from)
}

fn static_route(it: &Lowering<'_>, given: &Given<'_>) {
    let keys = json!({"vrf": vrf_key(given), "prefix": given.get("prefix").value()});
    let (place, hops) = (it.family("static_route").entry("routes", keys, given), given.get("nextHops"));
    place.set("nexthop", hops.items().map(|hop| hop.get("address").text()).collect::<Value>(), &hops);
    if hops.items().any(|hop| hop.get("distance").peek().is_some()) {
        place.set(
            "distance",
            hops.items().map(|hop| hop.get("distance").number().unwrap_or(1)).collect::<Value>(),
            &hops,
        );
    }
}

fn family_keys(name: &str) -> Value {
    json!({"afi_safi": match name {
        "ipv4Unicast" => "ipv4_unicast",
        "ipv6Unicast" => "ipv6_unicast",
        _ => "l2vpn_evpn",
    }})
}

fn instance<'a>(it: &'a Lowering<'_>, vrf: &str, number: Option<&Value>, from: &Given<'_>) -> Place<'a> {
    let place = it.family("bgp").entry("instances", json!({"vrf": vrf}), from);
    place.set("local_asn", number.map(as_number), from);
    place
}

fn bgp(it: &Lowering<'_>, given: &Given<'_>) {
    let number = given.get("asNumber");
    let instance = instance(it, &vrf_key(given), number.value(), &number);
    instance.copy("router_id", &given.get("routerId"));
    for (name, family) in given.address_families() {
        let place = instance.entry("address_families", family_keys(name), &family);
        if name == "l2vpnEvpn" {
            // FRR keeps every EVPN route.
            family.get("routeTargetPolicy.retainAll").only(true);
            family.get("multipath").lacking("the switch has no such setting for EVPN routes");
            family.needs(given.get("vrf").vrf().is_none().then_some(()), "the switch cannot announce a VRF's routes");
            continue;
        }
        for (key, (paths, field)) in
            ["max_ebgp_paths", "max_ibgp_paths"].iter().zip(family.get("multipath").maximum_paths())
        {
            place.set(key, paths, &field);
        }
        instance.copy("load_balance_mp_relax", &family.get("multipath.ebgp.allowMultipleAs"));
        for network in family.get("networks").items() {
            place.entry("networks", json!({"prefix": network.value()}), &network);
        }
        for (field, source) in [("redistributeConnected", "connected"), ("redistributeStatic", "static")] {
            let given = family.get(field);
            if given.is_enabled() {
                let keys = json!({"source": source, "address_family": name.trim_end_matches("Unicast")});
                instance.entry("redistribute", keys, &given).copy("route_map", &given.get("policy"));
            }
        }
    }
}

fn peer(it: &Lowering<'_>, given: &Given<'_>) {
    let (vrf, number, hops) = (given.get("vrf"), given.get("asNumber"), given.get("ebgpMultihop"));
    let (own, source) = (vrf.bgp(vrf.value()).map(|bgp| &bgp["asNumber"]), given.get("localAddress.interface"));
    let keys = json!({"neighbor": given.get("address").value()});
    let neighbor = instance(it, &vrf_key(given), own, given).entry("neighbors", keys, given);
    neighbor
        .map("asn", &number, as_number)
        .copy("description", &given.get("description"))
        .copy("auth_password", &given.get("password"))
        .map("ebgp_multihop", &hops, |_| true)
        .copy("ebgp_multihop_ttl", &hops)
        .set("local_addr", source.interface().as_ref().map(name_of), &source);
    let is_external = own.map(as_number) != number.value().map(as_number);
    for (name, is_enabled, family) in given.peer_families() {
        let communities = [("Standard", "standard"), ("Extended", "extended"), ("Both", "both")];
        let (place, own_as) =
            (neighbor.entry("address_families", family_keys(name), &family), family.get("allowOwnAs"));
        place
            .set("admin_status", if is_enabled { "up" } else { "down" }, &family)
            .copy("rrclient", &family.get("routeReflectorClient"))
            .translate("send_community", &family.get("sendCommunity"), &communities)
            .copy("unchanged_nexthop", &family.get("nextHopUnchanged"))
            .map("allow_as_in", &own_as, |_| true)
            .copy("allow_as_count", &own_as);
        for (key, policy) in
            [("route_map_in", family.get("importPolicy")), ("route_map_out", family.get("exportPolicy"))]
        {
            // FRR exchanges nothing with an external peer that has no policy.
            let name = policy.text().or_else(|| (is_external && is_enabled).then(|| passing_all(it, &family)));
            place.set(key, name, &policy);
        }
    }
}

fn evpn(it: &Lowering<'_>, given: &Given<'_>) {
    derived_tags(given);
    given.get("multicastGroupAddress").lacking(UNMODELLED);
    given.awaits(it.whole().get("vtep"), "a VTEP, under which this platform keeps it");
    let (vlan, vni) = (given.get("vlan"), given.get("vni"));
    let id = vlan.needs(vlan.value(), "must be given, as this platform maps every VNI to a VLAN");
    tunnel(it, given).entry("mappings", json!({"vlan": id}), given).copy("vni", &vni);
    if given.get("type").is(&["Routed"]) {
        let name = vni.target("vrfs", "vni").and_then(|vrf| vrf["name"].as_str()).map(vrf_name);
        it.family("interface_vlan").entry("vlans", json!({"id": id}), &vlan).set("vrf_name", name, &vlan);
    }
    let own = given.bgp(Some(&"default".into())).map(|bgp| &bgp["asNumber"]);
    let family = instance(it, "default", own, given).entry("address_families", family_keys("l2vpnEvpn"), given);
    family.set("advertise_all_vni", true, given);
}
