//! `Device`: how to reach a switch or router.

use std::num::NonZeroU16;

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    AnyDevice, ConfigSpec, DeviceRollout, Interval, NeighborStatus, Object, PortStatus, Provisioning,
    ProvisioningStatus, Reference, Role, Spec, StatePolling, Tls, is_default,
};

pub type Device = Object<DeviceSpec>;

/// A network device and how to log in to it. Deleting one never changes the device.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DeviceSpec {
    /// The platform, as its provider names it.
    #[schemars(length(min = 1, max = 63))]
    pub platform: String,
    /// The management host name or IP address, without a port.
    #[schemars(length(min = 1, max = 253))]
    pub address: String,
    /// The management port. Defaults to the transport's own: 830 for NETCONF, 443 for HTTPS (80 with tls.disabled)
    /// and 9339 for gNMI.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<NonZeroU16>,
    /// A Secret labelled linecard.dev/readable: "true", with the keys username and either password or
    /// ssh-privatekey (and passphrase, if the key is encrypted). An enable-password is used where the platform has one.
    pub credentials_ref: Reference,
    /// How the device is recognised over SSH.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ssh: Ssh,
    /// How the device is recognised over HTTPS and gNMI. By default its certificate must be issued for its address by
    /// an authority that the system trusts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tls: Tls,
    /// How long to wait for the device.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timeouts: Timeouts,
    /// While true, the device is not contacted at all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paused: bool,
    /// `linecard agent` on the switch does the reading and writing, and the operator does not contact the device.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agent: bool,
    /// Find drift by polling alone. By default the operator also listens for changes, where the device announces them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub poll_only: bool,
    /// How ports, neighbours and BGP sessions are read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: StatePolling,
    /// Parts of the device that are not written for a while, to make room for a fix by hand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64))]
    pub holds: Vec<Hold>,
    /// The spec of a DeviceConfig that this Device owns, named <device>-prereqs and applied before all others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_prereqs: Option<ConfigSpec<AnyDevice>>,
    /// First boot. With it, the device is left alone until the switch of this serial number has been provisioned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisioning: Option<Provisioning>,
}

impl Spec for DeviceSpec {
    const ROLE: Role = Role::Device;
    type Status = DeviceStatus;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Ssh {
    /// The host key, as SHA256:... or an OpenSSH public key line. Without it the first key seen is trusted and
    /// remembered in status.hostKey.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 8192))]
    pub host_key: Option<String>,
    /// Also offer the SHA-1 and CBC algorithms that old devices need.
    #[serde(default, skip_serializing_if = "is_default")]
    pub legacy_algorithms: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Timeouts {
    /// For connecting and logging in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connect: Option<Interval>,
    /// For silence in the middle of a request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle: Option<Interval>,
    /// For one whole request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operation: Option<Interval>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hold {
    /// What is held, as family.list[key=value].leaf or any beginning of that. Without it, the whole device.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 1024))]
    pub path: Option<String>,
    /// Why, for whoever finds the hold.
    #[schemars(length(min = 1, max = 256))]
    pub reason: String,
    /// When the hold ends, such as 2030-01-31T18:00:00Z.
    #[schemars(with = "Time")]
    pub expires: Timestamp,
}

/// What the operator last saw of the device.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeviceStatus {
    /// The state in one word. The Ready condition says why.
    #[serde(default)]
    pub phase: DevicePhase,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Ready, Reachable, AgentAlive, Watching, StateKnown, DoubtfulIntent and PrereqTeardownObserved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
    /// What the device says of itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facts: Option<Facts>,
    /// Where it stands with its RolloutPolicy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rollout: Option<DeviceRollout>,
    /// How many physical ports are up, as 3/48.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ports_up: Option<String>,
    /// The first 256 physical ports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<PortStatus>,
    /// How many neighbours LLDP hears.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub neighbor_count: Option<usize>,
    /// The first 256 of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub neighbors: Vec<NeighborStatus>,
    /// The fingerprint of the SSH host key or, with spec.tls.firstUse, of the certificate. Unless the spec pins
    /// another, any other is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_key: Option<String>,
    /// How far first boot has come.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisioning: Option<ProvisioningStatus>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DevicePhase {
    #[default]
    Pending,
    Ready,
    Paused,
    Unreachable,
    Failed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    /// Who makes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vendor: Option<String>,
    /// When it last started.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Time>")]
    pub last_boot: Option<Timestamp>,
    /// The software release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    /// The hardware model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The serial number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serial: Option<String>,
}
