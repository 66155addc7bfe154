//! The harness of the end-to-end tests: the real `linecard` binary, simulated devices and a real API server.
//!
//! ```no_run
//! use linecard_e2e::{Cluster, config, vlans};
//!
//! let cluster = Cluster::shared();
//! let switch = cluster.switch("sw1");
//! cluster.apply(config("vlans", "sw1", &vlans(&["10 DATA"]))).reaches("InSync");
//! assert_eq!(switch.vlans(), ["10 DATA"]);
//! switch.is_left_alone();
//! ```
//!
//! Use [`Cli`] when no cluster is needed. Nothing here sleeps: to show that something does not happen, wait until the
//! device has been read again. Every edit that reaches a [`Simulated`] device goes to its vendor's `validate`.

#![expect(clippy::expect_used, clippy::panic, reason = "a helper fails the test that called it")]

mod binary;
pub mod chart;
mod cli;
mod cluster;
mod device;
mod eos;
mod iosxe;
mod manifest;
mod nxos;
mod object;
mod operator;
mod process;
mod relay;
mod replica;
mod sonic;
pub mod vendor;
mod wait;

pub use binary::linecard;
pub use cli::{Cli, Outcome};
pub use cluster::Cluster;
pub use device::Simulated;
pub use eos::Arista;
pub use iosxe::{Switch, native};
pub use linecard_lab::{Device, Effect, Fault, Rule, Step};
pub use manifest::{Manifest, config, config_map, object, port, secret, vlans, yaml};
pub use nxos::Nexus;
pub use object::{Object, Status};
pub use relay::Relay;
pub use replica::Replica;
pub use sonic::Sonic;
pub use wait::{assert_mentions, block_on, until, until_eq};

/// Chooses the cryptography that TLS clients use.
pub fn use_ring() {
    // This fails only if one is installed already.
    #[expect(deprecated, reason = "ring is the one implementation that the workspace builds")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
