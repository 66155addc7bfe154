//! Ports, port channels, loopbacks and routed VLANs.

use linecard_sdk::prelude::*;

use crate::kinds::{DEFAULT_VRF, area, clause, description, host, interface, name, switch, usually_on, vlan_id};
use crate::lockout;

const NEEDS: &[&str] = &["vrf", "vlan", "access_list", "router_isis"];

pub(crate) const ETHERNET: Family = Family::new("interface_ethernet", || {
    let membership = [clause("id", int(1, 2000)), clause("mode", one_of(&["active", "passive", "on"]))];
    interfaces(
        "ethernet_interfaces",
        &["Ethernet"],
        [
            mtu(),
            leaf("speed", "speed = {}", matching(r"(auto|forced)( \w+)?|[0-9][\w.-]*", "forced 10000full"))
                .disruptive(),
            switched(),
            addressed(),
            routed(),
            relayed(),
            group("channel_group", "channel-group = {id} mode {mode}", membership.map(Node::disruptive)),
            group(
                "lacp_timer",
                "",
                [leaf("mode", "lacp timer = {}", one_of(&["fast", "normal"])).default_to("normal")],
            ),
            group("lldp", "", [usually_on("transmit", "lldp transmit"), usually_on("receive", "lldp receive")]),
            bridged(),
        ],
    )
    .permanent_if(|port| port["name"].as_str().is_some_and(|name| !name.contains('.')))
})
.needs(&["interface_port_channel"]);

pub(crate) const PORT_CHANNEL: Family = Family::new("interface_port_channel", || {
    interfaces(
        "port_channel_interfaces",
        &["Port-Channel"],
        [
            mtu(),
            switched(),
            addressed(),
            routed(),
            leaf("min_links", "port-channel min-links = {}", int(1, 120)),
            leaf("lacp_fallback_timeout", "port-channel lacp fallback timeout = {}", int(0, 300)).default_to(90),
            leaf("lacp_fallback_mode", "port-channel lacp fallback = {}", one_of(&["individual", "static"])),
            leaf("lacp_id", "lacp system-id = {}", dotted_mac()),
            leaf("mlag", "mlag = {}", int(1, 2000)).disruptive(),
            bridged(),
        ],
    )
})
.needs(NEEDS);

pub(crate) const LOOPBACK: Family = Family::new("interface_loopback", || {
    interfaces("loopback_interfaces", &["Loopback"], [mtu(), addressed(), ospf_area(), isis()])
})
.needs(NEEDS);

pub(crate) const MANAGEMENT: Family = Family::new("interface_management", || {
    interfaces("management_interfaces", &["Management"], [mtu(), vrf(&["ip_address"]), primary_address()]).permanent()
})
.needs(NEEDS);

pub(crate) const VLAN: Family = Family::new("interface_vlan", || {
    interfaces(
        "vlan_interfaces",
        &["Vlan"],
        [
            mtu(),
            leaf("no_autostate", "autostate", boolean()).default_to(false).inverted(),
            addressed(),
            leaf("ip_address_virtual", "ip address virtual = {}", ipv4_prefix()).kept_while_required().disruptive(),
            leaf("ip_address_virtual_secondaries", "ip address virtual {} secondary", set_of(ipv4_prefix()))
                .requires("ip_address_virtual"),
            leaf("ipv6_address_virtuals", "ipv6 address virtual {}", set_of(ipv6_prefix())).requires("ipv6_enable"),
            leaf(
                "ip_virtual_router_addresses",
                "ip virtual-router address {}",
                set_of(any_of([ipv4(), ipv4_prefix()])),
            ),
            leaf("arp_aging_timeout", "arp aging timeout = {}", int(1, 65535)),
            routed(),
            relayed(),
        ],
    )
})
.needs(NEEDS);

fn interfaces<const N: usize>(list_name: &'static str, types: &'static [&'static str], rows: [Node; N]) -> Node {
    let basics = [key("name", interface_name(types)), description(), switch("shutdown", "shutdown").disruptive()];
    list(list_name, "interface {name}", basics.into_iter().chain(rows))
        .disruptive()
        .assess(lockout::interface)
        .model(list_name)
}

fn mtu() -> Node {
    leaf("mtu", "mtu = {}", int(68, 65535)).default_to(1500).disruptive()
}

fn switched() -> Node {
    let segment = [
        leaf("identifier", "identifier = {}", matching("([0-9a-f]{4}:){4}[0-9a-f]{4}", "0000:0000:0000:0001:0001")),
        leaf("redundancy", "redundancy = {}", one_of(&["all-active", "single-active"])).default_to("all-active"),
        leaf("route_target", "route-target import = {}", mac()),
    ];
    all([
        group("encapsulation_dot1q", "", [leaf("vlan", "encapsulation dot1q vlan = {}", vlan_id()).disruptive()]),
        group(
            "switchport",
            "",
            [
                usually_on("enabled", "switchport").disruptive(),
                leaf("access_vlan", "switchport access vlan = {}", vlan_id()).default_to(1).disruptive(),
                group(
                    "trunk",
                    "",
                    [
                        leaf("native_vlan", "switchport trunk native vlan = {}", vlan_id()).default_to(1).disruptive(),
                        leaf("allowed_vlan", "switchport trunk allowed vlan = {}", vlan_set()).default_to("all"),
                        leaf("groups", "switchport trunk group {}", set_of(name())),
                    ],
                ),
                leaf("mode", "switchport mode = {}", one_of(&["access", "trunk", "dot1q-tunnel"]))
                    .default_to("access")
                    .disruptive(),
            ],
        ),
        group("evpn_ethernet_segment", "evpn ethernet-segment!", segment),
    ])
}

/// A device drops an interface's addresses when its VRF changes.
fn vrf(addresses: &'static [&'static str]) -> Node {
    leaf("vrf", "vrf = {}", name()).default_to(DEFAULT_VRF).clears(addresses).disruptive()
}

fn primary_address() -> Node {
    let borrowed = custom("unnumbered and an interface", "unnumbered Loopback1", |text| {
        Some(format!("unnumbered {}", interface().parse(text.strip_prefix("unnumbered ")?)?.as_str()?).into())
    });
    leaf("ip_address", "ip address = {}", any_of([ipv4_prefix(), one_of(&["dhcp"]), borrowed]))
        .kept_while_required()
        .disruptive()
}

fn addressed() -> Node {
    all([
        vrf(&[
            "ip_address",
            "ip_address_secondaries",
            "ip_address_virtual",
            "ip_address_virtual_secondaries",
            "ipv6_addresses",
            "ipv6_address_virtuals",
        ]),
        primary_address(),
        leaf("ip_address_secondaries", "ip address {} secondary", set_of(ipv4_prefix()))
            .requires("ip_address")
            .example(json!(["198.51.100.1/24"])),
        switch("ip_proxy_arp", "ip proxy-arp"),
        switch("ipv6_enable", "ipv6 enable"),
        leaf("ipv6_addresses", "ipv6 address {}", set_of(ipv6_prefix())).alias("ipv6_address"),
    ])
}

fn ospf_area() -> Node {
    leaf("ospf_area", "ip ospf area = {}", area())
}

fn isis() -> Node {
    all([
        leaf("isis_enable", "isis enable = {}", name()).disruptive(),
        switch("isis_bfd", "isis bfd"),
        switch("isis_passive", "isis passive").disruptive(),
        leaf("isis_metric", "isis metric = {}", int(1, 16_777_214)).default_to(10),
        switch("isis_network_point_to_point", "isis network point-to-point").disruptive(),
    ])
}

fn relayed() -> Node {
    list(
        "ip_helpers",
        "ip helper-address {ip_helper} (vrf <vrf>) = (source-interface <source_interface>)",
        [
            key("ip_helper", host()),
            key("vrf", name()).optional().example("RED"),
            clause("source_interface", interface()),
        ],
    )
}

fn routed() -> Node {
    let filter = |name, line| leaf(name, line, crate::kinds::name()).disruptive();
    all([
        filter("access_group_in", "ip access-group {} in"),
        filter("access_group_out", "ip access-group {} out"),
        filter("ipv6_access_group_in", "ipv6 access-group {} in"),
        filter("ipv6_access_group_out", "ipv6 access-group {} out"),
        leaf("ospf_cost", "ip ospf cost = {}", int(1, 65535)),
        switch("ospf_network_point_to_point", "ip ospf network point-to-point"),
        leaf("ospf_authentication", "ip ospf authentication = (<>)", one_of(&["simple", "message-digest"]))
            .spelled(&[("simple", "")]),
        ospf_area(),
        isis(),
        group("pim", "", [group("ipv4", "", [switch("sparse_mode", "pim ipv4 sparse-mode").disruptive()])]),
        list(
            "ospf_message_digest_keys",
            "ip ospf message-digest-key {id} = {hash_algorithm} 7 {key}",
            [
                key("id", int(1, 255)),
                clause("hash_algorithm", one_of(&["md5", "sha1", "sha256", "sha384", "sha512"])),
                clause("key", word(255)).secret(),
            ],
        ),
    ])
}

fn bridged() -> Node {
    let guard = |name, line| {
        leaf(name, line, one_of(&["enabled", "disabled"])).spelled(&[("enabled", "enable"), ("disabled", "disable")])
    };
    all([
        leaf("spanning_tree_portfast", "spanning-tree portfast = (<>)", one_of(&["edge", "network"]))
            .spelled(&[("edge", "")]),
        guard("spanning_tree_bpduguard", "spanning-tree bpduguard = {}"),
        guard("spanning_tree_bpdufilter", "spanning-tree bpdufilter = {}"),
        leaf("spanning_tree_guard", "spanning-tree guard = {}", one_of(&["loop", "root", "disabled"]))
            .spelled(&[("disabled", "none")]),
    ])
}

fn dotted_mac() -> Kind {
    custom("a MAC address", "0000.5e00.5301", |text| {
        let colons = mac().parse(text)?;
        let pairs: Vec<_> = colons.as_str()?.split(':').collect();
        Some(pairs.chunks(2).map(<[_]>::concat).collect::<Vec<_>>().join(".").into())
    })
}
