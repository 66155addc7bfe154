//! The families. Their keys are those of the structured configuration of Arista's AVD.

mod aaa;
mod bgp;
mod interfaces;
mod isis;
mod management;
mod monitoring;
mod multicast;
mod policy;
mod routing;
mod switching;
mod system;

use linecard_sdk::prelude::*;
pub(crate) use management::MANAGEMENT_SECURITY;
pub(crate) use system::{NTP, SYSTEM, spare_other_servers};

pub(crate) const ALL: &[Family] = &[
    aaa::AAA,
    aaa::USER,
    bgp::ROUTER_BGP,
    crate::certificates::FAMILY,
    interfaces::ETHERNET,
    interfaces::LOOPBACK,
    interfaces::MANAGEMENT,
    interfaces::PORT_CHANNEL,
    interfaces::VLAN,
    isis::ROUTER_ISIS,
    management::MANAGEMENT_API_GNMI,
    management::MANAGEMENT_SECURITY,
    management::MANAGEMENT_SSH,
    monitoring::LLDP,
    monitoring::LOGGING,
    monitoring::SNMP_SERVER,
    multicast::ROUTER_MULTICAST,
    multicast::ROUTER_PIM_SPARSE_MODE,
    policy::ACCESS_LIST,
    policy::PREFIX_LIST,
    policy::ROUTE_MAP,
    routing::IP_DHCP_RELAY,
    routing::ROUTER_OSPF,
    routing::STATIC_ROUTE,
    routing::VRF,
    switching::ANYCAST_GATEWAY,
    switching::MLAG_CONFIGURATION,
    switching::SPANNING_TREE,
    switching::VLAN,
    switching::VXLAN_INTERFACE,
    system::BANNERS,
    system::DNS,
    system::NTP,
    system::SYSTEM,
];

/// A family whose document is the top-level key of its own name.
const fn section(name: &'static str, rows: fn() -> Node) -> Family {
    Family::new(name, rows).model(name)
}
