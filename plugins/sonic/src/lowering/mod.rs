//! The common model in this platform's terms.

mod interfaces;
mod policy;
mod routing;
mod services;

use linecard_sdk::lower::Lowering;
pub(crate) use policy::keep_filters;

pub fn lower(it: &Lowering<'_>) {
    interfaces::lower(it);
    routing::lower(it);
    policy::lower(it);
    services::lower(it);
}
