//! VRF definitions.

use linecard_sdk::prelude::*;

use crate::common::name;
use crate::management::{is_management_table, lockout};
use crate::routing_terms::{enabled_group, extended_community, with_options};

pub(super) const VRF: Family = Family::new("vrf", || {
    list(
        "vrfs",
        "vrf/definition[name]",
        [
            key("name", word(32)),
            leaf("description", "description", text(244)),
            leaf("route_distinguisher", "rd", extended_community()).alias("rd").disruptive(),
            flag("rd_auto", "rd-auto").disruptive(),
            leaf("vpn_id", "vpn/id", matching("[0-9A-Fa-f]{1,6}:[0-9A-Fa-f]{1,8}", "5E:1")),
            enabled_group(
                "address_family_ipv4",
                "address-family/ipv4",
                [route_exchange(), evpn_multicast(ipv4()), route_replication(), multicast_tree()],
            ),
            enabled_group("address_family_ipv6", "address-family/ipv6", [route_exchange(), evpn_multicast(ipv6())]),
            list(
                "vnid",
                "vnid[vnid-value={vnid_value}]",
                [
                    key("vnid_value", int(1, i32::MAX.into())),
                    list(
                        "evpn_instance_vni",
                        "evpn-instance!/vni/vni-num[vni-num={vni_num}]",
                        [key("vni_num", int(4096, 16_777_215)), leaf("core_vlan", "core-vlan", int(1, 4094))],
                    )
                    .disruptive(),
                ],
            )
            .disruptive(),
        ],
    )
    .model("vrfs")
    .disruptive()
    .assess(protect_addresses)
});

fn route_exchange() -> Node {
    let direction = |way: &str| {
        let list = format!("route-target/{way}-route-target");
        let targets =
            |name: String, kind: &str| leaf(name, format!("{list}/{kind}[asn-ip={{}}]"), set_of(extended_community()));
        all([
            targets(format!("{way}_route_targets"), "without-stitching"),
            targets(format!("{way}_route_targets_stitching"), "with-stitching").plus("stitching"),
            leaf(format!("{way}_map"), format!("{way}/map"), name()),
        ])
    };
    all(["import", "export"].map(direction)).disruptive()
}

fn evpn_multicast(source: Kind) -> Node {
    let rows = [
        leaf("mdt_default_address", "mdt-def-addr", ip()).example("239.1.1.1"),
        leaf("anycast", "anycast", source),
        leaf("data_address", "data/data-addr", ip()).requires("data_mask_bits").example("239.2.2.0"),
        leaf("data_mask_bits", "data/mask-bits", ip()).requires("data_address").example("0.0.0.255"),
    ];
    group("evpn_mcast", "evpn-mcast", [all(rows).disruptive()]).since("17.15")
}

fn route_replication() -> Node {
    list(
        "route_replicate",
        "route-replicate/from/vrf[name]",
        [key("name", name()), leaf("route_map", "unicast/source-proto-config/all/route-map", name()).disruptive()],
    )
    .plus("unicast/source-proto-config/all")
    .disruptive()
}

fn multicast_tree() -> Node {
    let discovery = |name: &'static str, container: &str, marker: &str| {
        within(
            format!("auto-discovery/{container}"),
            [flag(name, marker.to_owned()), flag(format!("{name}_inter_as"), "inter-as").requires(name)],
        )
    };
    let rows = [
        leaf("default_address", "default/address", ipv4()).example("239.1.1.1"),
        discovery("auto_discovery_vxlan", "vxlan-config", "vxlan"),
        discovery("auto_discovery_interworking_vxlan_pim", "interworking/vxlan-pim-config", "vxlan-pim"),
        with_options("overlay_use_bgp", "overlay/use-bgp-config", [flag("overlay_use_bgp_spt_only", "spt-only")]),
        leaf("data_threshold", "data/threshold", int(1, 4_294_967)),
        list(
            "data_multicast",
            "data/multicast[address][wildcard]",
            [
                key("address", ipv4()).example("239.2.2.0"),
                key("wildcard", ipv4()).example("0.0.0.255"),
                leaf("access_list", "list", name()),
            ],
        ),
    ];
    group("mdt", "mdt", [all(rows).disruptive()])
}

/// A VRF, or one of its address families, takes the addresses of its interfaces with it.
fn protect_addresses(review: &Review<'_>) -> Option<(Impact, String)> {
    let Review { device, entry, change, below, .. } = review;
    let over_ipv6 = device.address.is_some_and(|address| address.is_ipv6());
    let carries_session = match *below {
        "" => true,
        "address_family_ipv4.enable" => !over_ipv6,
        "address_family_ipv6.enable" => over_ipv6,
        _ => return None,
    };
    if change.after.as_ref().is_some_and(|after| after != false) {
        None
    } else if carries_session && is_management_table(device, Some(entry["name"].as_str()?)) {
        lockout("VRF")
    } else {
        Some((Impact::Disruptive, "the VRF's interfaces lose their addresses".into()))
    }
}
