//! The families, one file for each or for a close group.

mod aaa;
mod access_list_extended;
mod access_list_standard;
mod banner;
mod crypto;
mod dhcp;
mod discovery;
mod dot1x;
mod interfaces;
mod line;
mod logging;
mod ospf;
mod snmp_server;
mod snmp_traps;
mod spanning_tree;
mod system;
mod time;
mod vlan;

pub(crate) use interfaces::keep_own_unmodelled;
use linecard_sdk::Family;

#[rustfmt::skip]
pub(crate) const ALL: &[Family] = &[
    aaa::AAA,
    access_list_extended::ACCESS_LIST_EXTENDED,
    access_list_standard::ACCESS_LIST_STANDARD,
    banner::BANNER,
    crypto::CRYPTO_IKEV2_PROFILE,
    crypto::CRYPTO_IPSEC_PROFILE,
    crypto::CRYPTO_IPSEC_TRANSFORM_SET,
    dhcp::DHCP,
    discovery::CDP,
    discovery::LLDP,
    dot1x::DOT1X,
    interfaces::INTERFACE_ETHERNET,
    interfaces::INTERFACE_LOOPBACK,
    interfaces::INTERFACE_PORT_CHANNEL,
    interfaces::INTERFACE_SWITCHPORT,
    interfaces::INTERFACE_VLAN,
    line::LINE,
    logging::LOGGING,
    ospf::OSPF,
    snmp_server::SNMP_SERVER,
    spanning_tree::SPANNING_TREE,
    system::SYSTEM,
    time::CLOCK,
    time::NTP,
    vlan::VLAN,
];
