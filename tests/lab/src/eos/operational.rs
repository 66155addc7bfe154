//! The JSON of the `show` commands that tell of state.

use serde_json::{Value, json};

use super::config::Line;
use crate::wiring::{OCTETS, PREFIXES, Wiring};

pub(super) fn interfaces(running: &Line, wiring: &Wiring) -> Value {
    let interface = |line: &Line| {
        let name = line.key.strip_prefix("interface ")?;
        let (status, protocol) = match (line.has("shutdown"), wiring.is_up(name)) {
            (true, _) => ("disabled", "down"),
            (_, false) => ("notconnect", "down"),
            _ => ("connected", "up"),
        };
        let mut shown = json!({"name": name, "interfaceStatus": status, "lineProtocolStatus": protocol});
        if super::quirks::is_physical(name) {
            shown["interfaceCounters"] = json!({"inOctets": OCTETS, "outOctets": 2 * OCTETS, "totalInErrors": 0});
        }
        Some((name.to_owned(), shown))
    };
    json!({"interfaces": Value::from_iter(running.inner.iter().filter_map(interface))})
}

pub(super) fn neighbors(wiring: &Wiring) -> Value {
    let heard = wiring.neighbors().map(|[port, system, remote_port]| {
        let info =
            json!({"systemName": system, "neighborInterfaceInfo": {"interfaceId": format!("\"{remote_port}\"")}});
        (port, json!({"lldpNeighborInfo": [info]}))
    });
    json!({"lldpNeighbors": Value::from_iter(heard)})
}

pub(super) fn peers(running: &Line, wiring: &Wiring) -> Value {
    let mut shown = json!({"vrfs": {}});
    for process in running.inner.iter().filter(|line| line.text.starts_with("router bgp ")) {
        let vrfs = process.inner.iter().filter_map(|line| Some((line.text.strip_prefix("vrf ")?, line)));
        for (vrf, mode) in [("default", process)].into_iter().chain(vrfs) {
            for line in &mode.inner {
                let ["neighbor", address, "remote-as", asn] = line.text.split(' ').collect::<Vec<_>>()[..] else {
                    continue;
                };
                let (state, prefixes) = if wiring.is_up(address) { ("Established", PREFIXES) } else { ("Active", 0) };
                shown["vrfs"][vrf]["peers"][address] =
                    json!({"peerState": state, "asn": asn, "prefixReceived": prefixes});
            }
        }
    }
    shown
}
