//! `DeviceConfig`: what one object asks of one device.

use std::borrow::Cow;
use std::num::{NonZeroU8, NonZeroU16};
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{ConfigStatus, Interval, Kind, ModelSource, Object, Reference, Role, Source, Spec, is_default};

const DEFAULT_DRIFT_DETECT_INTERVAL: Duration = Duration::from_mins(5);
const DEFAULT_REVISION_HISTORY_LIMIT: u8 = 10;

pub type DeviceConfig = Object<ConfigSpec>;

/// Configuration for one device. Only the leaves that it names are touched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ConfigSpec<Target: Aim = Reference> {
    /// The Device to configure.
    #[serde(skip_serializing_if = "Aim::is_open")]
    pub device_ref: Target,
    /// The terms of the source: Native (the default) for the families of the device's provider, or Common for the
    /// vendor-neutral model.
    #[serde(default, skip_serializing_if = "is_default")]
    pub model: Model,
    /// The families to manage. Defaults and groups reach only these. Without it, the families in the source.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 128), inner(length(min = 1, max = 63)), extend("x-kubernetes-list-type" = "set"))]
    pub managed_families: Vec<String>,
    /// The intent. Where several sources are given they merge, inline over ConfigMap over template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Source,
    /// Declares that the source is one device's flattened data model, exported by another tool, and has it read
    /// strictly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_source: Option<ModelSource>,
    /// What to do when the device is changed by hand: revert it (the default), report it, or pause, which applies
    /// an edited spec once and otherwise does nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift_policy: Option<DriftPolicy>,
    /// How often to look for drift. Defaults to 5m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift_detect_interval: Option<Interval>,
    /// Save the running configuration as the startup one after a change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub write_startup: bool,
    /// Show in status what would change, and write nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dry_run: bool,
    /// Commit all families together or not at all, under the device's rollback timer if it has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transactional: bool,
    /// The rollback timer: the device undoes a change unless a fresh login confirms it in this time.
    /// Implies transactional.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirm_timeout_seconds: Option<NonZeroU16>,
    /// Whether a leaf that leaves the intent goes back to what stood before. Defaults to true, and to false for
    /// the compatible kinds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prune_on_relinquish: Option<bool>,
    /// What deleting this object does to the device: Orphan leaves it as it is, Delete takes the configuration off.
    /// Defaults to Orphan, and to Delete for the typed kinds such as VLAN.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deletion_policy: Option<DeletionPolicy>,
    /// How many revisions to keep. Defaults to 10.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision_history_limit: Option<NonZeroU8>,
    /// The name of one of this object's revisions, which stands in for the intent until this is cleared.
    #[serde(default, deserialize_with = "unless_empty", skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 253))]
    pub rollback_to: Option<String>,
    /// Allow changes that could cut off Linecard's own access to the device.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow_lockout: bool,
}

impl Spec for ConfigSpec {
    const ROLE: Role = Role::Config;
    type Status = ConfigStatus;

    fn reshaped<'v>(kind: &Kind, written: &'v Value) -> Cow<'v, Value> {
        if kind.is_typed() { Cow::Owned(crate::typed::as_config(written)) } else { Cow::Borrowed(written) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DriftPolicy {
    #[default]
    Revert,
    Report,
    Pause,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DeletionPolicy {
    #[default]
    Orphan,
    Delete,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Model {
    #[default]
    Native,
    Common,
}

/// What may stand in `deviceRef`.
pub trait Aim {
    fn is_open(&self) -> bool;
}

impl Aim for Reference {
    fn is_open(&self) -> bool {
        false
    }
}

/// The absent `deviceRef` of a spec that is stamped out for devices chosen elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct AnyDevice;

impl Aim for AnyDevice {
    fn is_open(&self) -> bool {
        true
    }
}

impl<'de> Deserialize<'de> for AnyDevice {
    fn deserialize<In: Deserializer<'de>>(deserializer: In) -> Result<Self, In::Error> {
        match Option::<IgnoredAny>::deserialize(deserializer)? {
            None => Ok(Self),
            Some(_) => Err(In::Error::custom("the device is filled in for each copy of this spec; leave it out")),
        }
    }
}

impl ConfigSpec<AnyDevice> {
    pub fn aimed_at(&self, device: &str) -> ConfigSpec {
        ConfigSpec {
            device_ref: Reference::to(device),
            model: self.model,
            managed_families: self.managed_families.clone(),
            source: self.source.clone(),
            model_source: self.model_source.clone(),
            drift_policy: self.drift_policy,
            drift_detect_interval: self.drift_detect_interval.clone(),
            write_startup: self.write_startup,
            dry_run: self.dry_run,
            transactional: self.transactional,
            confirm_timeout_seconds: self.confirm_timeout_seconds,
            prune_on_relinquish: self.prune_on_relinquish,
            deletion_policy: self.deletion_policy,
            revision_history_limit: self.revision_history_limit,
            rollback_to: self.rollback_to.clone(),
            allow_lockout: self.allow_lockout,
        }
    }
}

/// The settings, with their defaults filled in.
impl DeviceConfig {
    pub fn drift_policy(&self) -> DriftPolicy {
        self.spec.drift_policy.unwrap_or_default()
    }

    pub fn drift_detect_interval(&self) -> Duration {
        self.spec.drift_detect_interval.as_ref().map_or(DEFAULT_DRIFT_DETECT_INTERVAL, Interval::get)
    }

    pub fn confirm_timeout(&self) -> Option<Duration> {
        self.spec.confirm_timeout_seconds.map(|seconds| Duration::from_secs(seconds.get().into()))
    }

    pub fn prunes_on_relinquish(&self) -> bool {
        self.spec.prune_on_relinquish.unwrap_or(!self.kind.is_compatible())
    }

    /// Whether it is written without a transaction or timer where the device has none.
    pub fn allows_fallback(&self) -> bool {
        self.kind.is_compatible()
    }

    pub fn deletion_policy(&self) -> DeletionPolicy {
        let usual = if self.kind.is_typed() { DeletionPolicy::Delete } else { DeletionPolicy::Orphan };
        self.spec.deletion_policy.unwrap_or(usual)
    }

    pub fn revision_history_limit(&self) -> usize {
        self.spec.revision_history_limit.map_or(DEFAULT_REVISION_HISTORY_LIMIT, NonZeroU8::get).into()
    }
}

/// Patching a field to `""` is a common way to clear it.
fn unless_empty<'de, In: Deserializer<'de>>(deserializer: In) -> Result<Option<String>, In::Error> {
    Ok(Option::<String>::deserialize(deserializer)?.filter(|text| !text.is_empty()))
}
