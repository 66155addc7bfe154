//! The common model in this platform's terms.

mod interfaces;
mod policy;
mod routing;
mod services;

use linecard_sdk::lower::Lowering;
pub(crate) use policy::keep_filters;

/// The switch refuses to change what its models lack.
const UNMODELLED: &str = "CONFIG_DB has no model for it";

pub fn lower(it: &Lowering<'_>) {
    for section in ["certificates", "isis", "ospf", "pim", "users"] {
        it.section(section).lacking(UNMODELLED);
    }
    interfaces::lower(it);
    routing::lower(it);
    policy::lower(it);
    services::lower(it);
}
