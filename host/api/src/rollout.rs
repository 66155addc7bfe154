//! `RolloutPolicy`: how new intent reaches a fleet.

mod share;
mod status;
mod window;

use std::num::NonZeroU8;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::share::Share;
pub use self::status::{
    DeviceRollout, DeviceRolloutPhase, Flight, RolloutMemory, RolloutPhase, RolloutStage, RolloutStatus, Turn,
    TurnOutcome, WaveId,
};
pub use self::window::{Calendar, UnknownTimeZone, Window};
use crate::{Interval, Object, Role, Selector, Spec, is_default};

const DEFAULT_WAVE: Share = Share::Percent(25);
const DEFAULT_MAX_IN_FLIGHT: usize = 10;
/// Longer than the usual BGP hold time.
const DEFAULT_SOAK: Duration = Duration::from_mins(5);
const DEFAULT_RECOVERY: Duration = Duration::from_mins(1);

pub type RolloutPolicy = Object<RolloutSpec>;

/// Lets new intent reach the Devices that it selects only in waves. A Device follows the oldest policy that selects it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RolloutSpec {
    /// The Devices in this namespace that it gates. An empty selector selects them all.
    pub selector: Selector,
    /// The first wave. A failure there halts the rollout, whatever the error budget.
    #[serde(default, skip_serializing_if = "is_default")]
    pub canaries: Canaries,
    /// The size of each later wave. The last size is repeated until no device is left. Defaults to 25%.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    pub waves: Vec<Share>,
    /// How long a wave must stay healthy before the next begins. Defaults to 5m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soak: Option<Interval>,
    /// How long a changed device has to verify, and to get its links and BGP sessions back. Defaults to 1m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recovery: Option<Interval>,
    /// The most devices being changed or restored at once. Defaults to 10.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 255))]
    pub max_in_flight: Option<NonZeroU8>,
    /// How many devices may fail before the rollout halts. Defaults to 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_budget: Option<Share>,
    /// What becomes of a device that fails, and on a halt of every device that was changed. Defaults to Halt.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_failure: OnFailure,
    /// When a device may begin to change. Without any, at all times.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    pub windows: Vec<Window>,
    /// The time zone of the windows, such as Europe/Berlin. Defaults to UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 64))]
    pub time_zone: Option<String>,
    /// Which waves wait for a person. Defaults to Never.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approval: Approval,
    /// The name of a label. Devices with the same value of it, such as an MLAG pair, are never in one wave, and one is
    /// not changed while another is failed or out of reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 1, max = 317))]
    pub never_together: Option<String>,
    /// Ports and BGP peer addresses, as the devices name them, that a change is meant to take down.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 256))]
    pub may_lose: Vec<String>,
    /// While true, no further device begins to change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paused: bool,
}

impl Spec for RolloutSpec {
    const ROLE: Role = Role::Rollout;
    type Status = RolloutStatus;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Canaries {
    /// The Devices to prefer. If none of them has a change waiting, others stand in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<Selector>,
    /// How many. Defaults to all that the selector prefers, or else to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Share>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum OnFailure {
    #[default]
    Halt,
    Restore,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Approval {
    #[default]
    Never,
    FirstWave,
    EachWave,
}

impl RolloutSpec {
    /// For a wave after the canaries, which are wave 1.
    pub fn wave_size(&self, wave: u32, devices: usize) -> usize {
        let listed = self.waves.get(wave.saturating_sub(2) as usize).or(self.waves.last());
        listed.unwrap_or(&DEFAULT_WAVE).of(devices).max(1)
    }

    pub fn soak(&self) -> Duration {
        self.soak.as_ref().map_or(DEFAULT_SOAK, Interval::get)
    }

    pub fn recovery(&self) -> Duration {
        self.recovery.as_ref().map_or(DEFAULT_RECOVERY, Interval::get)
    }

    pub fn max_in_flight(&self) -> usize {
        self.max_in_flight.map_or(DEFAULT_MAX_IN_FLIGHT, |limit| limit.get().into())
    }

    pub fn calendar(&self) -> Result<Calendar<'_>, UnknownTimeZone> {
        Calendar::new(&self.windows, self.time_zone.as_deref())
    }
}
