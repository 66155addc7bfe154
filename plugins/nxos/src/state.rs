//! Ports, neighbours and sessions, from the operational classes.

use std::collections::BTreeMap;

use linecard_sdk::http;
use linecard_sdk::state::{
    Boot, Counters, Neighbor, Port, PortKind, Session, SessionState, Snapshot, count, part, show_command, text,
};
use linecard_sdk::{Error, Value, json};

use crate::api::{Api, COMMANDS};

const LINKS: [(&str, PortKind); 5] = [
    ("ethpmPhysIf", PortKind::Physical),
    ("ethpmAggrIf", PortKind::Aggregate),
    ("ethpmLbRtdIf", PortKind::Loopback),
    ("sviIf", PortKind::RoutedVlan),
    ("ethpmEncRtdIf", PortKind::Other),
];
#[rustfmt::skip]
const TOPICS: &[&str] = &[
    "bfd neighbors", "bgp", "cdp", "clock", "environment", "hostname", "interface", "inventory", "ip arp", "ip bgp",
    "ip interface", "ip ospf neighbors", "ip route", "ipv6 interface", "ipv6 neighbor", "ipv6 route", "lacp", "lldp",
    "mac address-table", "module", "nve", "port-channel", "spanning-tree", "version", "vlan", "vpc", "vrf",
];

/// Plain `show` commands. The characters leave no room for a pipe, a redirect or a second command.
pub(crate) fn read_grant() -> String {
    let params = json!({"cmd": r"show( [\w./:-]+)+", "version": 1});
    format!("POST {COMMANDS} {}", json!([{"jsonrpc": r"2\.0", "method": "cli_ascii", "params": params, "id": 1}]))
}

impl<S: http::Session> Api<S> {
    /// What the device is doing.
    pub fn state(&self) -> Result<Snapshot, Error> {
        let system = self.get("mo/sys.json")?;
        Ok(Snapshot {
            vendor: "Cisco".into(),
            boot: system[0]["topSystem"]["attributes"]["systemUpTime"].as_str().and_then(seconds).map(Boot::SecondsAgo),
            ports: part(self.ports())?,
            neighbors: part(self.all("lldpAdjEp").map(|heard| heard.iter().map(neighbor).collect()))?,
            sessions: part(self.sessions())?,
        })
    }

    /// Runs a `show` command that tells of state.
    pub fn query(&self, question: &str) -> Result<String, Error> {
        Ok(text(&self.command("cli_ascii", &show_command(question, TOPICS)?)?["msg"]))
    }

    /// The attributes of every object of a class, by its `dn`.
    fn all(&self, class: &str) -> Result<BTreeMap<String, Value>, Error> {
        let objects = self.get(&format!("class/{class}.json"))?;
        let attributes = objects.as_array().into_iter().flatten().map(|object| &object[class]["attributes"]);
        Ok(attributes.map(|it| (text(&it["dn"]), it.clone())).collect())
    }

    fn ports(&self) -> Result<Vec<Port>, Error> {
        let [received, sent] =
            [part(self.all("rmonIfHCIn"))?, part(self.all("rmonIfHCOut"))?].map(Result::unwrap_or_default);
        let mut ports = Vec::new();
        for (class, kind) in LINKS {
            for (dn, link) in self.all(class)? {
                let parent = dn.rsplit_once("]/").map_or("", |(parent, _)| parent);
                let octets = |all: &BTreeMap<_, Value>, rn| count(&all.get(&format!("{parent}]/{rn}"))?["octets"]);
                let (in_octets, out_octets) = (octets(&received, "dbgIfHCIn"), octets(&sent, "dbgIfHCOut"));
                let counters = Counters { in_octets, out_octets, ..Counters::named([""; 6], |_| None) };
                let is_up = link["operSt"].as_str().filter(|it| *it != "unknown").map(|it| it == "up");
                ports.push(Port { name: named_in(&dn, "-["), kind, is_up, counters });
            }
        }
        Ok(ports)
    }

    fn sessions(&self) -> Result<Vec<Session>, Error> {
        let families = self.all("bgpPeerAfEntry")?;
        let session = |(dn, entry): (&String, &Value)| {
            let own = || families.range(format!("{dn}/")..format!("{dn}0")).map(|(_, family)| family);
            let total = |name: &str| own().filter_map(|family| count(&family[name])).reduce(u64::saturating_add);
            Session {
                vrf: dn.split('/').find_map(|rn| rn.strip_prefix("dom-")).unwrap_or_default().replace(['[', ']'], ""),
                address: text(&entry["addr"]),
                state: SessionState::of(&text(&entry["operSt"])),
                prefixes_received: total("acceptedPaths"),
                prefixes_sent: total("pfxSent"),
            }
        };
        Ok(self.all("bgpPeerEntry")?.iter().map(session).collect())
    }
}

fn neighbor((dn, heard): (&String, &Value)) -> Neighbor {
    Neighbor { port: named_in(dn, "if-["), system: text(&heard["sysName"]), remote_port: text(&heard["portIdV"]) }
}

/// These classes name their interface only in their `dn`.
fn named_in(dn: &str, opening: &str) -> String {
    dn.split_once(opening).and_then(|(_, rest)| rest.split(']').next()).unwrap_or_default().to_owned()
}

/// From `days:hours:minutes:seconds.fraction`.
fn seconds(uptime: &str) -> Option<u64> {
    let mut parts = uptime.split('.').next()?.split(':');
    let add = |sum: u64, scale| sum.checked_mul(scale)?.checked_add(parts.next()?.parse().ok()?);
    [1, 24, 60, 60].into_iter().try_fold(0, add)
}

#[cfg(test)]
mod properties;
