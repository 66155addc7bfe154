//! EVPN instances, and the VXLAN tunnel endpoint that carries them.

use linecard_sdk::prelude::*;

use crate::common::{interface_choice, name};
use crate::routing_terms::{enabled_group, extended_community};

pub(crate) const LEAST_VNI: i64 = 4096;

pub(super) const EVPN: Family = Family::new("evpn", || {
    let duplication = |what: &str| {
        all([("limit", int(2, 1000)), ("time", int(10, 36000))]
            .map(|(name, kind)| leaf(format!("{what}_duplication_{name}"), format!("{what}/duplication/{name}"), kind)))
    };
    let settings = [
        replication_type(),
        interface_choice("router_id_interface", "router-id/interface").disruptive(),
        duplication("ip"),
        duplication("mac"),
        flag("default_gateway_advertise", "default-gateway/advertise"),
        flag("logging_peer_state", "logging/peer/state"),
        flag("route_target_auto_vni", "route-target/auto/vni").disruptive(),
        flag("anycast_gateway_mac_auto", "anycast-gateway/mac/auto").since("17.15").disruptive(),
        flag("multicast_advertise", "multicast/advertise"),
    ];
    within("l2vpn/l2vpn:evpn_cont", [within("evpn", settings), instances()])
})
.model("evpn");

fn replication_type() -> Node {
    leaf("replication_type", "replication-type/{}", one_of(&["ingress", "static", "p2mp", "mp2mp"])).disruptive()
}

fn instances() -> Node {
    let targets = |way: &str| {
        let path = format!("route-target-v2/{way}[rt-value={{}}]");
        leaf(format!("route_target_{way}s"), path, set_of(extended_community())).since("17.15")
    };
    let switch = || one_of(&["enable", "disable"]);
    let rows = [
        leaf("encapsulation", "encapsulation", one_of(&["vxlan", "mpls"])),
        replication_type(),
        leaf("rd", "rd/rd-value", extended_community()),
        leaf("auto_route_target", "auto-route-target_cont/auto-route-target-boolean", boolean())
            .default_to(true)
            .since("17.15"),
        targets("import"),
        targets("export"),
        choice(
            ["disable", "enable"].map(|it| flag(format!("ip_local_learning_{it}"), format!("ip/local-learning/{it}"))),
        ),
        leaf("default_gateway_advertise", "default-gateway/advertise", switch()),
        leaf("multicast_advertise", "multicast/advertise", one_of(&["enable", "disable", "sync-only"])),
    ];
    list(
        "instances",
        "evpn-instance/evpn/instance/instance[evpn-instance-num={number}]",
        [key("number", int(1, 65535)), enabled_group("vlan_based", "vlan-based", [all(rows).disruptive()])],
    )
    .disruptive()
}

pub(super) const INTERFACE_NVE: Family = Family::new("interface_nve", || {
    let flooding = choice([
        leaf("ipv4_multicast_group", "mcast-group/multicast-group-min", ipv4()).example("239.1.1.1"),
        all([
            flag("ingress_replication", "ir-cp-config/ingress-replication"),
            flag("local_routing", "ir-cp-config/local-routing").requires("ingress_replication"),
        ]),
    ]);
    list(
        "nves",
        "interface/nve[name={id}]",
        [
            key("id", int(1, 4096)).example(1),
            leaf("description", "description", text(200)),
            all([
                flag("shutdown", "shutdown"),
                flag("host_reachability_protocol_bgp", "host-reachability/protocol/bgp"),
                member("source_interface_type", one_of(&["Loopback"])),
                leaf("source_interface_id", "source-interface/{source_interface_type}", int(0, i32::MAX.into())),
            ])
            .disruptive(),
            members("vnis", "member", flooding),
            members("vni_vrfs", "member-in-one-line/member", leaf("vrf", "vrf", name()).required().permanent()),
        ],
    )
    .model("interfaces.nves")
    .disruptive()
})
.needs(&["interface_loopback", "interface_vlan", "vlan", "vrf"]);

fn members(name: &'static str, container: &str, settings: Node) -> Node {
    let vni = || int(LEAST_VNI, 16_777_215);
    let keys = [key("vni_from", vni()).example(10010), key("vni_to", vni()).optional().example(10019)];
    list(name, format!("{container}/vni[vni-range={{vni_from}}]"), [all(keys), settings.disruptive()])
        .or(format!("{container}/vni[vni-range={{vni_from}}-{{vni_to}}]"))
        .disruptive()
}
