//! The provider, run natively against Cisco's models.
//!
//! `LINECARD_FAMILIES=vlan,logging` narrows the generated tests to some families.

#![cfg(test)]

mod access;
mod behaviour;
mod bench;
mod coverage;
mod datastore;
mod every_key;
mod interfaces;
mod model;
mod paths;
mod policy;
mod routing;
mod session;
