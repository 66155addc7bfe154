//! What the tests of several crates share: where things are, child processes, and waiting.

#![expect(clippy::expect_used, clippy::panic, reason = "a helper fails the test that called it")]

mod locate;
mod process;
mod wait;

pub use locate::{cache, repo_root, shared, tool};
pub use process::{Daemon, free_port, run};
pub use wait::{eventually, eventually_within};
