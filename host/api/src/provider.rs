//! `Provider`: a WebAssembly component that serves a platform, or some of its families.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Authorities, Object, Role, Selector, Spec, is_default};

pub type Provider = Object<ProviderSpec>;

const DIGEST: &str = "^sha256:[0-9a-f]{64}$";

/// Code that reads and writes devices. The component itself says which platform and families it serves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ProviderSpec {
    /// Where the component comes from.
    pub source: ProviderSource,
    /// Refuse any component but the one with this digest, or from the OCI manifest with this digest.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(regex(pattern = DIGEST))]
    pub digest: Option<String>,
    /// The Devices of its platform that it serves, in any namespace. An empty selector selects them all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub device_selector: Selector,
    /// The highest wins a platform or a family. Bundled providers have 0, and lose a tie.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priority: i32,
    /// The most that one call into the component may use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub budgets: Budgets,
    /// Requests that may pass as reads, copied from status.serving.grantsAsked once they are known to be harmless.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 256))]
    pub grants: Vec<String>,
    /// Preview, the default, holds a version that would change a device that is in sync. Immediate does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub promotion: Promotion,
    /// Components that may change devices that are in sync. This releases whatever is held for them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64), inner(regex(pattern = DIGEST)))]
    pub approved_digests: Vec<String>,
}

impl Spec for ProviderSpec {
    const ROLE: Role = Role::Provider;
    type Status = ProviderStatus;
}

/// Exactly one of configMapRef, oci and bundled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "[has(self.configMapRef), has(self.oci), has(self.bundled)].exists_one(given, given)",
    "message": "give exactly one of configMapRef, oci and bundled",
}]))]
pub struct ProviderSource {
    /// A ConfigMap in the operator's namespace, with the component in binaryData, raw or gzip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_map_ref: Option<ConfigMapSource>,
    /// A WebAssembly artifact in an OCI registry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub oci: Option<OciSource>,
    /// The name of a provider inside the operator, to set its budgets or approve its new version.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 63))]
    pub bundled: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConfigMapSource {
    /// The ConfigMap's name.
    #[schemars(length(max = 253), regex(pattern = "^[a-z0-9][a-z0-9.-]*$"))]
    pub name: String,
    /// The key to read. Needed only if binaryData has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

/// Secrets and ConfigMaps named here are in the operator's namespace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OciSource {
    /// REGISTRY/NAME:TAG, or REGISTRY/NAME@sha256:DIGEST.
    #[schemars(length(min = 1, max = 1024))]
    pub reference: String,
    /// Secrets of type kubernetes.io/dockerconfigjson, labelled linecard.dev/readable: "true".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 16))]
    pub pull_secrets: Vec<PullSecret>,
    /// Authorities to trust for the registry's certificate, along with the system's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca: Option<Authorities>,
    /// Use HTTP in place of HTTPS.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plain_http: bool,
    /// How often to ask whether the tag has moved. Without it, the tag is looked up once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub poll_interval: Option<crate::Interval>,
    /// A cosign public key in PEM. A version that it has not signed is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 4096))]
    pub cosign_key: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PullSecret {
    /// The Secret's name.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Budgets {
    /// Time on a processor. Defaults to 10000.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 3_600_000))]
    pub cpu_milliseconds: Option<u32>,
    /// Time in all, waiting for the device included. Defaults to 900.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 86_400))]
    pub wall_seconds: Option<u32>,
    /// Memory. Defaults to 256.
    #[serde(rename = "memoryMiB", skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 4096))]
    pub memory_mib: Option<u32>,
    /// Requests to the device. Defaults to 10000.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub requests: Option<u32>,
    /// Those requests and their replies together. Defaults to 256.
    #[serde(rename = "trafficMiB", skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 4096))]
    pub traffic_mib: Option<u32>,
    /// Log output. Defaults to 256.
    #[serde(rename = "logKiB", skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 65_536))]
    pub log_kib: Option<u32>,
    /// The call's result. Defaults to 32.
    #[serde(rename = "resultMiB", skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 1024))]
    pub result_mib: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Promotion {
    #[default]
    Preview,
    Immediate,
}

/// Which version serves, and what stands in the way of the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProviderStatus {
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Ready is true while what the source offers is serving. Serving is true while any version is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
    /// Serving, Held or Failed. In the last two an earlier version may still be serving.
    pub phase: ProviderPhase,
    /// The version that serves devices. It is loaded again after a restart, whatever the source then offers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serving: Option<ProviderVersion>,
    /// How many Devices it serves.
    pub devices: u32,
    /// The first of them, as namespace/name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub device_names: Vec<String>,
    /// The new version, or the deletion, that is held, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held: Option<HeldChange>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ProviderPhase {
    Serving,
    Held,
    #[default]
    Failed,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProviderVersion {
    /// The SHA-256 of the component.
    pub digest: String,
    /// The name that the component gives itself.
    pub name: String,
    /// The version that the component gives itself.
    pub version: String,
    /// The platform that it serves.
    pub platform: String,
    /// Whether it adds to the platform's provider, rather than being one.
    pub family_writer: bool,
    /// The families that it has.
    pub families: Vec<String>,
    /// The requests that it wants counted as reads. Only those in spec.grants are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grants_asked: Vec<String>,
    /// Where this very version can be had again: a pinned reference, or the operator's copy of the ConfigMap.
    pub source: ProviderSource,
    /// A digest of the spec that it was fetched for.
    pub fetched_for: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HeldChange {
    /// Add these to spec.approvedDigests to go ahead.
    pub digests: Vec<String>,
    /// How many Devices that are in sync would be changed, or would fail.
    pub device_count: u32,
    /// The first of them.
    pub devices: Vec<PreviewedDevice>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PreviewedDevice {
    /// The Device, as namespace/name.
    pub device: String,
    /// The first leaves that would change, each with both values, or what would fail.
    pub changes: Vec<String>,
}
