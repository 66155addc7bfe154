//! What the operator reports on a `DeviceConfig`.

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use linecard_intent::Path;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{LiveState, Reference, is_default};

/// How the device compares with the intent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConfigStatus {
    /// The state in one word. The Ready condition says why.
    #[serde(default)]
    pub phase: Phase,
    /// The Device that this status describes.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub device: String,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Ready is true while the device is known to match the intent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
    /// The families that have drifted, in brackets, or none, or unknown.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub drift: String,
    /// How many leaves have drifted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drift_count: usize,
    /// The first 128 of them, or as many as fit in 64 KiB.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drifted_leaves: Vec<DriftedLeaf>,
    /// What the device is doing about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operational: Option<LiveState>,
    /// One entry for each family.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub family_statuses: Vec<FamilyStatus>,
    /// Safeguards that were asked for and that the device does not have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transport_fallbacks: Vec<TransportFallback>,
    /// The newest revision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision_ref: Option<Reference>,
    /// The digest of the intent in that revision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision_digest: Option<String>,
    /// The defaults and groups that went into the intent last applied, as Kind/name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<String>,
    /// When the device was last written for this object.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Time>")]
    pub last_applied_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum Phase {
    InSync,
    Paused,
    Planned,
    Held,
    Drifted,
    #[default]
    Pending,
    Unknown,
    Conflict,
    Failed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FamilyStatus {
    /// The family's name.
    pub family: String,
    /// Its state in one word.
    pub phase: Phase,
    /// Why it is not in sync, or what else there is to know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The observed and desired values of the first leaves that have drifted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift_summary: Option<String>,
    /// The first changes that are planned and not made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<String>,
    /// The digest of the intent that was last applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub applied_digest: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DriftedLeaf {
    /// As family.list[key=value].leaf.
    pub path: String,
    /// The same as JSON, where that text leaves the type of a key open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<String>,
    /// What the device has, as JSON. Left out if it has nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<String>,
    /// What the intent has, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub desired: Option<String>,
    /// Whether a fingerprint stands for a secret in the path or a value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
    /// The object that sets it, as Kind/name.
    pub owner: String,
    /// The field there.
    pub field: String,
    /// Why it has not been reverted.
    pub reason: String,
}

impl DriftedLeaf {
    pub fn exact_path(&self) -> Option<Path> {
        self.steps.as_ref().map_or_else(|| self.path.parse().ok(), |steps| serde_json::from_str(steps).ok())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TransportFallback {
    /// The safeguard that is missing.
    #[serde(rename = "type")]
    pub safeguard: String,
    /// What was done instead.
    pub reason: String,
    /// The same, in a sentence.
    pub message: String,
}
