//! VLANs, ports, port channels, loopbacks, routed VLANs and subinterfaces.

use linecard_sdk::kind::Vlans;
use linecard_sdk::prelude::*;

use crate::kinds::{ENABLED, admin_status, field, loopback, port, port_channel, prefix, vlan_id, vrf_name, worded};
use crate::lockout;
use crate::probe::EVPN_MODELS;

pub(crate) const VLAN: Family = Family::new("vlan", || {
    list(
        "vlans",
        "VLAN[_=Vlan{id}]",
        [
            key("id", vlan_id()),
            field("description", text(255)),
            field("alias", text(255)),
            field("mtu", int(68, 9216)).disruptive(),
            admin_status(),
            field("dhcp_servers", set_of(ipv4())).about("A change restarts the relay."),
            leaf("dhcpv6_servers", "../DHCP_RELAY[_=Vlan{id}]!/dhcpv6_servers", set_of(ipv6())),
        ],
    )
    .plus("vlanid={id}")
    .disruptive()
});

pub(crate) const ETHERNET: Family = Family::new("interface_ethernet", || {
    list(
        "ethernets",
        "PORT[_={name}]",
        [
            key("name", port()),
            field("description", text(255)),
            admin_status().default_to("down"),
            field("mtu", int(68, 9216)).disruptive(),
            field("speed", int(1, 1_600_000)).permanent().disruptive().about("In Mbit/s."),
            field("fec", one_of(&["rs", "fc", "none", "auto"])).disruptive(),
            worded("autoneg", &[("true", "on"), ("false", "off")]).disruptive(),
            leaf("port_channel", "../PORTCHANNEL_MEMBER[_={}|{name}]", port_channel()).disruptive(),
            switched(),
            routed("INTERFACE"),
        ],
    )
    .check(has_one_role)
    .permanent()
    .assess(lockout::interface)
})
.needs(&["vlan", "vrf", "interface_port_channel"]);

pub(crate) const PORT_CHANNEL: Family = Family::new("interface_port_channel", || {
    let segment = [
        field("type", one_of(&["TYPE_3_MAC_BASED", "TYPE_0_OPERATOR_CONFIGURED"])).example("TYPE_3_MAC_BASED"),
        field("esi", matching("AUTO|([0-9a-f]{2}:){9}[0-9a-f]{2}", "AUTO")),
    ];
    list(
        "port_channels",
        "PORTCHANNEL[_={name}]",
        [
            key("name", port_channel()),
            admin_status().required(),
            field("description", text(255)),
            field("mtu", int(68, 9216)).disruptive(),
            field("min_links", int(1, 1024)),
            field("fallback", boolean()),
            field("fast_rate", boolean()),
            field("system_mac", mac()).with_feature(EVPN_MODELS).disruptive(),
            group(
                "ethernet_segment",
                "../EVPN_ETHERNET_SEGMENT[_={name}]!",
                [together(segment), field("df_pref", int(1, 65535)).default_to(32767).requires("type").requires("esi")],
            )
            .with_feature(EVPN_MODELS)
            .assess(crate::kinds::may_go_unread),
            switched(),
            routed("PORTCHANNEL_INTERFACE"),
        ],
    )
    .check(has_one_role)
    .disruptive()
    .assess(lockout::interface)
})
.needs(&["vlan", "vrf"]);

pub(crate) const LOOPBACK: Family = Family::new("interface_loopback", || {
    let stays_where_it_is =
        |loopback: &Value| match loopback["name"] == FIRST_LOOPBACK && loopback.get("vrf_name").is_some() {
            true => Err("Loopback0 cannot be removed, which a move to a VRF needs".into()),
            false => Ok(()),
        };
    list(
        "loopbacks",
        "LOOPBACK_INTERFACE[_={name}]",
        [
            key("name", loopback()),
            admin_status().default_to("up"),
            field("vrf_name", vrf_name()).disruptive(),
            addresses("../LOOPBACK_INTERFACE[_={name}|{}]"),
        ],
    )
    .permanent_if(|loopback| loopback["name"] == FIRST_LOOPBACK)
    .check(stays_where_it_is)
    .disruptive()
    .assess(lockout::interface)
})
.needs(&["vrf"]);

const FIRST_LOOPBACK: &str = "Loopback0";

pub(crate) const VLAN_INTERFACE: Family = Family::new("interface_vlan", || {
    list(
        "vlans",
        "VLAN_INTERFACE[_=Vlan{id}]",
        [
            key("id", vlan_id()),
            routing_fields(),
            addresses("../VLAN_INTERFACE[_=Vlan{id}|{}]"),
            worded("proxy_arp", ENABLED),
            field("static_anycast_gateway", boolean()).with_feature(EVPN_MODELS).default_to(false).disruptive(),
        ],
    )
    .disruptive()
    .assess(lockout::interface)
})
.needs(&["vlan", "vrf", "anycast_gateway"]);

pub(crate) const SUBINTERFACE: Family = Family::new("interface_subinterface", || {
    list(
        "subinterfaces",
        "VLAN_SUB_INTERFACE[_={name}]",
        [
            key("name", matching(r"(Ethernet|Eth|PortChannel|Po)[0-9]{1,4}\.[1-9][0-9]{0,3}", "Ethernet0.100")),
            field("vlan", int(1, 4094)).disruptive().about("The tag, for a short name. A long name ends in its tag."),
            admin_status(),
            routing_fields(),
            addresses("../VLAN_SUB_INTERFACE[_={name}|{}]"),
        ],
    )
    .check(has_a_usable_name)
    .disruptive()
    .assess(lockout::interface)
})
.needs(&["interface_ethernet"]);

const LONGEST_NAME: usize = 15;

fn has_a_usable_name(subinterface: &Value) -> Result<(), String> {
    let name = subinterface["name"].as_str().unwrap_or_default();
    let is_long = ["Ethernet", "PortChannel"].iter().any(|start| name.starts_with(start));
    if name.len() > LONGEST_NAME {
        Err(format!("a name has at most {LONGEST_NAME} characters; shorten it as in Eth0.100 or Po1.100"))
    } else if !is_long && subinterface.get("vlan").is_none() {
        Err("a short name needs a vlan".into())
    } else {
        Ok(())
    }
}

fn has_one_role(port: &Value) -> Result<(), String> {
    let roles: [&[&str]; 3] =
        [&["port_channel"], &["untagged_vlan", "tagged_vlans"], &["addresses", "vrf_name", "ipv6_use_link_local_only"]];
    let is_set = |name: &&&str| port.get(name).is_some_and(|it| *it != false && it != "none" && *it != json!([]));
    match roles.iter().filter_map(|names| names.iter().find(is_set)).collect::<Vec<_>>()[..] {
        [one, other, ..] => Err(format!("{one} cannot be set together with {other}")),
        _ if is_tagged_too(port) == Some(true) => Err("untagged_vlan cannot be among tagged_vlans".into()),
        _ => Ok(()),
    }
}

fn is_tagged_too(port: &Value) -> Option<bool> {
    Some(Vlans::from_value(&port["tagged_vlans"])?.contains(port["untagged_vlan"].as_u64()?.try_into().ok()?))
}

fn switched() -> Node {
    let not_the_first = |vlans: &Value| match Vlans::from_value(vlans).is_some_and(|vlans| vlans.contains(1)) {
        true => Err("SONiC has no VLAN 1".into()),
        false => Ok(()),
    };
    all([
        leaf("untagged_vlan", "../VLAN_MEMBER[_=Vlan{}|{name}]/tagging_mode=untagged", vlan_id()).disruptive(),
        leaf("tagged_vlans", "../VLAN_MEMBER[_=Vlan{}|{name}]/tagging_mode=tagged", vlan_list())
            .default_to("none")
            .check(not_the_first),
    ])
}

/// A port is routed while it has an entry in this table, which its addresses need.
fn routed(table: &str) -> Node {
    let entry = format!("../{table}[_={{name}}]!");
    all([within(entry.clone(), [routing_fields()]), addresses(format!("../{table}[_={{name}}|{{}}]")).plus(entry)])
}

fn routing_fields() -> Node {
    all([
        field("vrf_name", vrf_name()).disruptive(),
        worded("ipv6_use_link_local_only", &[("true", "enable"), ("false", "disable")]).default_to(false),
    ])
}

fn addresses(path: impl Into<String>) -> Node {
    leaf("addresses", path.into(), set_of(prefix())).disruptive()
}
