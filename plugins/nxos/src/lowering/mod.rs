//! The common model in this platform's terms.

mod interfaces;
mod policy;
mod routing;
mod services;

use linecard_sdk::lower::{Given, Lowering};

/// Writing such a class would rest on a guess at its name on the wire.
const UNCONFIRMED: &str = "its class is known only from the YANG model of 9.3, not from NX-API REST";

const UNMODELLED: &str = "the vendor's models name no class for it";

pub fn lower(it: &Lowering<'_>) {
    interfaces::lower(it);
    routing::lower(it);
    policy::lower(it);
    services::lower(it);
}

fn enable(it: &Lowering<'_>, features: &[&str], from: &Given<'_>) {
    features.iter().for_each(|feature| _ = it.family("feature").set(feature, true, from));
}
