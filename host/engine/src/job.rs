//! What a front asks of the engine.

use std::collections::BTreeSet;

use jiff::Timestamp;
use linecard_intent::{Absentees, Claim, Hold, Secrets};
use linecard_transport::{Fence, Login};
use serde::{Deserialize, Serialize};

use crate::{Expectation, Lineup};

/// Tells a device from every other that the engine serves.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DeviceId {
    /// Of two Devices that are one switch, the one created first is written.
    pub created: Timestamp,
    /// As messages show it, such as `default/leaf1`.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Writes neither the device nor the ledger.
    Plan,
    Apply,
}

/// Which providers may change a family that was in sync under another provider.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Approval {
    Any,
    Digests(BTreeSet<String>),
}

/// One run on one device.
#[derive(Clone)]
pub struct Job {
    pub device: DeviceId,
    pub login: Login,
    /// The host key that an earlier report gave. It counts when none is pinned and the ledger is lost.
    pub known_host_key: Option<String>,
    /// With it, no other switch is read or written.
    pub expected: Option<Expectation>,
    pub lineup: Lineup,
    pub approval: Approval,
    /// Oldest first.
    pub claims: Vec<Claim>,
    pub absentees: Absentees,
    pub secrets: Secrets,
    pub holds: Vec<Hold>,
    pub mode: Mode,
    pub fence: Fence,
    /// A person started this run, so what the device refused a moment ago is tried again at once.
    pub attended: bool,
}
