//! VLANs, interfaces and vPC.

use linecard_sdk::json;
use linecard_sdk::lower::{Form, Given, Interface, Lowering, Place};

use super::{UNCONFIRMED, UNMODELLED, enable};

const LOOPBACK_MTU: u64 = 1500;
const MANAGEMENT_PORT: &str = "mgmt0";
/// How the switch spells the VRF of a DHCP server that is in its interface's.
const SAME_VRF: &str = "!unspecified";

pub(super) fn lower(it: &Lowering<'_>) {
    for vlan in it.section("vlans").items() {
        it.family("vlan")
            .entry("vlans", json!({"id": vlan.get("id").value()}), &vlan)
            .copy("name", &vlan.get("name"))
            .translate("state_active", &vlan.get("adminState"), &[("Active", true), ("Suspended", false)]);
    }
    for given in it.section("interfaces").items() {
        let Some(interface) = given.as_interface() else { continue };
        let place = entry(it, &interface, &given);
        place.copy("description", &given.get("description"));
        place.translate("shutdown", &given.get("adminState"), &[("Up", false), ("Down", true)]);
        match interface.form {
            Form::Loopback(_) => given.get("mtu").only(LOOPBACK_MTU),
            _ => _ = place.copy("mtu", &given.get("mtu")),
        }
        if is_management(&interface) {
            management(&place, &given);
            continue;
        }
        filters(&place, &given);
        if let Form::Subinterface(parent, _) = interface.form {
            subinterface(&place, &parent.interface(), &given);
        } else {
            given.get("ipv4.dhcpRelay").present().inspect(|_| relay(it, &place, &given));
        }
        if interface.can_switch() {
            switchport(&place, &given.get("switchport"));
        }
        if interface.is_routed() {
            addresses(it, &place, &interface, &given);
        }
        if let Form::Aggregate(number) = interface.form {
            aggregation(it, number, &given);
        }
    }
    it.section("multichassis").present().inspect(|pair| vpc(it, pair));
}

fn is_management(interface: &Interface<'_>) -> bool {
    interface.form == Form::Physical && interface.name.eq_ignore_ascii_case(MANAGEMENT_PORT)
}

/// It is always routed, in a VRF of its own.
fn management(place: &Place<'_>, given: &Given<'_>) {
    given.get("switchport").lacking("the management port cannot switch");
    given.get("vrf").only("management");
    given.get("ipv4.anycastGateway").only(false);
    own_addresses(place, given);
}

fn subinterface(place: &Place<'_>, parent: &Interface<'_>, given: &Given<'_>) {
    if is_management(parent) {
        given.get("parentInterface").refuse("the management port has no subinterfaces");
    }
    place.map("encapsulation", &given.get("encapsulation.tag"), |tag| format!("vlan-{tag}"));
    given.get("ipv4.dhcpRelay").unimplemented("on a subinterface");
}

fn filters(place: &Place<'_>, given: &Given<'_>) {
    for (field, way) in [("accessLists.ingress", "in"), ("accessLists.egress", "out")] {
        let list = given.get(field);
        let is_ipv6 = list.names_ipv6_list("accessControlLists") == Some(true);
        place.copy(&format!("{}_{way}", if is_ipv6 { "ipv6.traffic_filter" } else { "ip.access_group" }), &list);
    }
}

fn relay(it: &Lowering<'_>, place: &Place<'_>, given: &Given<'_>) {
    let (relay, agent, other_vrf) =
        (given.get("ipv4.dhcpRelay"), it.family("dhcp").at("ip_dhcp_relay"), given.relay_vrf());
    enable(it, &["dhcp"], &relay);
    agent.set("enabled", true, &relay);
    // The request then leaves with an address of the servers' VRF, and only these options name the client's subnet.
    if let Some((_, field)) = &other_vrf {
        agent.set("information_option", true, field).set("information_option_vpn", true, field);
    }
    let vrf = other_vrf.map_or(SAME_VRF, |(name, _)| name);
    for server in relay.get("servers").items() {
        place.entry("ip.dhcp_relay_addresses", json!({"vrf": vrf, "address": server.value()}), &server);
    }
    relay.get("sourceInterface").unimplemented(UNCONFIRMED);
}

/// From `Ethernet1/1` or `eth1/1`. Anything else stays as it is, for the family to refuse.
fn port_id(name: &str) -> &str {
    let (letters, id) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    if "ethernet".starts_with(&letters.to_lowercase()) { id } else { name }
}

/// The device's name for the interface that a field names.
pub(super) fn named(field: &Given<'_>) -> Option<String> {
    field.interface().as_ref().map(name_of)
}

fn name_of(interface: &Interface<'_>) -> String {
    match interface.form {
        Form::Physical if is_management(interface) => MANAGEMENT_PORT.to_owned(),
        Form::Physical => format!("eth{}", port_id(interface.name)),
        Form::Loopback(number) => format!("lo{number}"),
        Form::Aggregate(number) => format!("po{number}"),
        Form::RoutedVlan(number) => format!("vlan{number}"),
        Form::Subinterface(parent, number) => format!("{}.{number}", name_of(&parent.interface())),
    }
}

pub(super) fn entry<'a>(it: &'a Lowering<'_>, interface: &Interface<'_>, from: &Given<'_>) -> Place<'a> {
    match interface.form {
        Form::Physical if is_management(interface) => {
            it.family("interface_management").entry("management", json!({"id": 0}), from)
        }
        Form::Physical => {
            it.family("interface_ethernet").entry("ethernets", json!({"id": port_id(interface.name)}), from)
        }
        Form::Loopback(id) => it.family("interface_loopback").entry("loopbacks", json!({"id": id}), from),
        Form::Aggregate(id) => it.family("interface_port_channel").entry("port_channels", json!({"id": id}), from),
        Form::RoutedVlan(id) => routed_vlan(it, id, from),
        Form::Subinterface(parent, id) => {
            let (family, parent) = (it.family("interface_subinterface"), parent.interface());
            let holder = match parent.form {
                Form::Aggregate(id) => family.entry("port_channels", json!({"id": id}), from),
                _ => family.entry("ethernets", json!({"id": port_id(parent.name)}), from),
            };
            holder.entry("subinterfaces", json!({"id": id}), from)
        }
    }
}

pub(super) fn routed_vlan<'a>(it: &'a Lowering<'_>, id: u64, from: &Given<'_>) -> Place<'a> {
    enable(it, &["interface_vlan"], from);
    it.family("interface_vlan").entry("vlans", json!({"id": id}), from)
}

fn switchport(place: &Place<'_>, given: &Given<'_>) {
    place
        .at("switchport")
        .set("enabled", given.peek().map(|_| true), given)
        .translate("mode", &given.get("mode"), &[("Access", "access"), ("Trunk", "trunk")])
        .copy("access_vlan", &given.get("accessVlan"))
        .copy("trunk_native_vlan", &given.get("nativeVlan"))
        .copy("trunk_allowed_vlans", &given.get("allowedVlans"));
}

fn own_addresses(place: &Place<'_>, given: &Given<'_>) {
    let mut listed = given.get("ipv4.addresses").items();
    listed.next().inspect(|primary| _ = place.copy("ip.address", primary));
    listed.for_each(|other| _ = place.entry("ip.secondary_addresses", json!({"address": other.value()}), &other));
    for address in given.get("ipv6.addresses").items() {
        place.entry("ipv6.addresses", json!({"address": address.value()}), &address);
    }
}

fn addresses(it: &Lowering<'_>, place: &Place<'_>, interface: &Interface<'_>, given: &Given<'_>) {
    let (ipv4, anycast) = (given.get("ipv4"), given.get("ipv4.anycastGateway"));
    place.set("switchport.enabled", interface.can_switch().then_some(false), given).copy("vrf", &given.get("vrf"));
    own_addresses(place, given);
    if !interface.can_switch() {
        ipv4.get("unnumbered").unimplemented("on anything but a port or a port-channel");
    } else if let Some(lender) = ipv4.get("unnumbered.interface").present() {
        place.set("ip.unnumbered", named(&lender), &lender).set("medium", "p2p", &lender);
    }
    if matches!(interface.form, Form::RoutedVlan(_)) && anycast.flag() == Some(true) {
        enable(it, &["fabric_forwarding"], &anycast);
        place.set("fabric_forwarding_mode", "anycast-gw", &anycast);
    } else {
        anycast.only(false);
    }
}

fn aggregation(it: &Lowering<'_>, number: u64, given: &Given<'_>) {
    let mode = given.get("aggregation.controlProtocol.mode").text().unwrap_or("Active").to_lowercase();
    for (port, member) in given.members() {
        enable(it, &["lacp"], &member);
        // Forced, a port takes the channel's layer and VLANs and need not have them first.
        entry(it, &port, &member)
            .set("channel_group", number, &member)
            .set("channel_group_mode", mode.as_str(), &member)
            .set("channel_group_force", true, &member);
    }
    given.get("aggregation.ethernetSegment").unimplemented(UNMODELLED);
    let pair = given.get("aggregation.multichassis");
    if let Some(id) = pair.get("id").number().filter(|_| pair.is_enabled()) {
        enable(it, &["vpc"], &pair);
        it.family("vpc").entry("port_channels", json!({"id": number}), &pair).set("vpc_id", id, &pair);
    }
}

fn vpc(it: &Lowering<'_>, pair: &Given<'_>) {
    let (link, local, domain) = (pair.get("peerLink"), pair.get("localInterface"), it.family("vpc"));
    enable(it, &["vpc"], pair);
    domain.copy("domain_id", &pair.get("domainId")).copy("keepalive.destination_ip", &pair.get("peerAddress"));
    match link.interface().map(|interface| interface.form) {
        Some(Form::Aggregate(number)) => _ = domain.set("peer_link_port_channel", number, &link),
        _ => link.refuse("must be of the type Aggregate"),
    }
    if let Some(interface) = local.interface() {
        let address = local.needs(interface.address(), "the interface that it names needs an IPv4 address");
        let vrf = interface.entry["vrf"].as_str().unwrap_or("default");
        domain.at("keepalive").set("source_ip", address, &local).set("vrf", vrf, &local);
    }
}
