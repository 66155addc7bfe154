//! The Linecard provider for Cisco NX-OS, over NX-API REST.
//!
//! The families are the text files in `tables/`. [`Dme`] reads them from the device's tree of managed objects, and
//! writes the difference between two such trees.

mod api;
mod boot;
mod driver;
mod edit;
mod families;
mod guards;
mod lockout;
mod lowering;
mod object;
mod read;
mod render;
mod shorthand;
mod state;
mod strict;
mod table;

pub use api::Api;
pub use driver::Dme;
use linecard_sdk::http::Host;
use linecard_sdk::{Provider, Role};
pub use lowering::lower;

/// The provider over any session, so that tests can run it natively.
pub const fn provider<S>(session: S) -> Provider<Dme<S>> {
    Provider {
        name: "nxos",
        version: env!("CARGO_PKG_VERSION"),
        platform: "nxos",
        role: Role::Platform,
        driver: Dme(Api(session)),
        families: families::ALL,
    }
}

static PROVIDER: Provider<Dme<Host>> = provider(Host);

linecard_sdk::export!(PROVIDER, probe: || Api(Host).probe(), save: || Api(Host).save(), lower: lower, state: || Api(Host).state(), query: |text| Api(Host).query(text), bootstrap: boot::kit);

#[cfg(test)]
#[path = "../../../tests/support/src/inputs.rs"]
#[allow(dead_code, unreachable_pub, reason = "several crates share the file")]
mod inputs;
