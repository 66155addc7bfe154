//! Ports, neighbours and sessions, from the operational models.

use std::collections::BTreeMap;

use linecard_sdk::Error;
use linecard_sdk::netconf::{self, Element, Reply};
use linecard_sdk::state::{Boot, Counters, Neighbor, Port, PortKind, Session, SessionState, Snapshot, part};

/// The top of each model that a query may read, and its module.
const MODELS: &[(&str, &str)] = &[
    ("bgp-state-data", "bgp"),
    ("device-hardware-data", "device-hardware"),
    ("interfaces", "interfaces"),
    ("lldp-entries", "lldp"),
    ("vlans", "vlan"),
];
#[rustfmt::skip]
const KINDS: &[(&str, PortKind)] = &[
    ("Loopback", PortKind::Loopback), ("Port-channel", PortKind::Aggregate), ("Vlan", PortKind::RoutedVlan),
    ("Tunnel", PortKind::Other), ("", PortKind::Physical),
];
const COUNTERS: [&str; 6] = ["in-octets", "out-octets-64", "in-errors", "out-errors", "in-discards", "out-discards"];
const MOST_STEPS: usize = 16;

/// What the device is doing.
pub fn state(session: &impl netconf::Session) -> Result<Snapshot, Error> {
    let system = "device-hardware-data/device-hardware/device-system-data";
    let boot = part(read(session, system, "<boot-time/>", |it| unix_time(&it.text_at("boot-time")?)))?;
    let wanted = "<afi-safi/><vrf-name/><neighbor-id/><session-state/><prefix-activity/>";
    Ok(Snapshot {
        vendor: "Cisco".into(),
        boot: boot.ok().and_then(|mut found| found.pop()).map(Boot::At),
        ports: part(read(session, "interfaces/interface", "<name/><oper-status/><statistics/>", port))?,
        neighbors: part(read(session, "lldp-entries/lldp-entry", "", neighbor))?,
        sessions: part(read(session, "bgp-state-data/neighbors/neighbor", wanted, peer).map(joined))?,
    })
}

/// Reads a path in an operational model, such as `interfaces/interface`.
pub fn query(session: &impl netconf::Session, question: &str) -> Result<String, Error> {
    let outline = |element: Element<'_>| Some(outline(element, 0));
    Ok(read(session, question.trim().trim_matches('/'), "", outline)?.concat())
}

fn read<T>(
    session: &impl netconf::Session,
    path: &str,
    inner: &str,
    parse: impl Fn(Element<'_>) -> Option<T>,
) -> Result<Vec<T>, Error> {
    let names: Vec<&str> = path.split('/').collect();
    let is_name = |name: &&str| {
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let model = MODELS.iter().find(|(top, _)| names.first() == Some(top));
    let Some((top, module)) = model.filter(|_| names.len() <= MOST_STEPS && names.iter().all(is_name)) else {
        let tops = MODELS.iter().map(|(top, _)| *top).collect::<Vec<_>>().join(", ");
        return Err(Error::Unsupported(format!(
            "a query may not show configuration. It is a path below one of: {tops}"
        )));
    };
    let below = names.iter().skip(1).rev().fold(inner.to_owned(), |inner, name| format!("<{name}>{inner}</{name}>"));
    let text = session
        .get(&format!(r#"<{top} xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-{module}-oper">{below}</{top}>"#))?;
    Ok(Reply::parse(&text)?.root().all(path).into_iter().filter_map(parse).collect())
}

fn outline(element: Element<'_>, depth: usize) -> String {
    let line = format!("{}{}: {}", "  ".repeat(depth), element.name(), element.text().trim());
    let inner = element.children().filter(|_| depth < MOST_STEPS).map(|child| outline(child, depth + 1));
    [format!("{}\n", line.trim_end())].into_iter().chain(inner).collect()
}

fn port(port: Element<'_>) -> Option<Port> {
    let name = port.text_at("name")?;
    Some(Port {
        kind: PortKind::of(&name, KINDS),
        is_up: port.text_at("oper-status").map(|status| status == "if-oper-state-ready"),
        counters: Counters::named(COUNTERS, |name| port.text_at(&format!("statistics/{name}"))?.parse().ok()),
        name,
    })
}

fn neighbor(heard: Element<'_>) -> Option<Neighbor> {
    let [port, system, remote_port] =
        ["local-interface", "device-id", "connecting-interface"].map(|it| heard.text_at(it));
    Some(Neighbor { port: port?, system: system?, remote_port: remote_port? })
}

fn peer(peer: Element<'_>) -> Option<Session> {
    let prefixes = |way| peer.text_at(&format!("prefix-activity/{way}/current-prefixes"))?.parse().ok();
    Some(Session {
        vrf: peer.text_at("vrf-name")?,
        address: peer.text_at("neighbor-id")?,
        state: SessionState::of(peer.text_at("session-state")?.trim_start_matches("fsm-")),
        prefixes_received: prefixes("received"),
        prefixes_sent: prefixes("sent"),
    })
}

/// The model lists a neighbour once for each address family.
fn joined(sessions: Vec<Session>) -> Vec<Session> {
    let add = |one: Option<u64>, other: Option<u64>| one.into_iter().chain(other).reduce(u64::saturating_add);
    let mut joined = BTreeMap::new();
    for mut session in sessions {
        let key = (session.vrf.clone(), session.address.clone());
        if let Some(Session { state, prefixes_received, prefixes_sent, .. }) = joined.remove(&key) {
            session.state = session.state.max(state);
            session.prefixes_received = add(session.prefixes_received, prefixes_received);
            session.prefixes_sent = add(session.prefixes_sent, prefixes_sent);
        }
        joined.insert(key, session);
    }
    joined.into_values().collect()
}

fn unix_time(text: &str) -> Option<u64> {
    text.parse::<jiff::Timestamp>().ok()?.as_second().try_into().ok()
}
