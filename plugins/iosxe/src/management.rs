//! What Linecard's own session depends on.

use linecard_sdk::prelude::*;

/// The full name of the interface that held the address in use when the session opened.
pub(crate) fn management_interface(device: &Device) -> Option<&str> {
    device.details["addresses"].as_array()?.iter().find(|pair| device.is_reached_at(&pair[0]))?[1].as_str()
}

/// The verdict on a change that cuts the session's path.
pub(crate) fn lockout(what: &str) -> Option<(Impact, String)> {
    Some((Impact::Lockout, format!("Linecard reaches the device through this {what}")))
}
