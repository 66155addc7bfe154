//! The `linecard` binary, against simulated devices.

#![cfg(test)]

mod apply;
mod bad_input;
mod desk;
mod files;
mod formats;
mod inventory;
mod repository;
mod schema;
mod shell;
mod sync;
mod vendor_examples;
