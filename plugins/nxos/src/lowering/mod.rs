//! The common model in this platform's terms.

mod interfaces;
mod policy;
mod routing;
mod services;

use linecard_sdk::lower::{Given, Lowering};

pub fn lower(it: &Lowering<'_>) {
    interfaces::lower(it);
    routing::lower(it);
    policy::lower(it);
    services::lower(it);
}

fn enable(it: &Lowering<'_>, features: &[&str], from: &Given<'_>) {
    features.iter().for_each(|feature| _ = it.family("feature").set(feature, true, from));
}
