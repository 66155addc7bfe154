//! The SDK as a provider uses it.

#![cfg(test)]

#[path = "../../../../tests/support/src/inputs.rs"]
#[allow(dead_code, unreachable_pub, reason = "several crates share the file")]
mod inputs;
mod netconf_properties;
mod tables;
mod value_properties;
