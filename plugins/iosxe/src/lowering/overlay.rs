//! The VTEP and what it carries.

use linecard_sdk::lower::{Form, Given, Interface, Lowering, Place};
use linecard_sdk::{Value, json};

use super::interfaces::NO_PAIRS;
use crate::families::LEAST_VNI;

pub(super) fn lower(it: &Lowering<'_>) {
    if let Some(vtep) = it.section("vtep").present() {
        let source = vtep.get("sourceInterface");
        let number = loopback(source.interface(), &source);
        endpoint(it, &vtep).set("source_interface_type", "Loopback", &source).set(
            "source_interface_id",
            number,
            &source,
        );
        vtep.get("anycastSourceInterface").lacking(NO_PAIRS);
        // Each anycast gateway is given it, as the platform has no setting for all of them.
        vtep.get("anycastGatewayMac").value();
    }
    for vrf in it.section("vrfs").items() {
        vrf.get("vni").present().inspect(|vni| carry_vrf(it, vrf.get("name").value(), vni));
    }
    for given in it.section("evpnInstances").items() {
        let vlan = given.get("vlan");
        let id = vlan.needs(vlan.number(), "must be given, as this platform maps every VNI to a VLAN");
        if given.get("type").is(&["Routed"]) { routed(it, id, &given) } else { bridged(it, id, &given) }
    }
}

fn loopback(interface: Option<Interface<'_>>, from: &Given<'_>) -> Option<u64> {
    match interface?.form {
        Form::Loopback(number) => Some(number),
        _ => from.needs(None, "a VTEP's source must be of the type Loopback"),
    }
}

fn endpoint<'a>(it: &'a Lowering<'_>, from: &Given<'_>) -> Place<'a> {
    let place = it.family("interface_nve").entry("nves", json!({"id": 1}), from);
    place.set("host_reachability_protocol_bgp", true, from);
    place
}

fn member<'a>(it: &'a Lowering<'_>, list: &str, vni: &Given<'_>) -> Place<'a> {
    let number = vni.value().and_then(Value::as_i64).filter(|number| *number >= LEAST_VNI);
    endpoint(it, vni).entry(list, json!({"vni_from": vni.needs(number, format!("must be {LEAST_VNI} or more"))}), vni)
}

fn carry_vrf(it: &Lowering<'_>, name: Option<&Value>, vni: &Given<'_>) {
    member(it, "vni_vrfs", vni).set("vrf", name.cloned(), vni);
}

/// The VRF's traffic crosses a VLAN of its own, whose interface has no ports and borrows the VTEP's address.
fn routed(it: &Lowering<'_>, vlan: Option<u64>, given: &Given<'_>) {
    let vni = given.get("vni");
    let name = vni.target("vrfs", "vni").map(|vrf| &vrf["name"]);
    carry_vrf(it, name, &vni);
    super::routing::tags(it, name.and_then(Value::as_str), given);
    given.get("multicastGroupAddress").unimplemented("on a Routed instance");
    let vtep = given.awaits(it.whole().get("vtep"), "a VTEP, whose address its VLAN borrows");
    let source = vtep.and_then(|vtep| it.find("interfaces", "name", &vtep["sourceInterface"])).and_then(Interface::of);
    it.family("vlan").entry("vlans", json!({"id": vlan}), given).copy("vni", &vni);
    it.family("interface_vlan")
        .entry("vlans", json!({"id": vlan}), given)
        .set("vrf_forwarding", name.cloned(), given)
        .set("autostate", false, given)
        .set("ipv4.unnumbered_interface_type", "Loopback", given)
        .set("ipv4.unnumbered_interface_id", loopback(given.awaits(source, "the VTEP's source"), given), given);
}

/// An instance has the number of its VLAN.
fn bridged(it: &Lowering<'_>, vlan: Option<u64>, given: &Given<'_>) {
    let (vni, group) = (given.get("vni"), given.get("multicastGroupAddress"));
    member(it, "vnis", &vni).copy("ipv4_multicast_group", &group).set(
        "ingress_replication",
        group.peek().is_none().then_some(true),
        given,
    );
    it.family("vlan")
        .entry("vlans", json!({"id": vlan}), given)
        .set("evpn_instance", vlan, given)
        .copy("evpn_instance_vni", &vni);
    let instance = it.family("evpn").entry("instances", json!({"number": vlan}), given).at("vlan_based");
    instance
        .set("encapsulation", "vxlan", given)
        .set("replication_type", if group.peek().is_some() { "static" } else { "ingress" }, given)
        .copy("rd", &given.get("routeDistinguisher"));
    for target in given.get("routeTargets").items() {
        instance.set("auto_route_target", false, &target);
        for way in target.directions() {
            instance.add(&format!("route_target_{way}s"), target.get("value").text(), &target);
        }
    }
}
