//! The families: each one's section of the device model, those whose changes go first, and what it could cut off.

use linecard_sdk::prelude::*;

use crate::{lockout, table};

macro_rules! families {
    ($($name:ident $(in $section:literal)? $(after [$($need:ident),+])? $(guarding $guard:ident)?;)+) => {
        pub(crate) const ALL: &[Family] = &[$(
            Family::new(stringify!($name), || rows(stringify!($name)) $(.assess(lockout::$guard))?)
                $(.model($section))?
                $(.needs(&[$(stringify!($need)),+]))?
        ),+];

        const TABLES: &[(&str, &str)] =
            &[$((stringify!($name), include_str!(concat!("../tables/", stringify!($name), ".txt")))),+];
    };
}

families! {
    aaa in "aaa" after [feature, vrf] guarding login;
    analytics in "analytics" after [feature, ip_access_list, ipv6_access_list];
    arp in "arp" after [feature];
    banner in "banner";
    bfd in "bfd" after [feature, interface_loopback];
    bgp in "routing.bgp" after [feature, vrf, route_map, interface_loopback, interface_ethernet];
    cdp in "cdp";
    clock in "system.clock";
    community_list;
    dhcp in "dhcp" after [feature];
    dns in "dns";
    evpn in "evpn" after [feature, vlan, bgp];
    fabric_forwarding in "fabric_forwarding" after [feature];
    feature in "feature" after [feature_set];
    feature_set in "feature_set";
    hsrp after [interface_vlan, interface_subinterface];
    hypershield in "system.hypershield" after [feature, interface_loopback];
    interface_ethernet after [interface_port_channel] guarding interface;
    interface_loopback after [feature, vrf, ospf, ospfv3, isis, pim] guarding interface;
    interface_management after [feature] guarding management_port;
    interface_nve in "interfaces.nve" after [feature, vlan, evpn, interface_loopback];
    interface_port_channel after [system, interface_loopback, ip_access_list, ipv6_access_list, qos] guarding interface;
    interface_subinterface after [interface_ethernet] guarding interface;
    interface_vlan after [system, vlan, interface_loopback, ip_access_list, ipv6_access_list, qos, fabric_forwarding]
        guarding interface;
    ip_access_list;
    ip_prefix_list;
    ip_route after [vrf, interface_vlan, interface_subinterface];
    ipv6_access_list;
    ipv6_prefix_list;
    ipv6_route after [vrf, interface_vlan, interface_subinterface];
    isis after [feature, vrf, key_chain];
    key_chain;
    lldp in "lldp" after [feature];
    logging in "logging" after [vrf, interface_loopback];
    nd in "nd";
    netflow in "netflow" after [feature, interface_loopback];
    ntp in "ntp" after [vrf, interface_loopback];
    nxapi in "system.nxapi" after [vrf] guarding service;
    ospf after [feature, vrf, key_chain];
    ospfv3 after [feature, vrf];
    pim in "routing.pim" after [feature, vrf];
    ptp in "ptp" after [feature];
    qos in "qos" after [ip_access_list];
    route_map after [community_list, ip_access_list, ip_prefix_list, ipv6_prefix_list];
    security_group in "security_group" after [feature, vrf];
    sflow in "sflow" after [feature, vrf];
    snmp in "snmp" after [feature, vrf, interface_loopback];
    span after [vlan, interface_ethernet];
    spanning_tree in "spanning_tree";
    ssh in "system.ssh";
    system in "system" after [feature, ip_access_list];
    telemetry in "telemetry" after [feature, vrf];
    udld in "udld" after [feature];
    vlan in "vlan" after [feature];
    vpc in "vpc" after [feature, interface_ethernet];
    vrf after [feature, route_map];
}

pub(crate) fn table_of(family: &str) -> Result<table::Scope, linecard_sdk::Error> {
    let text = TABLES.iter().find(|(name, _)| *name == family).map_or("", |(_, text)| text);
    table::parse(text).map_err(|why| linecard_sdk::Error::Failed(format!("the table of {family} is wrong: {why}")))
}

/// A table that cannot be read has no rows, and fails every call that needs it.
fn rows(family: &str) -> Node {
    all(table_of(family).iter().flat_map(table::rows))
}
