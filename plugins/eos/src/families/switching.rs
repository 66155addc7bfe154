//! VLANs, spanning tree, MLAG and VXLAN.

use linecard_sdk::prelude::*;

use super::section;
use crate::kinds::{clause, description, interface, name, switch, vlan_id, vrf_clause};

pub(crate) const VLAN: Family = Family::new("vlan", || {
    list(
        "vlans",
        "vlan {id}",
        [
            key("id", vlan_id()).example(10),
            leaf("name", "name = {}", word(32)),
            leaf("state", "state = {}", one_of(&["active", "suspend"])).default_to("active").disruptive(),
            leaf("trunk_groups", "trunk group {}", set_of(name())),
        ],
    )
    .permanent_if(|vlan| vlan["id"] == 1)
    .disruptive()
    .model("vlans")
});

pub(crate) const SPANNING_TREE: Family = section("spanning_tree", || {
    let priority = |line| leaf("priority", line, priority()).default_to(32768).example(4096);
    all([
        leaf("mode", "spanning-tree mode = {}", one_of(&["mstp", "rstp", "rapid-pvst", "none"]))
            .default_to("mstp")
            .disruptive(),
        leaf("no_spanning_tree_vlan", "no spanning-tree vlan-id {}", vlan_set()),
        switch("root_super", "spanning-tree root super"),
        switch("loop_guard_default", "spanning-tree guard loop default"),
        group(
            "edge_port",
            "",
            [
                switch("bpduguard_default", "spanning-tree edge-port bpduguard default"),
                switch("bpdufilter_default", "spanning-tree edge-port bpdufilter default"),
            ],
        ),
        leaf("rstp_priority", "spanning-tree priority = {}", self::priority()).default_to(32768).when("mode", "rstp"),
        list(
            "mst_instances",
            ".",
            [key("id", int(0, 4094)), priority("spanning-tree mst {id} priority = {}").when("mode", "mstp")],
        )
        .seen_at("priority"),
        group(
            "mst",
            "",
            [group(
                "configuration",
                "spanning-tree mst configuration!",
                [
                    leaf("name", "name = {}", word(32)),
                    leaf("revision", "revision = {}", int(0, 65535)).default_to(0),
                    list(
                        "instances",
                        "instance {id} vlan {vlans}",
                        [key("id", int(1, 4094)), clause("vlans", vlan_set())],
                    ),
                ],
            )],
        ),
    ])
});

fn priority() -> Kind {
    custom("a multiple of 4096, up to 61440", "4096", |text| {
        text.parse::<u16>().ok().filter(|priority| priority % 4096 == 0).map(Into::into)
    })
}

pub(crate) const MLAG_CONFIGURATION: Family = section("mlag_configuration", || {
    let delay = |name, line| leaf(name, line, any_of([int(0, 86400), one_of(&["infinity"])]));
    within(
        "mlag configuration!",
        [
            leaf("domain_id", "domain-id = {}", name()).disruptive(),
            leaf("heartbeat_interval", "heartbeat-interval = {}", int(1000, 30000)).default_to(4000),
            leaf("local_interface", "local-interface = {}", interface_name(&["Vlan"])).disruptive(),
            leaf("peer_address", "peer-address = {}", ip()).disruptive(),
            group(
                "peer_address_heartbeat",
                "peer-address heartbeat = {peer_ip} (vrf <vrf>)",
                [clause("peer_ip", ip()), vrf_clause()],
            ),
            leaf("peer_link", "peer-link = {}", interface_name(&["Port-Channel", "Ethernet"])).disruptive(),
            leaf(
                "dual_primary_detection_delay",
                "dual-primary detection delay = {} action errdisable all-interfaces",
                int(0, 86400),
            ),
            delay("reload_delay_mlag", "reload-delay mlag = {}"),
            delay("reload_delay_non_mlag", "reload-delay non-mlag = {}"),
        ],
    )
})
.needs(&["interface_vlan", "interface_port_channel"]);

pub(crate) const ANYCAST_GATEWAY: Family = Family::new("anycast_gateway", || {
    leaf("ip_virtual_router_mac_address", "ip virtual-router mac-address = {}", mac())
        .disruptive()
        .model("ip_virtual_router_mac_address")
});

pub(crate) const VXLAN_INTERFACE: Family = section("vxlan_interface", || {
    let vni = |line| leaf("vni", line, int(1, 16_777_215)).disruptive();
    let flood_group = leaf("flood_group", "vxlan vlan {id} flood group = {}", ipv4()).example("239.1.1.1").disruptive();
    let vxlan = [
        leaf("source_interface", "vxlan source-interface = {}", interface()).disruptive(),
        leaf("mlag_source_interface", "vxlan mlag source-interface = {}", interface()).disruptive(),
        leaf(
            "virtual_router_encapsulation_mac_address",
            "vxlan virtual-router encapsulation mac-address = {}",
            any_of([one_of(&["mlag-system-id"]), mac()]),
        ),
        leaf("udp_port", "vxlan udp-port = {}", int(1024, 65535)).default_to(4789).disruptive(),
        list("vlans", ".", [key("id", vlan_id()), vni("vxlan vlan {id} vni = {}"), flood_group])
            .seen_at("vni")
            .disruptive(),
        list("vrfs", ".", [key("name", name()), vni("vxlan vrf {name} vni = {}")]).seen_at("vni").disruptive(),
        leaf("flood_vteps", "vxlan flood vtep = <*>", set_of(ip())),
    ];
    group("vxlan1", "interface Vxlan1!", [description(), group("vxlan", "", vxlan)])
})
.needs(&["vlan", "vrf", "interface_loopback"]);
