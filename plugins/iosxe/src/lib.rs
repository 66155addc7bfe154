//! The Linecard provider for Cisco IOS-XE, over NETCONF.

mod boot;
mod common;
mod families;
mod lowering;
mod management;
pub mod probe;
mod routing_terms;
pub mod session;
pub mod state;
mod vlan_database;
mod watch;

use linecard_sdk::netconf::{Host, Netconf};
use linecard_sdk::{Provider, Role};
pub use lowering::lower;
use session::Iosxe;

/// Paths in the tables continue from `/native`, and `x:` stands for the module `Cisco-IOS-XE-x`.
pub const MODEL: Netconf = Netconf::new("native:native", "http://cisco.com/ns/yang/Cisco-IOS-XE-{}")
    .namespaces(&[
        ("sisf", "http://cisco.com/ns/yang/ios-xe/sisf"),
        ("template", "http://cisco.com/ns/yang/ios-xe/template"),
    ])
    .amended_by(|session, family, state| {
        families::keep_own_unmodelled(family, state);
        vlan_database::amend(session, family, state)
    });

/// The provider over any session, so that tests can run it natively.
pub const fn provider<S>(session: S) -> Provider<Netconf<Iosxe<S>>> {
    Provider {
        name: "iosxe",
        version: env!("CARGO_PKG_VERSION"),
        platform: "iosxe",
        role: Role::Platform,
        driver: MODEL.over(Iosxe(session)),
        families: families::ALL,
    }
}

static PROVIDER: Provider<Netconf<Iosxe<Host>>> = provider(Host);

linecard_sdk::export!(
    PROVIDER,
    probe: || probe::probe(&Iosxe(Host)),
    save: || Iosxe(Host).save(),
    watch: |_, _| Ok(watch::feed(&linecard_sdk::bindings::netconf::capabilities())),
    lower: lower,
    state: || state::state(&Iosxe(Host)),
    query: |text| state::query(&Iosxe(Host), text),
    bootstrap: boot::kit,
);

#[cfg(test)]
#[path = "../../../tests/support/src/inputs.rs"]
#[allow(dead_code, unreachable_pub, reason = "several crates share the file")]
mod inputs;
#[cfg(test)]
mod properties;
