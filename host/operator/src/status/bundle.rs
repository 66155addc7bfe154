//! The totals of a bundle.

use jiff::Timestamp;
use linecard_api::{BundleStatus, ConfigBundle, DeviceConfig, Phase};
use linecard_intent::Problem;

use super::{Conditions, READY, problem_reason, summary};

/// How one selected Device stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Member {
    In(Phase),
    /// Its config cannot be made, and why.
    Barred(String),
}

impl Member {
    /// A status from before the config's last edit says nothing of the current template.
    pub(crate) fn with(config: &DeviceConfig) -> Self {
        let current = config.status.as_ref().filter(|it| it.observed_generation == config.metadata.generation);
        Self::In(current.map_or(Phase::Pending, |status| status.phase))
    }
}

pub(crate) fn totals(bundle: &ConfigBundle, members: &[Member], now: Timestamp) -> BundleStatus {
    let mut status = BundleStatus::default();
    let mut barred = Vec::new();
    for member in members {
        status.devices += 1;
        match member {
            Member::In(Phase::InSync) => status.in_sync += 1,
            Member::In(Phase::Drifted) => status.drifted += 1,
            Member::In(Phase::Failed | Phase::Conflict) => status.failed += 1,
            Member::In(_) => status.pending += 1,
            Member::Barred(why) => {
                status.failed += 1;
                barred.push(why.clone());
            }
        }
    }
    let tally = format!("{} of {} devices in sync", status.in_sync, status.devices);
    let (reason, message) = match summary(barred.into_iter(), "; ") {
        Some(why) => ("ConfigNotMade", why),
        None if status.devices == 0 => ("NoDevices", "the selector matches no Device".to_owned()),
        None if status.in_sync == status.devices => ("InSync", tally),
        None => ("NotInSync", tally),
    };
    conclude(bundle, status, reason, &message, now)
}

pub(crate) fn unreadable(bundle: &ConfigBundle, problem: &Problem, now: Timestamp) -> BundleStatus {
    conclude(bundle, bundle.status.clone().unwrap_or_default(), problem_reason(problem), &problem.to_string(), now)
}

fn conclude(bundle: &ConfigBundle, status: BundleStatus, reason: &str, message: &str, now: Timestamp) -> BundleStatus {
    let mut conditions = Conditions::new(bundle, bundle.status.clone().unwrap_or_default().conditions, now);
    conditions.set(READY, Some(reason == "InSync"), reason, message);
    BundleStatus { observed_generation: conditions.generation, conditions: conditions.list, ..status }
}
