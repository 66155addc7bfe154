//! VLANs, interfaces and MLAG.

use linecard_sdk::lower::{Form, Given, Interface, Lowering, Place};
use linecard_sdk::{Value, json};

use super::UNMODELLED;
use super::policy::table;
use super::routing::vrf_name;

const STATES: &[(&str, &str)] = &[("Up", "up"), ("Down", "down")];

pub(super) fn lower(it: &Lowering<'_>) {
    for given in it.section("vlans").items() {
        vlan(it, given.get("id").number(), &given).copy("alias", &given.get("name"));
        given.get("adminState").only("Active");
    }
    for given in it.section("interfaces").items() {
        let Some(interface) = given.as_interface() else { continue };
        let place = entry(it, &interface, &given);
        // A VLAN and its interface are one device in the kernel.
        let link = if let Form::RoutedVlan(id) = interface.form { vlan(it, Some(id), &given) } else { place.clone() };
        link.translate("admin_status", &given.get("adminState"), STATES);
        for name in ["description", "mtu"] {
            match interface.form {
                Form::Loopback(_) => given.get(name).lacking("CONFIG_DB has none for a loopback"),
                Form::Subinterface(..) => given.get(name).lacking("CONFIG_DB has none for a subinterface"),
                _ => _ = link.copy(name, &given.get(name)),
            }
        }
        place.copy("vlan", &given.get("encapsulation.tag"));
        addresses(it, &place, &interface, &given);
        if interface.can_switch() {
            given.get("switchport").present().inspect(|given| switchport(&place, given));
            filters(it, &interface, &given);
        } else {
            given.get("accessLists").lacking("the models bind a list only to a port or a port-channel");
        }
        if let Form::Aggregate(number) = interface.form {
            aggregation(it, &interface, number, &given);
            ethernet_segment(&place, number, &given.get("aggregation.ethernetSegment"));
        }
    }
    it.section("multichassis").present().inspect(|pair| mlag(it, pair));
}

pub(super) fn name_of(interface: &Interface<'_>) -> String {
    match interface.form {
        Form::Physical => interface.name.to_owned(),
        Form::Loopback(number) => format!("Loopback{number}"),
        Form::Aggregate(number) => format!("PortChannel{number}"),
        Form::RoutedVlan(number) => format!("Vlan{number}"),
        // Only the short form fits the kernel's 15 characters, and lets the tag differ from the number.
        Form::Subinterface(parent, number) => {
            let parent = name_of(&parent.interface()).replace("Ethernet", "Eth").replace("PortChannel", "Po");
            format!("{parent}.{number}")
        }
    }
}

/// The primary address of the interface that a field names.
pub(super) fn address_of<'a>(field: &Given<'a>) -> Option<&'a str> {
    field.needs(field.interface()?.address(), "the interface that it names needs an IPv4 address")
}

fn vlan<'a>(it: &'a Lowering<'_>, id: Option<u64>, from: &Given<'_>) -> Place<'a> {
    it.family("vlan").entry("vlans", json!({"id": id}), from)
}

fn entry<'a>(it: &'a Lowering<'_>, interface: &Interface<'_>, from: &Given<'_>) -> Place<'a> {
    let name = json!({"name": name_of(interface)});
    match interface.form {
        Form::Physical => it.family("interface_ethernet").entry("ethernets", name, from),
        Form::Loopback(_) => it.family("interface_loopback").entry("loopbacks", name, from),
        Form::Aggregate(_) => it.family("interface_port_channel").entry("port_channels", name, from),
        Form::RoutedVlan(id) => it.family("interface_vlan").entry("vlans", json!({"id": id}), from),
        Form::Subinterface(..) => it.family("interface_subinterface").entry("subinterfaces", name, from),
    }
}

fn switchport(place: &Place<'_>, given: &Given<'_>) {
    if given.get("mode").is(&["Access"]) {
        let access = given.get("accessVlan");
        place.set(
            "untagged_vlan",
            access.needs(access.number(), "must be given, as there is no default VLAN"),
            &access,
        );
        return;
    }
    let (native, allowed) = (given.get("nativeVlan"), given.get("allowedVlans"));
    let listed =
        allowed.needs(allowed.value().and_then(Value::as_array), "must be given, as no trunk carries all VLANs");
    let tagged = listed.into_iter().flatten().filter(|id| Some(*id) != native.value());
    place.copy("untagged_vlan", &native).set("tagged_vlans", tagged.cloned().collect::<Value>(), &allowed);
}

fn filters(it: &Lowering<'_>, interface: &Interface<'_>, given: &Given<'_>) {
    for stage in ["ingress", "egress"] {
        let list = given.get("accessLists").get(stage);
        if let Some(is_ipv6) = list.names_ipv6_list("accessControlLists") {
            let table = table(it, &list, is_ipv6);
            table.set("stage", stage, &list).entry("ports", json!({"port": name_of(interface)}), &list);
        }
    }
}

fn addresses(it: &Lowering<'_>, place: &Place<'_>, interface: &Interface<'_>, given: &Given<'_>) {
    let (vrf, anycast) = (given.get("vrf"), given.get("ipv4.anycastGateway"));
    place.set("vrf_name", vrf.vrf().map(vrf_name), &vrf);
    for address in given.get("ipv4.addresses").items().chain(given.get("ipv6.addresses").items()) {
        place.add("addresses", address.text(), &address);
    }
    given.get("ipv4.unnumbered").lacking(UNMODELLED);
    let Form::RoutedVlan(id) = interface.form else {
        given.get("ipv4.dhcpRelay").lacking("the switch relays only for a VLAN");
        return anycast.only(false);
    };
    if anycast.flag() == Some(true) {
        place.set("static_anycast_gateway", true, &anycast);
    }
    vlan(it, Some(id), given).copy("dhcp_servers", &given.get("ipv4.dhcpRelay.servers"));
    let other_vrf = given.relay_vrf().map(|(_, field)| field);
    for field in other_vrf.into_iter().chain([given.get("ipv4.dhcpRelay.sourceInterface")]) {
        field.unimplemented("only the newer relay agent has it, which is off by default");
    }
}

fn aggregation(it: &Lowering<'_>, interface: &Interface<'_>, number: u64, given: &Given<'_>) {
    let state = given.get("adminState");
    state.needs(state.peek(), "must be given, as the models demand a state for a port-channel");
    given.get("aggregation.controlProtocol.mode").only("Active");
    for (port, member) in given.members() {
        entry(it, &port, &member).set("port_channel", name_of(interface), &member);
    }
    let pair = given.get("aggregation.multichassis");
    if pair.is_enabled() {
        // Two halves pair up by their names.
        pair.get("id").only(number);
        let domain = it.family("mlag").entry("domains", json!({"id": pair.domain_id()}), &pair);
        domain.entry("members", json!({"name": name_of(interface)}), &pair);
    }
}

/// The switch makes the segment's identifier from the system's address and the port-channel's number.
fn ethernet_segment(place: &Place<'_>, number: u64, given: &Given<'_>) {
    if given.peek().is_some() {
        given.get("id").only(number);
        place.copy("system_mac", &given.get("systemMac"));
        place.at("ethernet_segment").set("type", "TYPE_3_MAC_BASED", given).set("esi", "AUTO", given);
    }
}

fn mlag(it: &Lowering<'_>, pair: &Given<'_>) {
    let [link, local] = ["peerLink", "localInterface"].map(|name| pair.get(name));
    it.family("mlag")
        .entry("domains", json!({"id": pair.get("domainId").value()}), pair)
        .copy("peer_ip", &pair.get("peerAddress"))
        .set("source_ip", address_of(&local), &local)
        .set("peer_link", link.interface().as_ref().map(name_of), &link);
}
