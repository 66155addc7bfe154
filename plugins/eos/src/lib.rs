//! The Linecard provider for Arista EOS, over eAPI.
//!
//! A path in a table is a command with members in it. [`Cli`] matches those against the running configuration, and
//! types the difference between two configurations into a session.

mod boot;
mod certificates;
mod config;
mod driver;
mod eapi;
mod families;
mod kinds;
mod lockout;
mod lowering;
mod password;
mod pattern;
mod read;
mod render;
mod rules;
mod script;
mod session;
mod state;

pub use driver::Cli;
pub use eapi::Eapi;
use linecard_sdk::bindings::transaction::{self, Abilities};
use linecard_sdk::bindings::types::Device;
use linecard_sdk::http::Host;
use linecard_sdk::{Error, Provider, Role};
pub use lowering::lower;

/// The provider over any session, so that tests can run it natively.
pub const fn provider<S>(session: S) -> Provider<Cli<S>> {
    Provider {
        name: "eos",
        version: env!("CARGO_PKG_VERSION"),
        platform: "eos",
        role: Role::Platform,
        driver: Cli(Eapi(session)),
        families: families::ALL,
    }
}

static PROVIDER: Provider<Cli<Host>> = provider(Host);

/// Configuration sessions, as the host asks for them.
pub struct Sessions;

impl transaction::Guest for Sessions {
    fn get_abilities(_: Device) -> Result<Abilities, Error> {
        Ok(Abilities { atomic: true, rollback_timer: true })
    }

    fn begin(_: Device, unique: String) -> Result<String, Error> {
        Eapi(Host).begin(&unique)
    }

    fn commit(_: Device, session: String, confirm_seconds: Option<u32>) -> Result<(), Error> {
        Eapi(Host).commit(&session, confirm_seconds)
    }

    fn confirm(_: Device, session: String) -> Result<(), Error> {
        Eapi(Host).commit(&session, None)
    }

    fn abort(_: Device, session: String) -> Result<(), Error> {
        Eapi(Host).abort(&session)
    }
}

linecard_sdk::export!(PROVIDER, probe: || Eapi(Host).probe(), save: || Eapi(Host).save(), transaction: Sessions, lower: lower, state: || Eapi(Host).state(), query: |text| Eapi(Host).query(text), bootstrap: boot::kit);

#[cfg(test)]
#[path = "../../../tests/support/src/inputs.rs"]
#[allow(dead_code, unreachable_pub, reason = "several crates share the file")]
mod inputs;
