//! The families, one file for each or for a close group.

mod access_list_extended;
mod banner;
mod interface_ethernet;
mod logging;
mod ospf;
mod snmp_server;
mod snmp_traps;
mod spanning_tree;
mod system;
mod vlan;

use linecard_sdk::Family;

#[rustfmt::skip]
pub(crate) const ALL: &[Family] = &[
    access_list_extended::ACCESS_LIST_EXTENDED,
    banner::BANNER,
    interface_ethernet::INTERFACE_ETHERNET,
    logging::LOGGING,
    ospf::OSPF,
    snmp_server::SNMP_SERVER,
    spanning_tree::SPANNING_TREE,
    system::SYSTEM,
    vlan::VLAN,
];
