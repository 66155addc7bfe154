//! What the tests of several crates share: where things are, child processes, waiting, and inputs for parsers.

#![expect(clippy::expect_used, clippy::panic, reason = "a helper fails the test that called it")]

mod gnmi;
mod guest;
pub mod inputs;
mod locate;
mod netconfd;
mod process;
mod registry;
mod tls;
mod wait;
mod web;

pub use gnmi::GnmiServer;
pub use guest::{component, courier, misfit, patched};
pub use locate::{cache, has_tools, repo_root, shared, skip, tool};
pub use netconfd::Netconfd;
pub use process::{Daemon, free_port, run};
pub use registry::{Cosign, Registry, SignatureFormat};
pub use tls::{Authority, Certified};
pub use wait::{eventually, eventually_within};
pub use web::{Answer, Asked, WebServer};
