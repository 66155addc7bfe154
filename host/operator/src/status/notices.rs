//! The Events for a change of status. A run that finds what the last one found sends none.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use linecard_api::{
    ConfigStatus, Device, DeviceConfig, DevicePhase, DeviceStatus, FamilyStatus, Phase, RolloutPhase, RolloutPolicy,
    RolloutStatus,
};
use linecard_engine::{ClaimReport, FamilyReport};
use linecard_intent::{Cause, Fate};

use super::device::{DOUBTFUL, TEARDOWN_OBSERVED};
use super::{READY, counted, family, find, first_boot, summary};
use crate::events::Notice;
use crate::events::Severity::{Normal, Warning};

pub(crate) fn for_config(config: &DeviceConfig, new: &ConfigStatus, report: Option<&ClaimReport>) -> Vec<Notice> {
    let old = config.status.clone().unwrap_or_default();
    let mut notices = Vec::new();
    for family in report.iter().flat_map(|report| &report.families) {
        notices.extend(for_family(config, family, entry(&old, &family.family), entry(new, &family.family)));
    }
    for fallback in new.transport_fallbacks.iter().filter(|it| !old.transport_fallbacks.contains(it)) {
        notices.push(Notice::new(Warning, "TransportFallback", &fallback.message));
    }
    // Plain drift has been told family by family.
    if let Some(ready) = changed(&old.conditions, &new.conditions, READY).filter(|it| it.reason != "Drifted")
        && !first_boot::is_told(&ready.reason)
    {
        let is_fine = matches!(new.phase, Phase::InSync | Phase::Paused | Phase::Planned | Phase::Held)
            || ready.reason == "WaitingForReference";
        notices.push(Notice::new(if is_fine { Normal } else { Warning }, &ready.reason, &ready.message));
    }
    notices
}

/// A deleted config gets no last status, so this is the only word of what its removal did.
pub(crate) fn for_release(config: &DeviceConfig, report: &ClaimReport) -> Vec<Notice> {
    report.families.iter().flat_map(|it| for_family(config, it, None, Some(&family::status(config, it)))).collect()
}

/// For a report whose intent has since changed, so that only its writes are still news.
pub(crate) fn for_writes(config: &DeviceConfig, report: &ClaimReport) -> Vec<Notice> {
    report.families.iter().flat_map(|family| for_family(config, family, None, None)).collect()
}

fn entry<'a>(status: &'a ConfigStatus, family: &str) -> Option<&'a FamilyStatus> {
    status.family_statuses.iter().find(|it| it.family == family)
}

fn for_family(
    config: &DeviceConfig,
    report: &FamilyReport,
    old: Option<&FamilyStatus>,
    new: Option<&FamilyStatus>,
) -> Vec<Notice> {
    let is_new = |field: fn(&FamilyStatus) -> &Option<String>| {
        new.map(field).is_some_and(|text| text.is_some() && Some(text) != old.map(field))
    };
    let applied = report.differences.iter().filter(|it| it.fate == Fate::Applied);
    let (reverted, changed): (Vec<_>, Vec<_>) = applied.partition(|it| it.cause == Cause::Drift);
    let reverted = summary(reverted.iter().map(|it| it.change.path.to_string()), ", ");
    let left = summary(report.left_behind.iter().map(ToString::to_string), "; ");
    [
        (!changed.is_empty())
            .then(|| (Normal, "Applied", format!("{} applied", counted(changed.len(), "leaf change")))),
        reverted.map(|leaves| (Normal, "DriftReverted", format!("reverted {leaves}"))),
        is_new(|it| &it.drift_summary).then(|| (Warning, "Drifted", family::divergence(config, report))),
        left.filter(|_| is_new(|it| &it.message)).map(|leaves| (Warning, "LeftBehind", leaves)),
    ]
    .into_iter()
    .flatten()
    .map(|(severity, reason, text)| Notice::new(severity, reason, &format!("family {}: {text}", report.family)))
    .collect()
}

pub(crate) fn for_device(device: &Device, new: &DeviceStatus) -> Vec<Notice> {
    let old = device.status.clone().unwrap_or_default();
    let mut notices = Vec::new();
    if let Some(key) = new.host_key.as_ref().filter(|_| old.host_key.is_none() && device.spec.ssh.host_key.is_none()) {
        notices.push(Notice::new(Normal, "HostKeyTrusted", &format!("trusted host key {key} on first use")));
    }
    if let Some(ready) = changed(&old.conditions, &new.conditions, READY).filter(|it| !first_boot::is_told(&it.reason))
    {
        let is_bad = matches!(new.phase, DevicePhase::Failed | DevicePhase::Unreachable);
        notices.push(Notice::new(if is_bad { Warning } else { Normal }, &ready.reason, &ready.message));
    }
    if let Some(doubt) = changed(&old.conditions, &new.conditions, DOUBTFUL) {
        notices.push(Notice::new(Warning, DOUBTFUL, &doubt.message));
    }
    if let Some(seen) = changed(&old.conditions, &new.conditions, TEARDOWN_OBSERVED).filter(|it| it.status == "True") {
        notices.push(Notice::new(Warning, TEARDOWN_OBSERVED, &seen.message));
    }
    notices
}

pub(crate) fn for_rollout(policy: &RolloutPolicy, new: &RolloutStatus) -> Option<Notice> {
    let old = policy.status.as_ref().map(|status| status.conditions.as_slice()).unwrap_or_default();
    let is_bad = matches!(new.phase, RolloutPhase::Halted | RolloutPhase::Restoring | RolloutPhase::Invalid);
    changed(old, &new.conditions, READY)
        .map(|it| Notice::new(if is_bad { Warning } else { Normal }, &it.reason, &it.message))
}

/// Deleting a Device changes nothing on it, so its prerequisites stay, and the deletion does not wait.
pub(crate) fn for_deleted_device(device: &Device) -> Option<Notice> {
    let message = "the Device was deleted; what its configPrereqs set is still on the device";
    device.spec.config_prereqs.as_ref().map(|_| Notice::new(Warning, TEARDOWN_OBSERVED, message))
}

fn changed<'a>(old: &[Condition], new: &'a [Condition], name: &str) -> Option<&'a Condition> {
    let old = find(old, name);
    find(new, name).filter(|new| old.is_none_or(|old| (&old.reason, &old.message) != (&new.reason, &new.message)))
}
