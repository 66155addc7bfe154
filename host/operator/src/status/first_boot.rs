//! What a Device and its configs say during first boot, and the Events that mark its way.

use linecard_api::{BootStep, Phase, ProvisioningPhase, ProvisioningStatus};

use crate::events::Notice;
use crate::events::Severity::{Normal, Warning};

const WAITING: &str = "AwaitingFirstBoot";
const FAILED: &str = "FirstBootFailed";

/// Why the engine leaves a device alone.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unprovisioned {
    #[error("switch {0} cannot boot from this operator, which was started without --provision-listen")]
    NotServed(String),
    #[error("switch {0} has not yet asked for its day-0 config")]
    Awaited(String),
    #[error("switch {0} is running its boot script")]
    Booting(String),
    #[error("switch {0} has its day-0 config, and no login has succeeded yet: {1}")]
    NoLogin(String, String),
    #[error("the first boot of switch {0} failed: {1}. Edit or sync the Device to try again")]
    Failed(String, String),
}

impl Unprovisioned {
    pub(crate) fn of(record: &ProvisioningStatus) -> Self {
        let serial = record.serial.clone();
        match (record.phase, &record.failure) {
            (_, Some(failure)) => Self::Failed(serial, failure.message.clone()),
            (ProvisioningPhase::Pending, _) => Self::Awaited(serial),
            _ => Self::Booting(serial),
        }
    }

    pub(super) fn verdict(&self) -> (Phase, &'static str) {
        if matches!(self, Self::Failed(..)) { (Phase::Failed, FAILED) } else { (Phase::Pending, WAITING) }
    }

    /// Whether only a change to the Device can end it, so that there is no use in looking again.
    pub(crate) fn lasts(&self) -> bool {
        matches!(self, Self::NotServed(_) | Self::Awaited(_) | Self::Failed(..))
    }
}

/// First boot has Events of its own, which a change of `Ready` under these reasons would only repeat.
pub(super) fn is_told(reason: &str) -> bool {
    [WAITING, FAILED].contains(&reason)
}

pub(crate) fn notices(old: Option<&ProvisioningStatus>, new: &ProvisioningStatus) -> Vec<Notice> {
    let old = old.filter(|old| (&old.serial, old.round) == (&new.serial, new.round));
    let about = |severity, reason, news: &str| Notice::new(severity, reason, &format!("switch {} {news}", new.serial));
    let is_spent = |record: &ProvisioningStatus| record.token.as_ref().is_some_and(|token| token.spent);
    let notice = match (new.phase, new.step) {
        (phase, _) if old.is_none_or(|old| old.phase != phase) => match phase {
            ProvisioningPhase::Pending => about(Normal, "ProvisioningPending", "is awaited"),
            ProvisioningPhase::Provisioning => about(Normal, "Provisioning", "has identified itself"),
            ProvisioningPhase::Provisioned => about(Normal, "Provisioned", "is putting its day-0 config into effect"),
            ProvisioningPhase::Running => about(Normal, "Running", "has been logged in to"),
            ProvisioningPhase::Failed => {
                let cause = new.failure.as_ref().map_or("", |failure| &failure.message);
                about(Warning, "ProvisioningFailed", &format!("failed: {cause}"))
            }
        },
        (ProvisioningPhase::Provisioning, _) if is_spent(new) && !old.is_some_and(is_spent) => {
            let address = new.served_to.map(|it| it.to_string()).unwrap_or_default();
            about(Normal, "DayZeroServed", &format!("was given its day-0 config at {address}"))
        }
        (_, step) if step == old.and_then(|old| old.step) => return Vec::new(),
        (_, Some(BootStep::DownloadingImage)) => about(Normal, "DownloadingImage", "is downloading its image"),
        (_, Some(BootStep::InstallingImage)) => about(Normal, "InstallingImage", "has checked its image"),
        _ => return Vec::new(),
    };
    vec![notice]
}
