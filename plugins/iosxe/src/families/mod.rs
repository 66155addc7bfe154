//! The families, one file for each or for a close group.

mod aaa;
mod access_list_extended;
mod access_list_ipv6;
mod access_list_standard;
mod banner;
mod bgp;
mod bgp_lists;
mod class_map;
mod crypto;
mod dhcp;
mod discovery;
mod dot1x;
mod event_manager;
mod evpn;
mod interfaces;
mod isis;
mod line;
mod logging;
mod ospf;
mod pim;
mod policy_events;
mod policy_map;
mod prefix_list;
mod route_map;
mod snmp_server;
mod snmp_traps;
mod spanning_tree;
mod static_route;
mod system;
mod time;
mod vlan;
mod vrf;

pub(crate) use evpn::LEAST_VNI;
pub(crate) use interfaces::keep_own_unmodelled;
use linecard_sdk::Family;

#[rustfmt::skip]
pub(crate) const ALL: &[Family] = &[
    aaa::AAA,
    access_list_extended::ACCESS_LIST_EXTENDED,
    access_list_standard::ACCESS_LIST_STANDARD,
    banner::BANNER,
    bgp::BGP,
    bgp_lists::IP_AS_PATH_ACCESS_LIST,
    bgp_lists::IP_COMMUNITY_LIST,
    class_map::CLASS_MAP,
    crypto::CRYPTO_IKEV2_PROFILE,
    crypto::CRYPTO_IPSEC_PROFILE,
    crypto::CRYPTO_IPSEC_TRANSFORM_SET,
    dhcp::DHCP,
    discovery::CDP,
    discovery::LLDP,
    dot1x::DOT1X,
    event_manager::EVENT_MANAGER,
    evpn::EVPN,
    evpn::INTERFACE_NVE,
    interfaces::INTERFACE_ETHERNET,
    interfaces::INTERFACE_LOOPBACK,
    interfaces::INTERFACE_PORT_CHANNEL,
    interfaces::INTERFACE_SWITCHPORT,
    interfaces::INTERFACE_VLAN,
    isis::ISIS,
    line::LINE,
    logging::LOGGING,
    ospf::OSPF,
    pim::IPV6_PIM,
    pim::PIM,
    policy_map::POLICY_MAP,
    prefix_list::PREFIX_LIST,
    route_map::ROUTE_MAP,
    snmp_server::SNMP_SERVER,
    spanning_tree::SPANNING_TREE,
    static_route::STATIC_ROUTE,
    system::SYSTEM,
    time::CLOCK,
    time::NTP,
    vlan::VLAN,
    vrf::VRF,
];
