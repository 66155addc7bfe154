//! The VLANs of switched ports and port channels: all that the device keeps under `switchport-config`.

use linecard_sdk::State;
use linecard_sdk::prelude::*;

use super::{ethernets, lockout, port_channels, trunk};

const HOME: &str = "switchport-config";
const MODES: &[&str] = &[
    "access",
    "trunk",
    "dot1q-tunnel",
    "dynamic-auto",
    "dynamic-desirable",
    "private-vlan-host",
    "private-vlan-promiscuous",
    "private-vlan-trunk",
];

pub(in crate::families) const INTERFACE_SWITCHPORT: Family = Family::new("interface_switchport", || {
    // `interface_port_channel` is what deletes a port channel.
    all([port_channels([switchport()]).permanent(), ethernets([switchport()])]).assess(lockout::protect_vlan)
})
.needs(&["interface_ethernet", "vlan"]);

fn switchport() -> Node {
    let rows = [
        leaf("mode", "switch:mode/{}", one_of(MODES))
            .case("dynamic-auto", "switch:mode/dynamic=auto")
            .case("dynamic-desirable", "switch:mode/dynamic=desirable")
            .case("private-vlan-host", "switch:mode/private-vlan/host")
            .case("private-vlan-promiscuous", "switch:mode/private-vlan/promiscuous")
            .case("private-vlan-trunk", "switch:mode/private-vlan/trunk")
            .default_to("dynamic-auto"),
        flag("nonegotiate", "switch:nonegotiate"),
        leaf("access_vlan", "switch:access/vlan/vlan", int(1, 4094)).default_to(1),
        leaf("voice_vlan", "switch:voice/vlan/vlan", any_of([int(1, 4094), one_of(&["dot1p", "none", "untagged"])])),
        within("switch:trunk/allowed/vlan-v2", [trunk::allowed_vlans()]).formerly("17.15", "switch:trunk/allowed/vlan"),
        leaf("trunk_native_vlan_id", "switch:trunk/native/vlan/vlan-id", int(1, 4094)).default_to(1),
        leaf("trunk_native_vlan_tag", "switch:trunk/native/vlan/tag", boolean()).default_to(true),
        flag("protected", "switch:protected"),
        // It is switched on once its limits and the port's mode are in place.
        flag("port_security", "switch:port-security-conf").order(1),
        within("switch:port-security-config/port-security", [port_security()]),
    ];
    group("switchport", format!("{HOME}/switchport"), [all(rows).disruptive()])
}

fn port_security() -> Node {
    all([
        leaf("port_security_maximum", "maximum-address-config/maximum/maximum", int(1, 4096))
            .since("17.15")
            .default_to(1),
        leaf("port_security_violation", "violation/{}", one_of(&["protect", "restrict"]))
            .about("Without it, a violation shuts the port."),
        flag("port_security_sticky", "mac-address-sticky-on/mac-address/sticky"),
        leaf("port_security_aging_time", "aging/time", int(1, 1440)),
        leaf("port_security_aging_type", "aging/type", one_of(&["absolute", "inactivity"])).default_to("absolute"),
    ])
}

/// Two families read each port, and neither should call the other's part unmodelled.
///
/// A port channel still names its `switchport-config`, which keeps it from being deleted with that inside.
pub(crate) fn keep_own_unmodelled(family: &str, state: &mut State) {
    match family {
        "interface_switchport" => state.unmodelled.retain(|node| node.name.starts_with(HOME)),
        "interface_ethernet" => state.unmodelled.retain(|node| !node.name.starts_with(HOME)),
        _ => {}
    }
}
