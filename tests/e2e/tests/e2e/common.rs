//! The common model and the typed kinds, on all four platforms.

mod captured;
mod certificates;
mod fabric;
mod leaf;
mod matrix;
mod network_operator;
mod objects;
mod operations;

use linecard_e2e::{Arista, Device, Manifest, Nexus, Simulated, Sonic, Switch, object};
use linecard_lab::{eos, iosxe, nxos, sonic};
use linecard_sdk::lower::Lower;
use linecard_sdk::{Error, http};
use serde_json::Value;

/// What differs between the platforms, for a test that runs on each.
struct Platform<D: Device> {
    start: fn(&str) -> Simulated<D>,
    lower: Lower,
    /// The provider's check of one family's intent.
    normalize: fn(&str, Value) -> Result<Value, Error>,
    /// As intent names them, and as the device does.
    ports: [[&'static str; 2]; 5],
    /// All that is configured.
    configured: fn(&Simulated<D>) -> String,
}

const IOSXE: Platform<iosxe::Switch> = Platform {
    start: Switch::start,
    lower: linecard_iosxe::lower,
    normalize: |family, intent| linecard_iosxe::provider(linecard_sdk::netconf::Host).normalize(family, intent),
    ports: [
        ["Gi1/0/1", "GigabitEthernet1/0/1"],
        ["GigabitEthernet1/0/2"; 2],
        ["GigabitEthernet1/0/3"; 2],
        ["GigabitEthernet1/0/4"; 2],
        ["GigabitEthernet1/0/5"; 2],
    ],
    configured: |switch| switch.show(),
};
const NXOS: Platform<nxos::Switch> = Platform {
    start: Nexus::start,
    lower: linecard_nxos::lower,
    normalize: |family, intent| linecard_nxos::provider(http::Host).normalize(family, intent),
    ports: [["Ethernet1/1", "eth1/1"], ["eth1/2"; 2], ["eth1/3"; 2], ["eth1/4"; 2], ["eth1/5"; 2]],
    configured: |switch| Vec::from_iter(switch.configured()).join("\n"),
};
const EOS: Platform<eos::Switch> = Platform {
    start: Arista::start,
    lower: linecard_eos::lower,
    normalize: |family, intent| linecard_eos::provider(http::Host).normalize(family, intent),
    ports: [["Ethernet1"; 2], ["Ethernet2"; 2], ["Ethernet3"; 2], ["Ethernet4"; 2], ["Ethernet5"; 2]],
    configured: |switch| switch.show(),
};
const SONIC: Platform<sonic::Switch> = Platform {
    start: Sonic::start,
    lower: linecard_sonic::lower,
    normalize: |family, intent| linecard_sonic::provider(linecard_sonic::Host).normalize(family, intent),
    ports: [["Ethernet0"; 2], ["Ethernet4"; 2], ["Ethernet8"; 2], ["Ethernet12"; 2], ["Ethernet16"; 2]],
    configured: |switch| switch.show(),
};

impl<D: Device> Platform<D> {
    /// Puts its own ports in place of those of a Catalyst.
    fn with_its_ports(&self, text: &str) -> String {
        let rename = |text: String, (number, [name, _]): (usize, &[&str; 2])| {
            text.replace(&format!("GigabitEthernet1/0/{number}"), name)
        };
        (1..).zip(&self.ports).fold(text.to_owned(), rename)
    }

    fn leaf(&self) -> Vec<Manifest> {
        Manifest::all_in(&self.with_its_ports(include_str!("../../../../examples/leaf/leaf.yaml")))
    }
}

/// An object of a typed kind, for the device `leaf1`.
fn typed(kind: &str, name: &str, spec: &str) -> Manifest {
    object(kind, name, spec).with("deviceRef: {name: leaf1}")
}

/// The lines that only one of two configurations has.
fn differing<'a>(one: &'a str, other: &'a str) -> Vec<&'a str> {
    let only_in = |one: &'a str, other: &'a str| one.lines().filter(move |line| !other.lines().any(|it| it == *line));
    only_in(one, other).chain(only_in(other, one)).collect()
}
