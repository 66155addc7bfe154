//! What was applied: `ConfigRevision` and `ApplyLog`.

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Document, NoStatus, Object, Reference, Role, Spec};

pub type ConfigRevision = Object<RevisionSpec>;
pub type ApplyLog = Object<ApplyLogSpec>;

/// A config's resolved intent as it was once applied. The operator writes these; rollbackTo names one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RevisionSpec {
    /// The version of this format.
    pub format: u32,
    /// The config that it belongs to.
    pub config_ref: Reference,
    /// Counts up from 1 for each config.
    pub number: u32,
    /// The terms of the intent.
    #[serde(default)]
    pub model: crate::Model,
    /// The intent by family, with all layers merged. Secrets appear as references or fingerprints.
    pub intent: Document,
    /// The digest of the intent.
    #[serde(default)]
    pub digest: String,
    /// The revision that this one went back to, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rollback_of: Option<String>,
}

impl RevisionSpec {
    /// The only format that this version reads and writes.
    pub const FORMAT: u32 = 1;
}

impl Spec for RevisionSpec {
    const ROLE: Role = Role::Revision;
    type Status = NoStatus;
}

/// The record of one attempt to write a config to its device. The operator writes these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ApplyLogSpec {
    /// The Device that was written.
    pub device_ref: Reference,
    /// The config that it was written for.
    pub config_ref: Reference,
    /// Counts up from 1 for each config.
    pub number: u32,
}

impl Spec for ApplyLogSpec {
    const ROLE: Role = Role::ApplyLog;
    type Status = ApplyRecord;
}

/// How the attempt went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApplyRecord {
    /// The outcome in one word.
    pub result: ApplyResult,
    /// When it ended.
    #[schemars(with = "Time")]
    pub applied_at: Timestamp,
    /// How long it took.
    pub duration: String,
    /// How many changes it held.
    pub op_count: u32,
    /// The families that it wrote, joined by commas.
    pub families: String,
    /// The revision of the intent, if that is fully applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision_ref: Option<Reference>,
    /// The digests of the providers that wrote, joined by commas.
    pub provider_digest: String,
    /// What went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ApplyResult {
    #[default]
    Applied,
    Failed,
    RolledBack,
}
