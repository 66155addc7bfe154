//! `ConfigBundle`: one config for each of many devices.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AnyDevice, ConfigSpec, Object, Role, Selector, Spec};

pub type ConfigBundle = Object<BundleSpec>;

/// Keeps one config, named <bundle>-<device>, for each Device that it selects.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BundleSpec {
    /// The Devices in this namespace that get a config. An empty selector selects them all.
    pub selector: Selector,
    /// What each config is made from.
    pub template: BundleTemplate,
}

impl Spec for BundleSpec {
    const ROLE: Role = Role::Bundle;
    type Status = BundleStatus;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BundleTemplate {
    /// The spec of each config, without deviceRef.
    pub spec: ConfigSpec<AnyDevice>,
}

/// Totals over the bundle's configs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BundleStatus {
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Ready is true while every selected Device is in sync with the current template.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
    /// How many Devices are selected.
    pub devices: u32,
    /// How many of them are in sync.
    pub in_sync: u32,
    /// How many have drifted.
    pub drifted: u32,
    /// How many have failed or are in conflict.
    pub failed: u32,
    /// How many are in any other phase.
    pub pending: u32,
}
