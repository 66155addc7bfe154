//! The common model in this platform's terms.

mod interfaces;
mod policy;
mod routing;
mod services;

use linecard_sdk::lower::{Given, Lowering};

/// The provider sends only what passes the strict check of its bodies, which refuses such a class.
const UNCONFIRMED: &str = "Cisco's Terraform provider does not write it, so only the YANG model of 9.3 could check it";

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
