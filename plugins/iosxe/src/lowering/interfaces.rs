//! VLANs and interfaces.

use linecard_sdk::lower::{Form, Given, Interface, Lowering, Place};
use linecard_sdk::{Value, json};

use crate::common::INTERFACE_TYPES;

pub(super) const NO_PAIRS: &str = "two switches share a channel only as one stack, with one configuration";

pub(super) fn lower(it: &Lowering<'_>) {
    for vlan in it.section("vlans").items() {
        it.family("vlan")
            .entry("vlans", json!({"id": vlan.get("id").value()}), &vlan)
            .copy("name", &vlan.get("name"))
            .translate("state", &vlan.get("adminState"), &[("Active", "active"), ("Suspended", "suspend")]);
    }
    for given in it.section("interfaces").items() {
        let Some(interface) = given.as_interface() else { continue };
        let place = entry(it, &interface, &given);
        place.copy("description", &given.get("description"));
        place.translate("shutdown", &given.get("adminState"), &[("Up", false), ("Down", true)]);
        place.copy(if interface.can_switch() { "mtu" } else { "ip_mtu" }, &given.get("mtu"));
        place.copy("encapsulation_dot1q_vlan_id", &given.get("encapsulation.tag"));
        for (list, way) in [(given.get("accessLists.ingress"), "in"), (given.get("accessLists.egress"), "out")] {
            let is_ipv6 = list.names_ipv6_list("accessControlLists") == Some(true);
            place.copy(&format!("{}_{way}", if is_ipv6 { "ipv6.traffic_filter" } else { "ipv4.access_group" }), &list);
        }
        if let Some(given) = given.get("switchport").present().filter(|_| interface.can_switch()) {
            place.set("switchport.enable", true, &given);
            switchport(it, &interface, &given);
        }
        if interface.is_routed() {
            addresses(it, &place, &interface, &given);
        }
        if let Form::Aggregate(number) = interface.form {
            aggregation(it, &interface, number, &given);
        }
    }
    it.section("multichassis").lacking(NO_PAIRS);
}

/// A name as its type and its number. The type may be cut short.
fn split(name: &str) -> [String; 2] {
    let (letters, id) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
    let is_meant = |full: &&str| !letters.is_empty() && full.to_lowercase().starts_with(&letters.to_lowercase());
    [INTERFACE_TYPES.iter().copied().find(is_meant).unwrap_or(letters), id].map(str::to_owned)
}

pub(super) fn type_and_id(interface: &Interface<'_>) -> [String; 2] {
    match interface.form {
        Form::Physical => split(interface.name),
        Form::Loopback(number) => ["Loopback".into(), number.to_string()],
        Form::Aggregate(number) => ["Port-channel".into(), number.to_string()],
        Form::RoutedVlan(number) => ["Vlan".into(), number.to_string()],
        Form::Subinterface(parent, number) => {
            let [kind, id] = type_and_id(&parent.interface());
            [kind, format!("{id}.{number}")]
        }
    }
}

/// Sets the pair of keys for the entry of `interfaces` that a field names.
pub(super) fn refer(place: &Place<'_>, key: &str, field: &Given<'_>) {
    set_pair(place, key, field.interface().as_ref().map(type_and_id), field);
}

/// Sets the pair of keys for a field that has the device's own name for an interface.
pub(super) fn refer_by_name(place: &Place<'_>, key: &str, field: &Given<'_>) {
    set_pair(place, key, field.text().map(split), field);
}

fn set_pair(place: &Place<'_>, key: &str, parts: Option<[String; 2]>, from: &Given<'_>) {
    if let Some([kind, id]) = parts {
        place.set(&format!("{key}_type"), kind, from).set(&format!("{key}_id"), id, from);
    }
}

/// Its family, its list and its keys. A subinterface lies within the entry of its parent.
fn address_of(interface: &Interface<'_>) -> (&'static str, &'static str, Value) {
    let [kind, id] = type_and_id(interface);
    match interface.form {
        Form::Physical => ("interface_ethernet", "ethernets", json!({"type": kind, "id": id})),
        Form::Loopback(id) => ("interface_loopback", "loopbacks", json!({"id": id})),
        Form::Aggregate(id) => ("interface_port_channel", "port_channels", json!({"id": id})),
        Form::RoutedVlan(id) => ("interface_vlan", "vlans", json!({"id": id})),
        Form::Subinterface(parent, _) => address_of(&parent.interface()),
    }
}

pub(super) fn entry<'a>(it: &'a Lowering<'_>, interface: &Interface<'_>, from: &Given<'_>) -> Place<'a> {
    let (family, list, keys) = address_of(interface);
    let place = it.family(family).entry(list, keys, from);
    match interface.form {
        Form::Subinterface(_, number) => place.entry("subinterfaces", json!({"number": number}), from),
        _ => place,
    }
}

fn switchport(it: &Lowering<'_>, interface: &Interface<'_>, given: &Given<'_>) {
    let (_, list, keys) = address_of(interface);
    it.family("interface_switchport")
        .entry(list, keys, given)
        .at("switchport")
        .translate("mode", &given.get("mode"), &[("Access", "access"), ("Trunk", "trunk")])
        .copy("access_vlan", &given.get("accessVlan"))
        .copy("trunk_native_vlan_id", &given.get("nativeVlan"))
        .copy("trunk_allowed_vlans", &given.get("allowedVlans"));
}

fn addresses(it: &Lowering<'_>, place: &Place<'_>, interface: &Interface<'_>, given: &Given<'_>) {
    let (ipv4, vrf) = (given.get("ipv4"), given.get("vrf"));
    // The model keeps a port's subinterfaces among the ports, so they too start as switched.
    let starts_switched = interface.can_switch() || address_of(interface).0 == "interface_ethernet";
    place.set("switchport.enable", starts_switched.then_some(false), given).set("vrf_forwarding", vrf.vrf(), &vrf);
    // A VLAN's address may be only for management, and routing would put the default gateway out of use.
    if interface.can_switch() {
        super::routing::route(it, given);
    }
    let anycast = ipv4.get("anycastGateway");
    if matches!(interface.form, Form::RoutedVlan(_)) && anycast.flag() == Some(true) {
        let mac = anycast.awaits(it.whole()["vtep"].get("anycastGatewayMac"), "a VTEP with an anycastGatewayMac");
        place.set("mac_address", mac.cloned(), &anycast);
    } else {
        anycast.only(false);
    }
    for (position, given) in ipv4.get("addresses").items().enumerate() {
        let Some((address, mask)) = given.prefix().map(|it| (it.address.to_string(), it.mask().to_string())) else {
            continue;
        };
        if position == 0 {
            place.set("ipv4.address", address, &given).set("ipv4.address_mask", mask, &given);
        } else {
            place.entry("ipv4.secondary_addresses", json!({"address": address, "mask": mask}), &given);
        }
    }
    refer(place, "ipv4.unnumbered_interface", &ipv4.get("unnumbered.interface"));
    if !matches!(interface.form, Form::Loopback(_)) {
        relay(place, given);
    }
    for address in given.get("ipv6.addresses").items() {
        place.entry("ipv6.addresses", json!({"prefix": address.value()}), &address);
        vrf.vrf().inspect(|name| super::routing::carry_ipv6(it, Some(name), &address));
    }
}

fn relay(place: &Place<'_>, given: &Given<'_>) {
    let (source, other_vrf) = (given.get("ipv4.dhcpRelay.sourceInterface"), given.relay_vrf());
    for server in given.get("ipv4.dhcpRelay.servers").items() {
        let helper = place.entry("ipv4.helper_addresses", json!({"address": server.value()}), &server);
        if let Some((_, field)) = &other_vrf {
            helper.set("vrf", field.vrf(), field).set("global", field.vrf().is_none().then_some(true), field);
        }
    }
    refer(place, "ipv4.dhcp_relay_source_interface", &source);
    // The request then leaves with another address, and only this option names the client's subnet.
    if let Some(field) = source.present().or(other_vrf.map(|(_, field)| field)) {
        place.set("ipv4.dhcp_relay_information_option_vpn_id", true, &field);
    }
}

/// A port joins a channel only if the two are of one layer and carry the same VLANs.
fn aggregation(it: &Lowering<'_>, interface: &Interface<'_>, number: u64, given: &Given<'_>) {
    if given.get("aggregation.multichassis").is_enabled() {
        given.get("aggregation.multichassis").lacking(NO_PAIRS);
    }
    given.get("aggregation.ethernetSegment").lacking("Cisco's model cannot give a port-channel its LACP system");
    let mode = given.get("aggregation.controlProtocol.mode").text().unwrap_or("Active").to_lowercase();
    for (port, member) in given.members() {
        entry(it, &port, &member)
            .set("port_channel_id", number, &member)
            .set("port_channel_mode", mode.as_str(), &member)
            .set("switchport.enable", interface.is_routed().then_some(false), &member);
        given.get("switchport").present().inspect(|given| switchport(it, &port, given));
    }
}
