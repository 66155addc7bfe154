//! What a device is doing, as status shows it. Counters go to metrics.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Interval, is_default};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StatePolling {
    /// How often. Defaults to 1m, or to the shortest driftDetectInterval on the device if that is less.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Interval>,
    /// Do not read them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PortStatus {
    /// As the device names it.
    pub name: String,
    /// Up, Down or Unknown.
    pub state: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NeighborStatus {
    /// The port that hears it.
    pub port: String,
    /// What it calls itself.
    pub system: String,
    /// What it calls its own port.
    pub remote_port: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LiveState {
    /// For an Interface Up or Down. For a BGPPeer Idle, Connect, Active, OpenSent, OpenConfirm or Established.
    /// Otherwise Unknown.
    pub state: String,
    /// Why it is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// From a BGP peer, in all address families.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefixes_received: Option<u32>,
    /// To a BGP peer, in all address families.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefixes_sent: Option<u32>,
}
