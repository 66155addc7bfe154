//! `DeviceOperation`: one read-only question for a device.

use std::time::Duration;

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Interval, Object, Reference, Role, Spec, is_default};

const DEFAULT_TTL: Duration = Duration::from_hours(1);

pub type DeviceOperation = Object<OperationSpec>;

/// Runs one show command or query, once. It cannot change the device or show its configuration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "self.query == oldSelf.query && self.deviceRef.name == oldSelf.deviceRef.name",
    "message": "an operation runs once; create another",
}]))]
pub struct OperationSpec {
    /// The Device to ask.
    pub device_ref: Reference,
    /// The question, in the platform's own language.
    #[schemars(length(min = 1, max = 512))]
    pub query: String,
    /// How long after it ends this object is deleted. Defaults to 1h.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ttl: Option<Interval>,
}

impl Spec for OperationSpec {
    const ROLE: Role = Role::Operation;
    type Status = OperationStatus;
}

impl OperationSpec {
    pub fn ttl(&self) -> Duration {
        self.ttl.as_ref().map_or(DEFAULT_TTL, Interval::get)
    }
}

/// How it ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OperationStatus {
    /// The outcome in one word.
    pub phase: OperationPhase,
    /// The generation that was run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The first 32 KiB of the answer, less its secrets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// Whether the answer was longer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clipped: bool,
    /// When it ended.
    #[schemars(with = "Time")]
    pub completed_at: Timestamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum OperationPhase {
    Succeeded,
    #[default]
    Failed,
}
