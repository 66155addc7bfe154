//! Interfaces. The families share their rows, and no node belongs to two of them.

mod access;
mod addressing;
mod first_hop;
mod link;
mod lockout;
mod routing;
mod subinterfaces;
mod switchport;
mod trunk;

use linecard_sdk::prelude::*;
pub(super) use switchport::INTERFACE_SWITCHPORT;
pub(crate) use switchport::keep_own_unmodelled;

use crate::common::{SWITCH, name};

const ETHERNET_TYPES: &[&str] = &[
    "GigabitEthernet",
    "TwoGigabitEthernet",
    "FiveGigabitEthernet",
    "TenGigabitEthernet",
    "TwentyFiveGigE",
    "FortyGigabitEthernet",
    "HundredGigE",
];

/// What the leaves of any interface may refer to. The other types need loopbacks, and so these as well.
const REFERENCES: &[&str] = &["access_list_extended", "access_list_standard", "isis", "ospf", "policy_map", "vrf"];

/// What the device refuses to keep, or forgets, when an interface moves to another VRF.
const BOUND_TO_VRF: &[&str] = &[
    "ipv4.address",
    "ipv4.address_mask",
    "ipv4.address_dhcp",
    "ipv4.secondary_addresses",
    "ipv4.unnumbered_interface_id",
    "ipv6.addresses",
    "ipv6.enable",
    "ipv6.link_local_addresses",
    "ospf.process_ids",
];

pub(super) const INTERFACE_ETHERNET: Family = Family::new("interface_ethernet", || {
    let rows = [
        link::settings(),
        link::physical(),
        link::bundling(),
        leaf("encapsulation_dot1q_vlan_id", "encapsulation/dot1Q/vlan-id", int(1, 4094)).disruptive(),
        port(),
        access::neighbor_discovery(),
        access::authentication(),
        access::power(),
        access::templates(),
        subinterfaces::of_ethernet(),
    ];
    ethernets(rows).tidy(subinterfaces::nest).assess(lockout::protect_address)
})
.needs(&["dot1x", "interface_port_channel"]);

pub(super) const INTERFACE_PORT_CHANNEL: Family = Family::new("interface_port_channel", || {
    port_channels([link::settings(), port(), subinterfaces::of_port_channel()])
        .alias("interfaces")
        .tidy(subinterfaces::nest)
        .disruptive()
        .assess(lockout::protect_address)
})
.needs(&["interface_loopback"]);

pub(super) const INTERFACE_VLAN: Family = Family::new("interface_vlan", || {
    list(
        "vlans",
        "interface/Vlan[name={id}]",
        [
            key("id", int(1, 4094)).alias("name").example(100),
            any_interface(),
            leaf("autostate", "autostate", boolean()).default_to(true).disruptive(),
            leaf("mac_address", "mac-address", mac()).spelled_by(dotted_mac).disruptive(),
            link::reporting(),
            service_policies(),
            group(
                "ipv4",
                "ip",
                [
                    addressing::ipv4_address(),
                    addressing::ipv4_forwarding(),
                    addressing::helpers(),
                    addressing::dhcp_relay(),
                ],
            ),
            routing::bfd(),
            routing::isis(),
            routing::mpls(),
            first_hop::vrrp(),
            first_hop::hsrp(),
        ],
    )
    .alias("interfaces")
    .model("interfaces.vlans")
    .permanent_if(|interface| interface["id"] == 1)
    .disruptive()
    .assess(lockout::protect_address)
})
.needs(&["interface_loopback"]);

pub(super) const INTERFACE_LOOPBACK: Family = Family::new("interface_loopback", || {
    list(
        "loopbacks",
        "interface/Loopback[name={id}]",
        [
            key("id", int(0, 2_147_483_647)).alias("name"),
            any_interface(),
            group("ipv4", "ip", [addressing::ipv4_address(), addressing::ipv4_forwarding()]),
            group("isis", "", [routing::isis_without_a_link()]),
            routing::mpls(),
        ],
    )
    .alias("interfaces")
    .model("interfaces.loopbacks")
    .disruptive()
    .assess(lockout::protect_address)
})
.needs(REFERENCES);

/// Physical ports, which exist whether or not they are configured.
fn ethernets(rows: impl IntoIterator<Item = Node>) -> Node {
    let keys = [key("type", one_of(ETHERNET_TYPES)), key("id", port_id()).alias("name")];
    list("ethernets", "interface/{type}[name={id}]", keys.into_iter().chain(rows))
        .alias("interfaces")
        .model("interfaces.ethernets")
        .permanent()
}

fn port_channels(rows: impl IntoIterator<Item = Node>) -> Node {
    let id = key("id", int(1, 512)).alias("name");
    list("port_channels", "interface/Port-channel[name={id}]", std::iter::once(id).chain(rows))
        .model("interfaces.port_channels")
}

fn port_id() -> Kind {
    custom("a port's number, such as 1/0/1", "1", |text| {
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|digit| digit.is_ascii_digit());
        text.split(['/', ':']).all(is_number).then(|| text.into())
    })
}

/// The rows of every type of interface, except for `ipv4` and `isis`, whose members vary.
fn any_interface() -> Node {
    all([
        leaf("description", "description", text(200)),
        flag("shutdown", "shutdown").order(-9).disruptive(),
        leaf("vrf_forwarding", "vrf/forwarding", name()).clears(BOUND_TO_VRF).disruptive(),
        leaf("ip_mtu", "ip/mtu", int(68, 18000)).disruptive(),
        leaf("arp_timeout", "arp/timeout", int(0, 2_147_483)).default_to(14400),
        leaf("load_interval", "load-interval", int(30, 600)).default_to(300).check(|seconds| {
            let fits = seconds.as_i64().is_some_and(|seconds| seconds % 30 == 0);
            if fits { Ok(()) } else { Err("expected a multiple of 30".into()) }
        }),
        leaf("zone_member_security", "zone:zone-member/security", name()).disruptive(),
        addressing::ipv6(),
        routing::protocols(),
    ])
}

/// What a physical port and a port channel have in common. Either may be switched or routed.
fn port() -> Node {
    all([
        any_interface(),
        layer("False makes the port routed. The rest of this map belongs to interface_switchport."),
        group(
            "ipv4",
            "ip",
            [
                addressing::ipv4_address(),
                addressing::ipv4_forwarding(),
                addressing::helpers(),
                addressing::dhcp_relay(),
                access::inspection(),
            ],
        ),
        leaf("snmp_trap_link_status", "snmp:snmp/trap/link-status", boolean()).default_to(true),
        link::reporting(),
        link::spanning_tree(),
        access::auto_qos(),
        access::device_tracking(),
        service_policies(),
        routing::bfd(),
        routing::isis(),
        routing::mpls(),
        first_hop::vrrp(),
        first_hop::hsrp(),
    ])
}

fn service_policies() -> Node {
    within(
        "policy:service-policy",
        [leaf("service_policy_input", "input", name()), leaf("service_policy_output", "output", name())],
    )
    .disruptive()
}

/// `00:00:5e:00:53:01` as `0000.5e00.5301`.
fn dotted_mac(address: &str) -> String {
    address.split(':').collect::<Vec<_>>().chunks(2).map(<[&str]>::concat).collect::<Vec<_>>().join(".")
}

fn layer(about: &'static str) -> Node {
    let enable = leaf("enable", "switchport-conf/switchport", boolean())
        .default_by(|device| Some(device.has(SWITCH).into()))
        .order_by(|enable| if enable.is_some_and(|enable| enable == false) { -1 } else { 1 });
    group("switchport", "", [enable.about(about).disruptive()])
}
