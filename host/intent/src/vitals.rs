//! What a change must not cost a device: the links and BGP sessions that it had.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that is up. Ledgers store these.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Sign {
    Link(String),
    Session { vrf: String, address: String },
}

impl Sign {
    /// The port, or the peer's address.
    pub fn name(&self) -> &str {
        match self {
            Self::Link(name) | Self::Session { address: name, .. } => name,
        }
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Link(port) => write!(f, "link {port}"),
            Self::Session { vrf, address } => write!(f, "BGP session {address} in VRF {vrf}"),
        }
    }
}

/// One reading. A part that cannot be told holds the reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vitals {
    pub links: Result<BTreeSet<Sign>, String>,
    pub sessions: Result<BTreeSet<Sign>, String>,
}

/// How a device compares with an earlier reading.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    pub lost: Vec<Sign>,
    /// Why more may have been lost.
    pub doubt: Option<String>,
}

impl Vitals {
    pub fn unknown(why: impl ToString) -> Self {
        Self { links: Err(why.to_string()), sessions: Err(why.to_string()) }
    }

    /// Adds what was up at an earlier reading.
    pub fn or(self, earlier: Self) -> Self {
        let join = |now: Result<BTreeSet<Sign>, String>, earlier| match (now, earlier) {
            (Ok(now), Ok(earlier)) => Ok(&now | &earlier),
            (now, earlier) => now.or(earlier),
        };
        Self { links: join(self.links, earlier.links), sessions: join(self.sessions, earlier.sessions) }
    }

    pub fn since(&self, earlier: &Self) -> Health {
        let mut health = Health::default();
        let parts = [("BGP sessions", &earlier.sessions, &self.sessions), ("links", &earlier.links, &self.links)];
        for (what, before, now) in parts {
            match (before, now) {
                (Ok(before), _) if before.is_empty() => {}
                (Ok(before), Ok(now)) => health.lost.extend(before.difference(now).cloned()),
                (Err(why), _) | (_, Err(why)) => drop(health.doubt.get_or_insert(format!("{what} are unknown: {why}"))),
            }
        }
        health
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(ports: &[&str]) -> Vitals {
        Vitals { links: Ok(ports.iter().map(|it| Sign::Link(it.to_string())).collect()), sessions: Ok([].into()) }
    }

    #[test]
    fn only_what_was_up_can_be_lost() {
        let health = links(&["b", "c"]).since(&links(&["a", "b"]));
        assert_eq!(health, Health { lost: vec![Sign::Link("a".into())], doubt: None });
    }

    #[test]
    fn a_gap_in_either_reading_is_a_doubt_unless_there_was_nothing_to_lose() {
        let blind = Vitals::unknown("no reply");
        assert_eq!(blind.since(&links(&["a"])).doubt.unwrap(), "links are unknown: no reply");
        assert_eq!(links(&["a"]).since(&blind).doubt.unwrap(), "BGP sessions are unknown: no reply");
        assert_eq!(blind.since(&links(&[])), Health::default());
    }
}
