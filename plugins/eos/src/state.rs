//! Ports, neighbours and sessions, from `show` commands in JSON.

use linecard_sdk::http;
use linecard_sdk::state::{
    Boot, Counters, Neighbor, Port, PortKind, Session, SessionState, Snapshot, count, members, part, show_command, text,
};
use linecard_sdk::{Error, Value};

use crate::eapi::{Eapi, Format};

#[rustfmt::skip]
const KINDS: &[(&str, PortKind)] = &[
    ("Ethernet", PortKind::Physical), ("Management", PortKind::Physical), ("Loopback", PortKind::Loopback),
    ("Port-Channel", PortKind::Aggregate), ("Vlan", PortKind::RoutedVlan),
];
const COUNTERS: [&str; 6] = ["inOctets", "outOctets", "totalInErrors", "totalOutErrors", "inDiscards", "outDiscards"];
#[rustfmt::skip]
const TOPICS: &[&str] = &[
    "arp", "bfd", "bgp", "clock", "hostname", "interfaces", "inventory", "ip arp", "ip bgp", "ip interface", "ip ospf neighbor",
    "ip route", "ipv6 bgp", "ipv6 interface", "ipv6 neighbors", "ipv6 route", "lacp", "lldp", "mac address-table", "mlag",
    "port-channel", "spanning-tree", "uptime", "version", "vlan", "vrf", "vxlan",
];

impl<S: http::Session> Eapi<S> {
    /// What the device is doing.
    pub fn state(&self) -> Result<Snapshot, Error> {
        Ok(Snapshot {
            vendor: "Arista".into(),
            boot: self.show("version")?["bootupTimestamp"].as_f64().map(|seconds| Boot::At(seconds as u64)),
            ports: part(self.show("interfaces").map(|it| ports(&it)))?,
            neighbors: part(self.show("lldp neighbors detail").map(|it| neighbors(&it)))?,
            sessions: part(self.show("ip bgp summary vrf all").map(|it| sessions(&it)))?,
        })
    }

    /// Runs a `show` command that tells of state.
    pub fn query(&self, question: &str) -> Result<String, Error> {
        Ok(text(&self.run(Format::Text, [show_command(question, TOPICS)?.into()])?["output"]))
    }
}

fn ports(reply: &Value) -> Vec<Port> {
    let port = |(name, port): (&String, &Value)| Port {
        name: name.clone(),
        kind: PortKind::of(name, KINDS),
        is_up: port["lineProtocolStatus"].as_str().map(|status| status == "up"),
        counters: Counters::named(COUNTERS, |name| count(&port["interfaceCounters"][name])),
    };
    members(&reply["interfaces"]).map(port).collect()
}

fn neighbors(reply: &Value) -> Vec<Neighbor> {
    let heard = members(&reply["lldpNeighbors"]).flat_map(|(port, heard)| {
        heard["lldpNeighborInfo"].as_array().into_iter().flatten().map(|it| Neighbor {
            port: port.clone(),
            system: text(it.get("systemName").unwrap_or(&it["chassisId"])),
            // A name comes in quotes.
            remote_port: text(&it["neighborInterfaceInfo"]["interfaceId"]).replace('"', ""),
        })
    });
    heard.collect()
}

fn sessions(reply: &Value) -> Vec<Session> {
    let sessions = members(&reply["vrfs"]).flat_map(|(vrf, summary)| {
        members(&summary["peers"]).map(|(address, peer)| Session {
            vrf: vrf.clone(),
            address: address.clone(),
            state: SessionState::of(&text(&peer["peerState"])),
            prefixes_received: count(&peer["prefixReceived"]),
            prefixes_sent: None,
        })
    });
    sessions.collect()
}
