//! The objects that a read finds beside the configured ones.

use super::object::Object;
use super::platform::Platform;
use crate::wiring::{OCTETS, PREFIXES, Wiring};

pub(super) fn children(platform: &Platform, serial: &str, wiring: &Wiring, parent: &Object) -> Vec<Object> {
    let below = |parent: &Object, class: &str, values: &[(&str, &str)]| {
        let set = values.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        parent.place.child(class).filter(|_| platform.class(class).is_ok()).map(|place| Object::new(place, set))
    };
    let child = |class: &str, values: &[(&str, &str)]| below(parent, class, values);
    let name = parent.get("id").or(parent.get("addr")).unwrap_or_default();
    let (state, why) = link(wiring, parent);
    let children = match parent.class() {
        "topSystem" => vec![
            child("sysmgrShowVersion", &[("nxosVersion", &platform.options.release)]),
            child("eqptCh", &[("model", "N9K-C9300v"), ("ser", serial), ("vendor", "Cisco Systems, Inc.")]),
        ],
        "l1PhysIf" => vec![
            child(
                "ethpmPhysIf",
                &[("operSt", state), ("operStQual", why), ("operMtu", parent.get("mtu").unwrap_or("1500"))],
            ),
            child("rmonIfHCIn", &[("octets", &OCTETS.to_string())]),
            child("rmonIfHCOut", &[("octets", &(2 * OCTETS).to_string())]),
        ],
        "pcAggrIf" => vec![child("ethpmAggrIf", &[("operSt", state)])],
        "l3LbRtdIf" => vec![child("ethpmLbRtdIf", &[("operSt", state)])],
        "l3EncRtdIf" => vec![child("ethpmEncRtdIf", &[("operSt", state)])],
        "lldpInst" => {
            let heard = |[port, system, remote_port]: &[String; 3]| {
                let mut interface = child("lldpIf", &[("id", port)])?;
                let neighbor =
                    below(&interface, "lldpAdjEp", &[("id", "1"), ("sysName", system), ("portIdV", remote_port)])?;
                interface.children.insert("adj-1".into(), neighbor.into());
                Some(interface)
            };
            wiring.neighbors().map(heard).collect()
        }
        "bgpInst" => vec![child("bgpEvtHist", &[("type", "cli"), ("size", "default")])],
        "bgpPeer" => {
            vec![child(
                "bgpPeerEntry",
                &[("addr", name), ("operSt", if wiring.is_up(name) { "established" } else { "idle" })],
            )]
        }
        "bgpPeerEntry" if wiring.is_up(name) => {
            vec![child(
                "bgpPeerAfEntry",
                &[("type", "ipv4-ucast"), ("acceptedPaths", &PREFIXES.to_string()), ("pfxSent", "1")],
            )]
        }
        _ => Vec::new(),
    };
    children.into_iter().flatten().collect()
}

/// The read-only properties of a configured object.
pub(super) fn properties(wiring: &Wiring, object: &Object) -> Option<(String, String)> {
    let (name, value) = match (object.class(), wiring.uptime()) {
        ("sviIf", _) => ("operSt", link(wiring, object).0.to_owned()),
        ("topSystem", s) => {
            ("systemUpTime", format!("{:02}:{:02}:{:02}:{:02}.000", s / 86400, s / 3600 % 24, s / 60 % 60, s % 60))
        }
        _ => return None,
    };
    Some((name.to_owned(), value))
}

fn link(wiring: &Wiring, interface: &Object) -> (&'static str, &'static str) {
    match (interface.get("adminSt"), wiring.is_up(interface.get("id").unwrap_or_default())) {
        (Some("up"), true) => ("up", "none"),
        (Some("up"), false) => ("down", "link-not-connected"),
        _ => ("down", "admin-down"),
    }
}
