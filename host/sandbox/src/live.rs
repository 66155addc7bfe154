//! What a device is doing, as its provider tells it.

use linecard_intent::Scrubber;
use serde::{Deserialize, Serialize};

use crate::bindings::state as wit;
use crate::text::presentable;

const MAX_ITEMS: usize = 8192;
const MAX_NAME_CHARS: usize = 128;

/// A part that cannot be told holds the reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub vendor: String,
    pub boot: Option<Boot>,
    pub ports: Result<Vec<Port>, String>,
    pub neighbors: Result<Vec<Neighbor>, String>,
    pub sessions: Result<Vec<Session>, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Boot {
    /// In seconds since 1970.
    At(u64),
    SecondsAgo(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Port {
    pub name: String,
    pub kind: PortKind,
    pub is_up: Option<bool>,
    /// In the order of [`Port::COUNTERS`].
    pub counters: [Option<u64>; 6],
}

impl Port {
    pub const COUNTERS: [&str; 6] = [
        "receive_bytes",
        "transmit_bytes",
        "receive_errors",
        "transmit_errors",
        "receive_discards",
        "transmit_discards",
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PortKind {
    Physical,
    Loopback,
    Aggregate,
    RoutedVlan,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbor {
    pub port: String,
    pub system: String,
    pub remote_port: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session {
    pub vrf: String,
    pub address: String,
    pub state: SessionState,
    pub prefixes_received: Option<u64>,
    pub prefixes_sent: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SessionState {
    Idle,
    Connect,
    Active,
    OpenSent,
    OpenConfirm,
    Established,
}

impl Snapshot {
    /// Names come from the device and from its neighbours, so they are scrubbed and cut short.
    pub(crate) fn lift(snapshot: wit::Snapshot, scrubber: &Scrubber) -> Self {
        let name = |text: &str| presentable(scrubber, text).chars().take(MAX_NAME_CHARS).collect();
        let port = |wit::Port { name: own, kind, is_up, counters: it }| Port {
            name: name(&own),
            kind: port_kind(kind),
            is_up,
            counters: [it.in_octets, it.out_octets, it.in_errors, it.out_errors, it.in_discards, it.out_discards],
        };
        let neighbor = |it: wit::Neighbor| Neighbor {
            port: name(&it.port),
            system: name(&it.system),
            remote_port: name(&it.remote_port),
        };
        let session = |wit::Session { vrf, address, state, prefixes_received, prefixes_sent }| Session {
            vrf: name(&vrf),
            address: name(&address),
            state: session_state(state),
            prefixes_received,
            prefixes_sent,
        };
        Self {
            vendor: name(&snapshot.vendor),
            boot: snapshot.boot.map(|boot| match boot {
                wit::Boot::At(seconds) => Boot::At(seconds),
                wit::Boot::SecondsAgo(seconds) => Boot::SecondsAgo(seconds),
            }),
            ports: part(snapshot.ports, port, scrubber),
            neighbors: part(snapshot.neighbors, neighbor, scrubber),
            sessions: part(snapshot.sessions, session, scrubber),
        }
    }
}

fn part<T, U>(part: Result<Vec<T>, String>, lift: impl Fn(T) -> U, scrubber: &Scrubber) -> Result<Vec<U>, String> {
    let items = part.map_err(|why| presentable(scrubber, &why))?;
    if items.len() > MAX_ITEMS {
        return Err(format!("there are more than {MAX_ITEMS}"));
    }
    Ok(items.into_iter().map(lift).collect())
}

fn port_kind(kind: wit::PortKind) -> PortKind {
    match kind {
        wit::PortKind::Physical => PortKind::Physical,
        wit::PortKind::Loopback => PortKind::Loopback,
        wit::PortKind::Aggregate => PortKind::Aggregate,
        wit::PortKind::RoutedVlan => PortKind::RoutedVlan,
        wit::PortKind::Other => PortKind::Other,
    }
}

fn session_state(state: wit::SessionState) -> SessionState {
    match state {
        wit::SessionState::Idle => SessionState::Idle,
        wit::SessionState::Connect => SessionState::Connect,
        wit::SessionState::Active => SessionState::Active,
        wit::SessionState::OpenSent => SessionState::OpenSent,
        wit::SessionState::OpenConfirm => SessionState::OpenConfirm,
        wit::SessionState::Established => SessionState::Established,
    }
}
