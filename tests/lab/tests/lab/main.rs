//! The lab, tested from outside: through its command, through ncclient, and through a bare client of its own.

#![expect(clippy::unwrap_used, reason = "a helper fails the test that called it")]

mod client;
mod command;
mod datastores;
mod eos;
mod faults;
mod management;
mod nxos;
mod quirks;
mod schema;
mod sonic;
mod vendor;
