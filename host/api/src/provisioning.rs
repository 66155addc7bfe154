//! `Device.spec.provisioning`: how a blank switch gets its first configuration, and how far it has come.

use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::values::{Checksum, ImageUrl, InvalidValue, Serial, Subnet};
use crate::{Document, Interval, Reference, is_default};

mod values;

const USUAL_TIMEOUT: Duration = Duration::from_hours(1);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Provisioning {
    /// The switch's serial number. No other switch is written to. Change it to provision a replacement.
    pub serial: Serial,
    /// The software to install first. Without it the switch keeps what it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<Image>,
    /// The first configuration, which must make the switch reachable at spec.address. The account of
    /// spec.credentialsRef and the management API are added to it.
    pub day0: DayZero,
    /// Answer the switch only from these subnets. By default it may ask from anywhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 16))]
    pub subnets: Vec<Subnet>,
    /// How long it may take from the switch's first request to the first login. Defaults to 1h.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Interval>,
    /// Change it to provision the same switch again, after it has been erased.
    #[serde(default, skip_serializing_if = "is_default")]
    pub round: u32,
}

impl Provisioning {
    pub fn timeout(&self) -> Duration {
        self.timeout.as_ref().map_or(USUAL_TIMEOUT, Interval::get)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Image {
    /// Where the switch downloads it, over HTTP or HTTPS.
    pub url: ImageUrl,
    /// sha256: or sha512: and the hash in hex. An image that does not match is never installed.
    pub checksum: Checksum,
    /// Its release, as the switch's show version prints it. A switch that runs it already downloads nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 128))]
    pub version: Option<String>,
}

/// A Jinja2 template, from exactly one of inline, configMapRef and secretRef.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-kubernetes-validations" = [{
    "rule": "[has(self.inline), has(self.configMapRef), has(self.secretRef)].exists_one(given, given)",
    "message": "expected exactly one of inline, configMapRef and secretRef",
}]))]
pub struct DayZero {
    /// The template, written in place.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 65536))]
    pub inline: Option<String>,
    /// A ConfigMap that holds the template.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_map_ref: Option<KeyRef>,
    /// A Secret labelled linecard.dev/readable: "true" that holds the template.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_ref: Option<KeyRef>,
    /// Values for the template, under parameters.
    #[serde(default, skip_serializing_if = "Document::is_empty")]
    pub parameters: Document,
    /// A Secret labelled linecard.dev/readable: "true" with up to 8 more passwords. The template gets the hash of
    /// each, under hashes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passwords_ref: Option<Reference>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyRef {
    /// Its name, in the Device's namespace.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// The key to read.
    #[schemars(length(min = 1, max = 253))]
    pub key: String,
}

/// Every replica serves from this record alone, so a switch may go on with whichever it reaches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProvisioningStatus {
    /// The version of this record.
    pub format: u32,
    /// Pending, Provisioning, Provisioned, Running or Failed.
    pub phase: ProvisioningPhase,
    /// The serial number that this record is about.
    pub serial: String,
    /// The round that this record is about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub round: u32,
    /// What the boot script last did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<BootStep>,
    /// When the time-out began to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Time>")]
    pub started_at: Option<Timestamp>,
    /// When a switch last took its day-0 config. The ledger starts afresh from then.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Time>")]
    pub provisioned_at: Option<Timestamp>,
    /// The address that was given the day-0 config. No other gets it in this attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub served_to: Option<IpAddr>,
    /// The one token that is valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<TokenRecord>,
    /// Why the phase is Failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<ProvisioningFailure>,
}

impl ProvisioningStatus {
    pub const FORMAT: u32 = 1;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ProvisioningPhase {
    #[default]
    Pending,
    Provisioning,
    Provisioned,
    Running,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum BootStep {
    Identified,
    DownloadingImage,
    InstallingImage,
    Configuring,
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TokenRecord {
    /// The SHA-256 of the token, which is itself stored nowhere.
    pub digest: String,
    /// When it stops being valid.
    #[schemars(with = "Time")]
    pub expires: Timestamp,
    /// Whether it has fetched the day-0 config, which it can do once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ProvisioningFailure {
    /// TimedOut or BootScriptFailed.
    pub reason: String,
    /// What went wrong.
    pub message: String,
    /// The Device's generation and sync annotation at the time. A change of either starts another attempt.
    pub edition: String,
}
