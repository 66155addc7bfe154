//! VXLAN, the anycast gateway and MLAG.

use linecard_sdk::prelude::*;

use crate::kinds::{field, name, port, port_channel, vlan_id};
use crate::probe::{self, EVPN_MODELS};

pub(crate) const VXLAN: Family = Family::new("vxlan", || {
    let mappings = list(
        "mappings",
        "../VXLAN_TUNNEL_MAP[_={name}|map_{vni}_Vlan{vlan}]",
        [key("vlan", vlan_id()), member("vni", int(1, 16_777_215)).required().disruptive()],
    );
    list(
        "tunnels",
        "VXLAN_TUNNEL[_={name}]",
        [
            key("name", name()),
            field("src_ip", ip()).disruptive(),
            leaf("evpn_nvo", "../VXLAN_EVPN_NVO[_={}]/source_vtep={name}", name())
                .disruptive()
                .about("Gives the tunnel to EVPN."),
            mappings.plus("vlan=Vlan{vlan}").plus("vni={vni}").disruptive(),
        ],
    )
    .disruptive()
})
.needs(&["vlan", "vrf", "interface_loopback"]);

pub(crate) const ANYCAST_GATEWAY: Family = Family::new("anycast_gateway", || {
    leaf("gateway_mac", "SAG[_=GLOBAL]!/gateway_mac", mac()).with_feature(EVPN_MODELS).disruptive()
});

pub(crate) const MLAG: Family = Family::new("mlag", || {
    let members = list("members", "../MCLAG_INTERFACE[_={id}|{name}]", [key("name", port_channel())]);
    all([
        list(
            "domains",
            "MCLAG_DOMAIN[_={id}]",
            [
                key("id", int(1, 4095)).example(1),
                field("source_ip", ipv4()).disruptive(),
                field("peer_ip", ipv4()).disruptive(),
                field("peer_link", any_of([port_channel(), port()])).disruptive(),
                field("keepalive_interval", int(1, 60)).default_to(1).example(10),
                field("session_timeout", int(1, 3600)).default_to(30).example(60),
                members.plus("if_type=PortChannel").disruptive(),
            ],
        )
        .disruptive(),
        leaf("unique_ip_vlans", "MCLAG_UNIQUE_IP[_=Vlan{}]/unique_ip=enable", vlan_list()),
    ])
    .with_feature(probe::MLAG)
})
.needs(&["interface_port_channel", "interface_vlan"]);
