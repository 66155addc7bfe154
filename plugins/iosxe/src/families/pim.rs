//! PIM, device-wide and for each VRF.

use linecard_sdk::prelude::*;

use crate::common::{INTERFACE_TYPES, interface_choice, name};
use crate::routing_terms::has_a_setting;

const NEEDS: &[&str] = &[
    "access_list_standard",
    "system",
    "vrf",
    "interface_ethernet",
    "interface_loopback",
    "interface_port_channel",
    "interface_vlan",
];

pub(super) const PIM: Family = Family::new("pim", || {
    let in_vrf = [ipv4_settings(), flag("cache_rpf_oif", "cache/rpf-oif")];
    within(
        "ip/pim*",
        [ipv4_settings(), flag("bidir_enable", "multicast:bidir-enable").disruptive(), vrfs(in_vrf, "192.0.2.1")],
    )
})
.needs(NEEDS)
.model("pim");

pub(super) const IPV6_PIM: Family =
    Family::new("ipv6_pim", || within("ipv6/pim*", [ipv6_settings(), vrfs([ipv6_settings()], "2001:db8::1")]))
        .needs(NEEDS)
        .model("ipv6_pim");

fn vrfs(settings: impl IntoIterator<Item = Node>, example_rp: &str) -> Node {
    list("vrfs", "multicast:vrf[id={vrf}]", [key("vrf", name()), all(settings)])
        .example(json!({"rp_address": example_rp}))
        .check(has_a_setting)
        .disruptive()
}

fn ipv4_settings() -> Node {
    all([
        static_rendezvous_points(),
        elected_rendezvous_points(),
        choice([flag("ssm_default", "multicast:ssm/default"), leaf("ssm_range", "multicast:ssm/range", name())]),
        interface_choice("register_source_interface", "multicast:register-source"),
    ])
    .disruptive()
}

fn static_rendezvous_points() -> Node {
    let options = [flag("rp_address_override", "override"), flag("rp_address_bidir", "bidir")];
    all([
        within(
            "multicast:rp-address-conf",
            [leaf("rp_address", "address", ipv4()), all(options).requires("rp_address")],
        ),
        list(
            "rp_addresses",
            "multicast:rp-address-list[access-list={access_list}]",
            [
                key("access_list", name()),
                all([
                    leaf("rp_address", "rp-address", ipv4()).required().permanent(),
                    flag("override", "override"),
                    flag("bidir", "bidir"),
                ])
                .disruptive(),
            ],
        ),
    ])
}

fn elected_rendezvous_points() -> Node {
    let bootstrap = [
        leaf("bsr_candidate_mask", "mask", int(0, 32)).requires("bsr_candidate_interface_id"),
        leaf("bsr_candidate_priority", "priority", int(0, 255)).requires("bsr_candidate_mask"),
        leaf("bsr_candidate_accept_rp_candidate", "accept-rp-candidate", name()).requires("bsr_candidate_priority"),
    ];
    all([
        leaf("autorp", "multicast:autorp-container/autorp", boolean()).default_to(true),
        flag("autorp_listener", "multicast:autorp-container/listener"),
        interface_choice("bsr_candidate_interface", "multicast:bsr-candidate"),
        within("multicast:bsr-candidate", bootstrap),
        list(
            "rp_candidates",
            "multicast:rp-candidate[interface]",
            [
                key("interface", interface_name(INTERFACE_TYPES)),
                leaf("group_list", "group-list", name()).disruptive(),
                leaf("interval", "interval", int(1, 16383)).default_to(60),
                leaf("priority", "priority", int(0, 255)).default_to(0).disruptive(),
                flag("bidir", "bidir").disruptive(),
            ],
        ),
    ])
}

fn ipv6_settings() -> Node {
    let options = [leaf("rp_address_access_list", "access-list", name()), flag("rp_address_bidir", "bidir")];
    all([
        within("multicast:rp-address", [leaf("rp_address", "address", ipv6()), all(options).requires("rp_address")]),
        interface_choice("register_source_interface", "multicast:register-source"),
    ])
    .disruptive()
}
