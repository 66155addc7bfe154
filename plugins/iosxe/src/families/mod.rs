//! The families, one file for each or for a close group.

mod banner;
mod logging;
mod system;
mod vlan;

use linecard_sdk::Family;

#[rustfmt::skip]
pub(crate) const ALL: &[Family] = &[
    banner::BANNER,
    logging::LOGGING,
    system::SYSTEM,
    vlan::VLAN,
];
