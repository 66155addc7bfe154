//! What a device is doing, as the status of its objects shows it.

use std::net::IpAddr;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use linecard_api::{DeviceStatus, LiveState, NeighborStatus, PortStatus};
use linecard_intent::Claim;
use linecard_intent::common::Section;
use linecard_sandbox::live::{Boot, Port, PortKind, Session, Snapshot};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{clipped, summary, whole_seconds};

const MAX_LISTED: usize = 256;
/// A boot time that is worked out from an uptime moves by this much, and must not cause writes.
const BOOT_JITTER: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, Debug)]
pub(crate) enum Live {
    /// The first reading is on its way, and status stays as it is.
    Awaited,
    /// There are no readings, for this reason.
    Off(&'static str),
    Unknown(String),
    Seen(Arc<Observation>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Observation {
    pub(crate) snapshot: Snapshot,
    pub(crate) boot: Option<Timestamp>,
}

impl Observation {
    pub(crate) fn new(mut snapshot: Snapshot, shown_boot: Option<Timestamp>, now: Timestamp) -> Self {
        let boot = snapshot.boot.take().and_then(|boot| match boot {
            Boot::At(seconds) => Timestamp::from_second(seconds.try_into().ok()?).ok(),
            Boot::SecondsAgo(seconds) => now.checked_sub(SignedDuration::from_secs(seconds.try_into().ok()?)).ok(),
        });
        let steady =
            |boot: Timestamp| shown_boot.filter(|it| it.duration_since(boot).abs() < BOOT_JITTER).unwrap_or(boot);
        snapshot.ports.iter_mut().for_each(|ports| ports.sort_by_cached_key(|port| natural(&port.name)));
        snapshot
            .neighbors
            .iter_mut()
            .for_each(|all| all.sort_by_cached_key(|it| (natural(&it.port), it.system.clone())));
        Self { snapshot, boot: boot.map(whole_seconds).map(steady) }
    }

    pub(crate) fn without_counters(&self) -> Self {
        let mut snapshot = self.snapshot.clone();
        snapshot.ports.iter_mut().flatten().for_each(|port| port.counters = Default::default());
        Self { snapshot, boot: self.boot }
    }
}

impl Live {
    pub(crate) fn seen(&self) -> Option<&Arc<Observation>> {
        if let Self::Seen(observation) = self { Some(observation) } else { None }
    }

    pub(crate) fn shows_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Seen(one), Self::Seen(other)) => one.without_counters() == other.without_counters(),
            (Self::Unknown(one), Self::Unknown(other)) => one == other,
            _ => false,
        }
    }

    /// What is not known, and why.
    pub(super) fn gaps(&self) -> Option<String> {
        let Snapshot { ports, neighbors, sessions, .. } = match self {
            Self::Seen(observation) => &observation.snapshot,
            Self::Unknown(why) => return Some(why.clone()),
            Self::Awaited | Self::Off(_) => return None,
        };
        let parts = [
            ("ports", ports.as_ref().err()),
            ("neighbours", neighbors.as_ref().err()),
            ("sessions", sessions.as_ref().err()),
        ];
        summary(parts.into_iter().filter_map(|(part, why)| Some(format!("{part}: {}", why?))), "; ")
    }

    pub(super) fn show_on(&self, status: &mut DeviceStatus) {
        let snapshot = self.seen().map(|it| &it.snapshot);
        if let Some(Observation { snapshot, boot }) = self.seen().map(Arc::as_ref) {
            let facts = status.facts.get_or_insert_default();
            (facts.vendor, facts.last_boot) = (Some(snapshot.vendor.clone()), *boot);
        }
        let ports = snapshot.and_then(|it| it.ports.as_ref().ok());
        let physical = || ports.into_iter().flatten().filter(|port| port.kind == PortKind::Physical);
        let up = physical().filter(|port| port.is_up == Some(true)).count();
        status.ports_up = ports.map(|_| format!("{up}/{}", physical().count()));
        let port = |port: &Port| PortStatus { name: port.name.clone(), state: word_for(port).into() };
        status.ports = physical().take(MAX_LISTED).map(port).collect();
        let neighbors = snapshot.and_then(|it| it.neighbors.as_ref().ok());
        status.neighbor_count = neighbors.map(Vec::len);
        let listed = neighbors.into_iter().flatten().take(MAX_LISTED).cloned();
        status.neighbors =
            listed.map(|it| NeighborStatus { port: it.port, system: it.system, remote_port: it.remote_port }).collect();
    }

    /// For an object whose kind shows state.
    pub(crate) fn of_claim(&self, claim: &Claim, shown: &Option<LiveState>) -> Option<LiveState> {
        let section = Section::of(&claim.object.kind).filter(|it| it.live_columns().next().is_some())?;
        let entry = claim.layers.first().and_then(|layer| layer.families.get(section.name)?.get(0));
        let found = match (self, entry) {
            (Self::Awaited, _) if shown.is_some() => return shown.clone(),
            (Self::Awaited, _) => Err("the device has not been read yet".to_owned()),
            (Self::Off(why), _) => Err((*why).to_owned()),
            (Self::Unknown(why), _) => Err(why.clone()),
            (_, None) => Err("its spec cannot be resolved".to_owned()),
            (Self::Seen(it), Some(peer)) if section.name == "bgpPeers" => of_peer(&it.snapshot, peer),
            (Self::Seen(it), Some(interface)) => of_interface(&it.snapshot, interface),
        };
        Some(found.unwrap_or_else(|why| unknown(&why)))
    }
}

pub(super) fn unknown(why: &impl ToString) -> LiveState {
    LiveState { state: "Unknown".into(), reason: Some(clipped(&why.to_string())), ..LiveState::default() }
}

fn word_for(port: &Port) -> &'static str {
    port.is_up.map_or("Unknown", |is_up| if is_up { "Up" } else { "Down" })
}

fn of_interface(snapshot: &Snapshot, interface: &Value) -> Result<LiveState, String> {
    let ports = snapshot.ports.as_ref()?;
    let port = match interface["parentInterface"].as_str() {
        Some(parent) => subinterface(ports, parent, interface),
        None => ports.iter().find(|port| is_meant(port, interface)),
    };
    let port = port.filter(|port| port.is_up.is_some()).ok_or("the device reports no state for this interface")?;
    Ok(LiveState { state: word_for(port).into(), ..LiveState::default() })
}

/// It goes by its parent's name, a dot and its number. A parent that names no port is an Aggregate.
fn subinterface<'p>(ports: &'p [Port], parent: &str, interface: &Value) -> Option<&'p Port> {
    let find = |kind| ports.iter().find(|port| is_meant(port, &json!({"name": parent, "type": kind})));
    let (_, numbers) = natural(interface["name"].as_str()?);
    let name = format!("{}.{}", find("Physical").or_else(|| find("Aggregate"))?.name, numbers.last()?);
    ports.iter().find(|port| port.name == name)
}

/// A port's letters may be cut short on either side. Any other interface is known by its number.
fn is_meant(port: &Port, interface: &Value) -> bool {
    let ((letters, numbers), (own_letters, own_numbers)) =
        (natural(interface["name"].as_str().unwrap_or_default()), natural(&port.name));
    let has_number = own_numbers.last() == interface["vlan"].as_u64().as_ref().or(numbers.last());
    match (port.kind, interface["type"].as_str().unwrap_or_default()) {
        (PortKind::Physical, "Physical") => {
            numbers == own_numbers && (letters.starts_with(&own_letters) || own_letters.starts_with(&letters))
        }
        (PortKind::Loopback, "Loopback")
        | (PortKind::Aggregate, "Aggregate")
        | (PortKind::RoutedVlan, "RoutedVLAN") => has_number,
        _ => false,
    }
}

fn of_peer(snapshot: &Snapshot, peer: &Value) -> Result<LiveState, String> {
    let (address, vrf) = (peer["address"].as_str().and_then(|it| it.parse::<IpAddr>().ok()), peer["vrf"].as_str());
    let is_meant = |it: &&Session| it.address.parse().ok() == address && it.vrf == vrf.unwrap_or("default");
    let session =
        snapshot.sessions.as_ref()?.iter().find(is_meant).ok_or("the device reports no session with this peer")?;
    let [prefixes_received, prefixes_sent] =
        [session.prefixes_received, session.prefixes_sent].map(|count| count?.try_into().ok());
    Ok(LiveState { state: format!("{:?}", session.state), reason: None, prefixes_received, prefixes_sent })
}

/// A name's first letters and its numbers, so that 1/9 comes before 1/10.
fn natural(name: &str) -> (String, Vec<u64>) {
    let letters = name.chars().take_while(|c| !c.is_ascii_digit()).collect::<String>().to_lowercase();
    (letters, name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect())
}
