//! Linecard as its users meet it. One binary, so that every test shares one API server and one call of `validate`.

#![cfg(test)]

mod agent;
mod bad_input;
mod bundles;
mod common;
mod day_two;
mod deletion;
mod devices;
mod drift;
mod eos;
mod every_key;
mod fabric;
mod family_suite;
mod field_faults;
mod first_boot;
mod history;
mod import;
mod install;
mod iosxe;
mod layers;
mod main_job;
mod network_as_code;
mod nxos;
mod ownership;
mod providers;
mod recovery;
mod review;
mod rollouts;
mod round_trip;
mod secrets;
mod shards;
mod sonic;
mod telemetry;
mod templates;
mod tenancy;
mod transactions;
mod watch;

/// Tests start in the order of their names, and this one has to be last.
#[test]
fn zz_every_payload_passes_its_vendors_validate() {
    println!("{} distinct payloads", linecard_e2e::vendor::validate_all());
}
