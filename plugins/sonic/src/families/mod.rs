//! The families. A key has the name of its field in CONFIG_DB wherever there is one.

mod bgp;
mod interfaces;
mod management;
mod overlay;
mod policy;
mod routing;

use linecard_sdk::Family;
pub(crate) use management::SYSTEM;

pub(crate) const ALL: &[Family] = &[
    bgp::BGP,
    interfaces::ETHERNET,
    interfaces::LOOPBACK,
    interfaces::PORT_CHANNEL,
    interfaces::SUBINTERFACE,
    interfaces::VLAN,
    interfaces::VLAN_INTERFACE,
    management::AAA,
    management::BANNER,
    management::DNS,
    management::LLDP,
    management::LOGGING,
    management::NTP,
    management::SNMP,
    management::SSH_SERVER,
    management::SYSTEM,
    overlay::ANYCAST_GATEWAY,
    overlay::MLAG,
    overlay::VXLAN,
    policy::ACCESS_LIST,
    policy::PREFIX_LIST,
    policy::ROUTE_MAP,
    routing::STATIC_ROUTE,
    routing::VRF,
];
