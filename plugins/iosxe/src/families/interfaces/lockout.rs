//! Changes to interfaces that would cut Linecard's own session.

use std::collections::BTreeMap;

use linecard_sdk::kind::Vlans;
use linecard_sdk::prelude::*;

use crate::management::{lockout, management_interface};

/// For a list of interfaces or of subinterfaces.
pub(super) fn protect_address(review: &Review<'_>) -> Option<(Impact, String)> {
    let Review { device, entry, change, .. } = review;
    let holds = |value: &Value| device.is_reached_at(value);
    let cuts = match review.below {
        "" => change.after.is_none() && carries_session(device, entry),
        "shutdown" => change.after == Some(true.into()) && carries_session(device, entry),
        "switchport.enable" | "port_channel_id" => carries_session(device, entry),
        "vrf_forwarding" | "encapsulation_dot1q_vlan_id" => has_session_address(device, entry),
        "ipv4.address" | "ipv4.address_mask" => has_session_as_primary(device, entry),
        "ipv4.address_dhcp" | "ipv4.unnumbered_interface_id" => {
            device.address.is_some_and(|address| address.is_ipv4()) && has_session_address(device, entry)
        }
        "ipv4.secondary_addresses" => change.before.as_ref().is_some_and(|it| holds(&it["address"])),
        "ipv6.addresses" => change.before.as_ref().is_some_and(|it| holds(&it["prefix"])),
        "ipv4.access_group_in" | "ipv4.access_group_out" if change.after.is_some() => {
            let warning = "filters the interface through which Linecard reaches the device";
            return has_session_address(device, entry).then(|| (Impact::Disruptive, warning.into()));
        }
        _ => false,
    };
    lockout("interface").filter(|_| cuts)
}

fn carries_session(device: &Device, interface: &Value) -> bool {
    entries(&interface["subinterfaces"]).chain([interface]).any(|it| has_session_address(device, it))
}

fn has_session_address(device: &Device, interface: &Value) -> bool {
    let secondary = entries(&interface["ipv4"]["secondary_addresses"]).map(|it| &it["address"]);
    let ipv6 = entries(&interface["ipv6"]["addresses"]).map(|it| &it["prefix"]);
    has_session_as_primary(device, interface) || secondary.chain(ipv6).any(|address| device.is_reached_at(address))
}

/// A leased address is not in the configuration, so it is presumed in use when no configured one is.
fn has_session_as_primary(device: &Device, interface: &Value) -> bool {
    let may_be_leased = interface["ipv4"]["address_dhcp"] == true && management_interface(device).is_none();
    may_be_leased || device.is_reached_at(&interface["ipv4"]["address"])
}

/// For the lists of `interface_switchport`. Which port the session comes in by is not known, so it is a lockout
/// only when no other port could bring it. An access port is not taken for a way round a trunk.
pub(super) fn protect_vlan(review: &Review<'_>) -> Option<(Impact, String)> {
    let Review { device, entry, change, observed, desired, .. } = review;
    let vlan: u16 = management_interface(device)?.strip_prefix("Vlan")?.parse().ok()?;
    let before = Switchport::of(entry);
    let wanted: BTreeMap<_, _> = ports(desired).map(|port| (identity(port), port)).collect();
    let after = change.after.as_ref().unwrap_or(&Value::Null);
    let as_desired = |port| Switchport::of(port).under(wanted.get(&identity(port)).copied().unwrap_or(&Value::Null));
    let afterwards = match review.below {
        "switchport.mode" => Switchport { mode: after, ..as_desired(entry) },
        "switchport.access_vlan" => Switchport { access_vlan: after, ..as_desired(entry) },
        "switchport.trunk_allowed_vlans" => Switchport { allowed: after, ..as_desired(entry) },
        _ => return None,
    };
    if !before.carries(vlan) || afterwards.carries(vlan) {
        return None;
    }
    let mut others = ports(observed).filter(|port| identity(port) != identity(entry)).map(as_desired);
    if others.any(|other| (other.is_trunk() || !before.is_trunk()) && other.carries(vlan)) {
        return Some((Impact::Disruptive, format!("stops carrying VLAN {vlan}, by which Linecard reaches the device")));
    }
    lockout("port")
}

/// The settings that decide which VLANs a port carries. Each is null when it is not set.
struct Switchport<'a> {
    mode: &'a Value,
    access_vlan: &'a Value,
    allowed: &'a Value,
}

impl<'a> Switchport<'a> {
    fn of(port: &'a Value) -> Self {
        let setting = |name| &port["switchport"][name];
        Self { mode: setting("mode"), access_vlan: setting("access_vlan"), allowed: setting("trunk_allowed_vlans") }
    }

    fn under(self, wanted: &'a Value) -> Self {
        let (wanted, pick) = (Self::of(wanted), |new: &'a Value, old| if new.is_null() { old } else { new });
        Self {
            mode: pick(wanted.mode, self.mode),
            access_vlan: pick(wanted.access_vlan, self.access_vlan),
            allowed: pick(wanted.allowed, self.allowed),
        }
    }

    /// A port that negotiates its mode is taken for a trunk if it has a list of VLANs to allow.
    fn is_trunk(&self) -> bool {
        let negotiates = self.mode.as_str().is_none_or(|mode| mode.starts_with("dynamic"));
        self.mode == "trunk" || negotiates && !self.allowed.is_null()
    }

    fn carries(&self, vlan: u16) -> bool {
        if self.is_trunk() {
            Vlans::from_value(self.allowed).is_none_or(|allowed| allowed.contains(vlan))
        } else {
            self.access_vlan.as_u64().unwrap_or(1) == u64::from(vlan)
        }
    }
}

fn ports(family: &Value) -> impl Iterator<Item = &Value> {
    entries(&family["ethernets"]).chain(entries(&family["port_channels"]))
}

/// A port's type and id, or a port channel's number.
fn identity(port: &Value) -> (Option<&str>, Option<&str>, Option<u64>) {
    (port["type"].as_str(), port["id"].as_str(), port["id"].as_u64())
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
