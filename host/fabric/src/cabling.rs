//! Compares what LLDP hears with the wiring.

use std::fmt;

use linecard_api::NeighborStatus;
use linecard_api::fabric::Port;

use crate::model::{Connection, FarEnd, Model, port_key};

/// One switch's end of a cable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub port: Port,
    /// None for a cable that leaves the fabric.
    pub expected: Option<Port>,
    pub heard: Option<Port>,
    pub verdict: Verdict,
}

/// The worst is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Cabled,
    NotHeard,
    Miscabled,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cabled => "Cabled",
            Self::NotHeard => "NotHeard",
            Self::Miscabled => "Miscabled",
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heard = self.heard.as_ref().map_or_else(|| "nothing".to_owned(), Port::to_string);
        match (&self.expected, self.verdict) {
            (Some(expected), Verdict::Miscabled) => write!(f, "{} hears {heard}, not {expected}", self.port),
            (None, Verdict::Miscabled) => write!(f, "{} hears {heard}, which is in the fabric", self.port),
            _ => write!(f, "{} hears {heard}", self.port),
        }
    }
}

/// `neighbors` gives those of a Device, by its name.
pub fn check<'a>(
    model: &Model,
    connection: &Connection,
    neighbors: impl Fn(&str) -> &'a [NeighborStatus],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for cable in &connection.cables {
        for end in cable.terminals() {
            let expected = cable.across(end);
            let is_right = |it: &NeighborStatus| match (&cable.far, &expected) {
                (FarEnd::Switch(_), Some(far)) => {
                    let device = model.switches.get(&far.node).map(|switch| &switch.device);
                    [&far.node].into_iter().chain(device).any(|name| is_called(&it.system, name))
                        && !is_another_port(&it.remote_port, &far.name, device.map_or(&[], |name| neighbors(name)))
                }
                // Servers mostly announce a MAC address in place of a port's name.
                (_, Some(far)) => is_called(&it.system, &far.node),
                (_, None) => !model.switches.keys().chain(model.servers.keys()).any(|name| is_called(&it.system, name)),
            };
            let key = port_key(&end.port);
            let on_port = neighbors(&end.switch.device).iter().filter(|it| port_key(&it.port) == key);
            let best = on_port.map(|it| (is_right(it), it)).max_by_key(|(is_right, _)| *is_right);
            let verdict = match best {
                Some((true, _)) => Verdict::Cabled,
                Some((false, _)) => Verdict::Miscabled,
                None => Verdict::NotHeard,
            };
            let heard = best.map(|(_, it)| Port { node: it.system.clone(), name: it.remote_port.clone() });
            findings.push(Finding { port: end.as_port(), expected, heard, verdict });
        }
    }
    findings
}

/// Some switches announce an alias, such as `etp1` for `Ethernet0`, which proves nothing. The far end has its own say.
fn is_another_port(heard: &str, expected: &str, theirs: &[NeighborStatus]) -> bool {
    let letters = |name: &str| name.chars().take_while(|c| !c.is_ascii_digit()).collect::<String>().to_lowercase();
    let is_alike = |name: &str| {
        let (one, other) = (letters(heard), letters(name));
        (one.starts_with(&other) || other.starts_with(&one))
            && !one.is_empty()
            && heard.matches('/').count() == name.matches('/').count()
    };
    let is_theirs = |it: &NeighborStatus| is_alike(&it.port) && port_key(&it.port) == port_key(heard);
    if is_alike(expected) { port_key(heard) != port_key(expected) } else { theirs.iter().any(is_theirs) }
}

/// With or without a domain.
fn is_called(system: &str, name: &str) -> bool {
    system.to_lowercase().strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
