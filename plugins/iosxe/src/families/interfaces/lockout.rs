//! Changes to interfaces that would cut Linecard's own session.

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
    let changed = review.below.strip_prefix("switchport.")?;
    if !["mode", "access_vlan", "trunk_allowed_vlans"].contains(&changed) || !carries(&entry["switchport"], vlan) {
        return None;
    }
    let mut afterwards = as_desired(entry, desired);
    afterwards[changed] = change.after.clone().unwrap_or_default();
    if carries(&afterwards, vlan) {
        return None;
    }
    let could_stand_in = |port: Value| carries(&port, vlan) && (is_trunk(&port) || !is_trunk(&entry["switchport"]));
    if ports(observed)
        .filter(|port| !is_same_port(port, entry))
        .map(|port| as_desired(port, desired))
        .any(could_stand_in)
    {
        return Some((Impact::Disruptive, format!("stops carrying VLAN {vlan}, by which Linecard reaches the device")));
    }
    lockout("port")
}

/// A port's `switchport` settings, with those of the intent laid over them.
fn as_desired(port: &Value, desired: &Value) -> Value {
    let layers = [port].into_iter().chain(ports(desired).filter(|wanted| is_same_port(wanted, port)));
    layers.filter_map(|layer| layer["switchport"].as_object()).flat_map(Clone::clone).collect()
}

fn ports(family: &Value) -> impl Iterator<Item = &Value> {
    entries(&family["ethernets"]).chain(entries(&family["port_channels"]))
}

fn is_same_port(one: &Value, other: &Value) -> bool {
    one["id"] == other["id"] && one["type"] == other["type"]
}

fn is_trunk(switchport: &Value) -> bool {
    switchport["mode"] == "trunk"
}

fn carries(switchport: &Value, vlan: u16) -> bool {
    // A port that negotiates its mode is a trunk if it has a list of VLANs to allow.
    let negotiates = switchport["mode"].as_str().is_none_or(|mode| mode.starts_with("dynamic"));
    match Vlans::from_value(&switchport["trunk_allowed_vlans"]) {
        Some(allowed) if is_trunk(switchport) || negotiates => allowed.contains(vlan),
        _ => is_trunk(switchport) || switchport["access_vlan"].as_u64().unwrap_or(1) == u64::from(vlan),
    }
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
