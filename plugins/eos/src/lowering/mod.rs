//! The common model in this platform's terms.

mod interfaces;
mod interior;
mod management;
mod policy;
mod routing;
mod services;

use linecard_sdk::lower::Lowering;

pub fn lower(it: &Lowering<'_>) {
    interfaces::lower(it);
    routing::lower(it);
    interior::lower(it);
    policy::lower(it);
    services::lower(it);
    management::lower(it);
}
