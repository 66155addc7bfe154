//! VLANs, interfaces and MLAG.

use linecard_sdk::json;
use linecard_sdk::lower::{Form, Given, Interface, Lowering, Place};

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
        place.copy("mtu", &given.get("mtu")).copy("encapsulation_dot1q.vlan", &given.get("encapsulation.tag"));
        match interface.form {
            Form::Loopback(_) => given.get("accessLists").unimplemented("on a loopback"),
            _ => filters(&place, &given),
        }
        if interface.can_switch() {
            switchport(&place, &given.get("switchport"));
        }
        if interface.is_routed() {
            addresses(it, &place, &interface, &given);
        }
        if let Form::Aggregate(number) = interface.form {
            aggregation(it, &place, number, &given);
        }
    }
    it.section("multichassis").present().inspect(|pair| mlag(it, pair));
}

pub(super) fn name_of(interface: &Interface<'_>) -> String {
    match interface.form {
        Form::Physical => interface.name.to_owned(),
        Form::Loopback(number) => format!("Loopback{number}"),
        Form::Aggregate(number) => format!("Port-Channel{number}"),
        Form::RoutedVlan(number) => format!("Vlan{number}"),
        Form::Subinterface(parent, number) => format!("{}.{number}", name_of(&parent.interface())),
    }
}

/// The device's name for the interface that a field names.
pub(super) fn named(field: &Given<'_>) -> Option<String> {
    field.interface().as_ref().map(name_of)
}

pub(super) fn entry<'a>(it: &'a Lowering<'_>, interface: &Interface<'_>, from: &Given<'_>) -> Place<'a> {
    let (family, list) = family_and_list(interface);
    it.family(family).entry(list, json!({"name": name_of(interface)}), from)
}

fn family_and_list(interface: &Interface<'_>) -> (&'static str, &'static str) {
    match interface.form {
        Form::Physical => ("interface_ethernet", "ethernet_interfaces"),
        Form::Loopback(_) => ("interface_loopback", "loopback_interfaces"),
        Form::Aggregate(_) => ("interface_port_channel", "port_channel_interfaces"),
        Form::RoutedVlan(_) => ("interface_vlan", "vlan_interfaces"),
        Form::Subinterface(parent, _) => family_and_list(&parent.interface()),
    }
}

fn switchport(place: &Place<'_>, given: &Given<'_>) {
    place
        .at("switchport")
        .set("enabled", given.peek().map(|_| true), given)
        .translate("mode", &given.get("mode"), &[("Access", "access"), ("Trunk", "trunk")])
        .copy("access_vlan", &given.get("accessVlan"))
        .copy("trunk.native_vlan", &given.get("nativeVlan"))
        .copy("trunk.allowed_vlan", &given.get("allowedVlans"));
}

fn filters(place: &Place<'_>, given: &Given<'_>) {
    for (field, way) in [("accessLists.ingress", "in"), ("accessLists.egress", "out")] {
        let list = given.get(field);
        let prefix = if list.names_ipv6_list("accessControlLists") == Some(true) { "ipv6_" } else { "" };
        place.copy(&format!("{prefix}access_group_{way}"), &list);
    }
}

fn addresses(it: &Lowering<'_>, place: &Place<'_>, interface: &Interface<'_>, given: &Given<'_>) {
    let (ipv4, ipv6, anycast) = (given.get("ipv4"), given.get("ipv6"), given.get("ipv4.anycastGateway"));
    place.set("switchport.enabled", interface.can_switch().then_some(false), given).copy("vrf", &given.get("vrf"));
    it.family("system").set("ip_routing", ipv4.peek().map(|_| true), &ipv4);
    it.family("system").set("ipv6_unicast_routing", ipv6.peek().map(|_| true), &ipv6);
    let is_virtual = matches!(interface.form, Form::RoutedVlan(_)) && anycast.flag() == Some(true);
    if !is_virtual {
        anycast.only(false);
    }
    let lender = ipv4.get("unnumbered.interface");
    place.set("ip_address", named(&lender).map(|name| format!("unnumbered {name}")), &lender);
    let key = if is_virtual { "ip_address_virtual" } else { "ip_address" };
    let mut listed = ipv4.get("addresses").items();
    listed.next().inspect(|primary| _ = place.copy(key, primary));
    listed.for_each(|other| _ = place.add(&format!("{key}_secondaries"), other.text(), &other));
    if matches!(family_and_list(interface), ("interface_ethernet" | "interface_vlan", _)) {
        relay(it, place, given);
    } else {
        ipv4.get("dhcpRelay").unimplemented("on a port-channel or a loopback");
    }
    place.set("ipv6_enable", ipv6.peek().map(|_| true), &ipv6).copy("ipv6_addresses", &ipv6.get("addresses"));
    if let Some((vrf, ipv6)) = given.get("vrf").vrf().zip(ipv6.present()) {
        it.family("vrf").entry("vrfs", json!({"name": vrf}), &ipv6).set("ipv6_routing", true, &ipv6);
    }
}

fn relay(it: &Lowering<'_>, place: &Place<'_>, given: &Given<'_>) {
    let (source, (vrf, vrf_field)) = (given.get("ipv4.dhcpRelay.sourceInterface"), given.relay_vrf().unzip());
    for server in given.get("ipv4.dhcpRelay.servers").items() {
        let helper = place.entry("ip_helpers", json!({"ip_helper": server.value(), "vrf": vrf}), &server);
        helper.set("source_interface", named(&source), &source);
    }
    // The request then leaves with another address, and only this option names the client's subnet.
    if let Some(field) = source.present().or(vrf_field) {
        it.family("ip_dhcp_relay").set("information_option", true, &field);
    }
}

fn aggregation(it: &Lowering<'_>, place: &Place<'_>, number: u64, given: &Given<'_>) {
    let mode = given.get("aggregation.controlProtocol.mode").text().unwrap_or("Active").to_lowercase();
    for (port, member) in given.members() {
        entry(it, &port, &member).at("channel_group").set("id", number, &member).set("mode", mode.as_str(), &member);
    }
    let pair = given.get("aggregation.multichassis");
    place.set("mlag", pair.get("id").number().filter(|_| pair.is_enabled()), &pair);
    let (id, mac) = (given.get("aggregation.ethernetSegment.id"), given.get("aggregation.ethernetSegment.systemMac"));
    if let Some((number, address)) = id.number().zip(mac.text()) {
        // Type 3 of RFC 7432, which other platforms derive by themselves.
        let digits = format!("03{}{number:06x}", address.replace(':', "").to_lowercase());
        let groups: Vec<_> = (0..5).filter_map(|group| digits.get(group * 4..group * 4 + 4)).collect();
        place.set("evpn_ethernet_segment.identifier", groups.join(":"), &id);
        place.copy("evpn_ethernet_segment.route_target", &mac).copy("lacp_id", &mac);
    }
}

fn mlag(it: &Lowering<'_>, pair: &Given<'_>) {
    let [link, local] = ["peerLink", "localInterface"].map(|name| pair.get(name));
    it.family("mlag_configuration")
        .map("domain_id", &pair.get("domainId"), ToString::to_string)
        .copy("peer_address", &pair.get("peerAddress"))
        .set("peer_link", named(&link), &link)
        .set("local_interface", named(&local), &local);
}
