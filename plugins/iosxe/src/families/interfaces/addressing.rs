//! Addresses, and what an interface does with IP packets.

use linecard_sdk::kind::ipv6 as ipv6_address;
use linecard_sdk::prelude::*;

use crate::common::{interface_text, name};

/// Rows of the `ipv4` group.
pub(super) fn ipv4_address() -> Node {
    let secondary = [key("address", ipv4()), leaf("mask", "mask", netmask()).plus("../secondary").required()];
    choice([
        all([
            together([
                leaf("address", "address/primary!/address", ipv4()).requires("address_mask"),
                leaf("address_mask", "address/primary!/mask", netmask()).requires("address"),
            ]),
            // The device keeps a primary address for as long as it has a secondary one.
            list("secondary_addresses", "address/secondary[address]", secondary).order(1),
        ]),
        flag("address_dhcp", "address/dhcp"),
        interface_text("unnumbered_interface", "unnumbered"),
    ])
    .disruptive()
}

/// Rows of the `ipv4` group.
pub(super) fn ipv4_forwarding() -> Node {
    let access_group = |way: &str| {
        leaf(format!("access_group_{way}"), format!("access-group/{way}/acl!/acl-name"), name())
            .plus(format!("../{way}"))
            .disruptive()
    };
    let allowance = |name, path| flag(name, path).requires("verify_unicast_source_reachable_via");
    all([
        access_group("in"),
        access_group("out"),
        choice([flag("nat_inside", "nat:nat/inside"), flag("nat_outside", "nat:nat/outside")]).disruptive(),
        leaf("proxy_arp", "proxy-arp", boolean()).default_to(true),
        flag("local_proxy_arp", "local-proxy-arp"),
        leaf("redirects", "redirects", boolean()).default_to(true),
        leaf("unreachables", "icmp:unreachables", boolean()).default_to(true),
        within(
            "verify/unicast/source",
            [
                leaf("verify_unicast_source_reachable_via", "reachable-via", one_of(&["any", "rx"])),
                allowance("verify_unicast_source_allow_default", "allow-default"),
                allowance("verify_unicast_source_allow_self_ping", "allow-self-ping"),
            ],
        )
        .disruptive(),
        flow_monitors(),
    ])
}

/// Rows of the `ipv4` group.
pub(super) fn helpers() -> Node {
    list(
        "helper_addresses",
        "helper-address[address]",
        [key("address", ipv4()), choice([flag("global", "global"), leaf("vrf", "vrf", name())])],
    )
    .disruptive()
}

/// Rows of the `ipv4` group.
pub(super) fn dhcp_relay() -> Node {
    all([
        interface_text("dhcp_relay_source_interface", "dhcp/dhcp:relay/source-interface"),
        flag("dhcp_relay_information_option_vpn_id", "dhcp/dhcp:relay/information/option/vpn-id"),
        flag("dhcp_relay_information_trusted", "dhcp/dhcp:relay/information/trusted"),
    ])
}

pub(super) fn ipv6() -> Node {
    group(
        "ipv6",
        "ipv6",
        [
            all([
                flag("enable", "enable"),
                list(
                    "addresses",
                    "address/prefix-list[prefix]",
                    [key("prefix", ipv6_prefix()), flag("eui_64", "eui-64").disruptive()],
                ),
                link_local_addresses(),
                flag("address_dhcp", "address/dhcp"),
                flag("address_autoconfig_default", "address/autoconfig!/default"),
                leaf("mtu", "mtu", int(1280, 9976)),
                flag("nd_ra_suppress_all", "nd/nd:ra/suppress!/all"),
                all(["in", "out"].map(|way| {
                    leaf(
                        format!("traffic_filter_{way}"),
                        format!("traffic-filter[direction={way}]!/access-list"),
                        name(),
                    )
                })),
            ])
            .disruptive(),
            flow_monitors(),
            group(
                "pim",
                "",
                [
                    leaf("pim", "multicast:pim-conf/pim", boolean()).default_to(true).disruptive(),
                    flag("bfd", "multicast:pim-container/bfd"),
                    flag("bsr_border", "multicast:pim-container/bsr/border"),
                    leaf("dr_priority", "multicast:pim-container/dr-priority", int(0, u32::MAX.into())).default_to(1),
                ],
            ),
        ],
    )
}

/// A list in Network as Code, although an interface has only one.
fn link_local_addresses() -> Node {
    let address = leaf("address", "address/link-local-address-container!/address", ipv6_address())
        .plus("../link-local")
        .since("17.18")
        .or("address/link-local-address[address={}]")
        .plus("link-local")
        .before("17.18");
    computed(
        "link_local_addresses",
        set_of(ipv6_address()),
        |addresses| addresses.get(0).map(|address| ("address", address.clone())).into_iter().collect(),
        |parts| Some(json!([parts.get("address")?])),
        [address],
    )
    .example(json!(["fe80::1"]))
    .check(|addresses| addresses.get(1).map_or(Ok(()), |_| Err("an interface has one link-local address".into())))
}

fn flow_monitors() -> Node {
    list(
        "flow_monitors",
        "flow:flow/monitor-new[name][direction]",
        [key("name", name()), key("direction", one_of(&["input", "output"]))],
    )
}
