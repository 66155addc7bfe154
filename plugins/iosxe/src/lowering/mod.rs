//! The common model in this platform's terms.

mod interfaces;
mod interior;
mod overlay;
mod policy;
mod routing;
mod services;

use linecard_sdk::lower::Lowering;

pub fn lower(it: &Lowering<'_>) {
    interfaces::lower(it);
    routing::lower(it);
    interior::lower(it);
    overlay::lower(it);
    policy::lower(it);
    services::lower(it);
}
