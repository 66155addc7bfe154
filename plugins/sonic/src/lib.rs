//! The Linecard provider for community SONiC, over gNMI with the origin `sonic-db`.
//!
//! CONFIG_DB is shown to the SDK as a tree with an element for each entry, so paths read `TABLE[_=a|{b}]/field`.

mod boot;
mod database;
mod diagnosis;
mod driver;
mod families;
mod gnmi;
mod kinds;
mod lockout;
mod lowering;
mod patch;
mod probe;
mod state;
mod tree;

pub use driver::ConfigDb;
pub use gnmi::{Gnmi, Host};
use linecard_sdk::{Provider, Role};
pub use lowering::lower;
pub use probe::probe;
pub use state::{query, state};

/// The provider over any session, so that tests can run it natively.
pub const fn provider<S>(session: S) -> Provider<ConfigDb<S>> {
    Provider {
        name: "sonic",
        version: env!("CARGO_PKG_VERSION"),
        platform: "sonic",
        role: Role::Platform,
        driver: ConfigDb(session),
        families: families::ALL,
    }
}

static PROVIDER: Provider<ConfigDb<Host>> = provider(Host);

linecard_sdk::export!(
    PROVIDER,
    probe: || probe(&Host),
    // Every Set has saved already.
    save: || Ok(()),
    watch: |device, families| driver::feed(&PROVIDER, device, families),
    lower: lower,
    state: || state(&Host),
    query: |text| query(&Host, text),
    bootstrap: boot::kit,
);

#[cfg(test)]
#[path = "../../../tests/support/src/inputs.rs"]
#[allow(dead_code, unreachable_pub, reason = "several crates share the file")]
mod inputs;
