//! What Linecard's own session depends on.

use linecard_sdk::packet_filter::withdraws_a_permit;
use linecard_sdk::prelude::*;

/// The VRFs that a device is built with for its management port.
const BUILT_IN_VRFS: [&str; 2] = ["Mgmt-vrf", "Mgmt-intf"];

/// What the probe noted of the address in use: itself, its interface, its VRF and its access lists.
fn address_in_use(device: &Device) -> Option<&Value> {
    device.details["addresses"].as_array()?.iter().find(|noted| device.is_reached_at(&noted[0]))
}

/// The full name of the interface that held the address in use when the session opened.
pub(crate) fn management_interface(device: &Device) -> Option<&str> {
    address_in_use(device)?[1].as_str()
}

/// Whether the address in use is in this VRF, or for `None` in the global table.
///
/// A leased or translated address is on no interface, and is presumed to be that of the management port.
pub(crate) fn is_management_table(device: &Device, vrf: Option<&str>) -> bool {
    match address_in_use(device) {
        Some(noted) => noted[2].as_str() == vrf,
        None => vrf.is_some_and(|vrf| BUILT_IN_VRFS.contains(&vrf)),
    }
}

/// Judges an edit of an access list, or its deletion.
pub(crate) fn protect_filter(review: &Review<'_>) -> Option<(Impact, String)> {
    let [before, after] = [&review.change.before, &review.change.after].map(|it| it.as_ref()?.as_array());
    if review.below.is_empty() && review.change.after.is_none() {
        return Some((Impact::Disruptive, "an interface or a line that still names it lets everything through".into()));
    }
    let is_in_the_way = address_in_use(review.device)?[3].as_array()?.contains(&review.entry["name"]);
    let why = "Linecard reaches the device through this list, and renumbering takes permits out of it for a moment";
    (is_in_the_way && withdraws_a_permit(before?, after?)).then(|| (Impact::Lockout, why.into()))
}

/// The gateway is the way back for a switch that does not route.
pub(crate) fn protect_gateway(review: &Review<'_>) -> Option<(Impact, String)> {
    let is_used = review.observed["ip_routing"] != true && is_management_table(review.device, None);
    lockout("gateway").filter(|_| is_used && review.change.after.is_none())
}

/// The verdict on a change that cuts the session's path.
pub(crate) fn lockout(what: &str) -> Option<(Impact, String)> {
    Some((Impact::Lockout, format!("Linecard reaches the device through this {what}")))
}
