//! Where a rollout stands. The operator keeps nothing of it elsewhere, so a restart loses nothing.

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::is_default;

/// The rollout under way, or the last one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RolloutStatus {
    /// The state in one word. The Ready condition says why.
    pub phase: RolloutPhase,
    /// The generation that this status describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Ready is true while no Device has new intent waiting.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
    /// Names the rollout, for the annotations that abort, restore or retry it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// Counts rollouts from 1.
    pub rollout: u32,
    /// Counts waves from 1, which is the canaries.
    pub wave: u32,
    /// What to set the annotation linecard.dev/approve to, for the rollout to go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub awaiting: Option<String>,
    /// When the wave's soak ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Time>")]
    pub soak_until: Option<Timestamp>,
    /// The Devices that are being changed or restored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub in_flight: Vec<Flight>,
    /// How many Devices follow this policy.
    pub devices: usize,
    /// How many have new intent waiting, pinned ones aside.
    pub waiting: usize,
    /// How many this rollout has changed, and not restored.
    pub changed: usize,
    /// How many have failed in it.
    pub failed: usize,
    /// How many it has restored.
    pub restored: usize,
    /// How many are kept from their intent until that changes.
    pub pinned: usize,
    /// The operator's own notes.
    pub memory: RolloutMemory,
}

impl RolloutStatus {
    pub fn wave_id(&self) -> WaveId {
        WaveId { rollout: self.rollout, wave: self.wave }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RolloutPhase {
    #[default]
    Idle,
    Gathering,
    AwaitingApproval,
    AwaitingWindow,
    Progressing,
    Soaking,
    Paused,
    Restoring,
    Halted,
    Aborted,
    Complete,
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Flight {
    /// The Device.
    pub name: String,
    /// Names its admission.
    pub ticket: u32,
    /// The digest of the intent that it may apply. Without one it is being restored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intent: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RolloutMemory {
    /// Where the rollout is, whatever it waits for.
    pub stage: RolloutStage,
    /// Whether every device that it changed is to be restored.
    #[serde(skip_serializing_if = "is_default")]
    pub restores: bool,
    /// How many Devices had new intent when it began.
    pub size: usize,
    /// The last ticket.
    pub tickets: u32,
    /// Counts beginnings, aborts and retries, to tell the intent that came before each from what came after.
    pub epoch: u32,
    /// The epoch that this rollout began. It takes the intent of earlier ones.
    pub began: u32,
    /// The intent of earlier epochs than this is pinned.
    pub pinned_before: u32,
    /// The epoch that the last retry began.
    pub freed: u32,
    /// The id that it named.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub retried: String,
    /// Devices that failed up to this rollout get another try.
    pub retried_through: u32,
    /// Failures up to this wave were accepted.
    pub accepted_through: WaveId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RolloutStage {
    #[default]
    Over,
    Opening,
    Filling,
    Soaking,
    Halted,
    Aborting,
    Aborted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct WaveId {
    /// The rollout's number.
    pub rollout: u32,
    /// The wave's number.
    pub wave: u32,
}

/// Where a Device stands with its RolloutPolicy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DeviceRollout {
    /// The policy's name.
    pub policy: String,
    /// The policy's UID.
    pub policy_uid: String,
    /// The state in one word.
    pub phase: DeviceRolloutPhase,
    /// The same, with the reason.
    pub message: String,
    /// A digest of all that is asked of the device.
    pub intent: String,
    /// When that was first asked.
    #[schemars(with = "Time")]
    pub since: Timestamp,
    /// The policy's epoch by then.
    pub epoch: u32,
    /// The epoch since which its intent could not be looked at. What is found later may be that old.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unseen_since: Option<u32>,
    /// Whether another policy pinned that intent.
    #[serde(skip_serializing_if = "is_default")]
    pub came_pinned: bool,
    /// The last admission that it let pass.
    #[serde(skip_serializing_if = "is_default")]
    pub skipped: u32,
    /// The keys of Secrets, as name/key, whose values its earlier intent may need. At most 128.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secret_keys: Vec<String>,
    /// Whether the device has had that intent in full.
    #[serde(skip_serializing_if = "is_default")]
    pub settled: bool,
    /// Its last part in a rollout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Turn>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum DeviceRolloutPhase {
    Failed,
    Restoring,
    Changing,
    Soaking,
    Blocked,
    Pinned,
    Waiting,
    #[default]
    Current,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Turn {
    /// Names the admission.
    pub ticket: u32,
    /// The wave that it was admitted to.
    pub during: WaveId,
    /// The digest of the intent that was admitted.
    pub intent: String,
    /// How it has gone.
    pub outcome: TurnOutcome,
    /// When the change or the restoring began.
    #[schemars(with = "Time")]
    pub since: Timestamp,
    /// Why the change failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// What is not known of the device's health, or is wrong with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum TurnOutcome {
    #[default]
    Changing,
    Changed,
    Soaked,
    Failed,
    Restoring,
    Restored,
    NotRestored,
    // Out of reach when it was to be restored.
    Unreached,
    // Back, and still to be restored.
    Reached,
    // With all its links and sessions again after a failure.
    Recovered,
}

impl TurnOutcome {
    /// Whether the device may still be the worse for it.
    pub fn is_harmful(self) -> bool {
        matches!(self, Self::Failed | Self::NotRestored | Self::Unreached | Self::Reached)
    }
}
