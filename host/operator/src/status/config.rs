//! The status of a config.

use std::collections::BTreeSet;

use jiff::Timestamp;
use linecard_api::{ConfigStatus, DeviceConfig, FamilyStatus, Phase, TransportFallback};
use linecard_engine::{ClaimReport, Fallback};
use linecard_intent::{FailureKind, Fate, ObjectName, ProblemKind};

use super::{Conditions, MAX_ITEMS, Obstacle, READY, Verdict, family, live, problem_reason, summary, whole_seconds};

const KEPT_FOR_ROLLOUT: &str = "KeptForRollout";
const HOW_TO_ORPHAN: &str = "to let this object go and leave the device as it is, set spec.deletionPolicy to Orphan";

pub(crate) fn reported(config: &DeviceConfig, report: &ClaimReport, now: Timestamp) -> ConfigStatus {
    let verdict = verdict(config, report);
    let mut status = carried_over(config);
    if report.families.is_empty() && verdict.phase != Phase::InSync {
        leave_unchecked(&mut status, verdict.phase);
    } else {
        status.family_statuses = report.families.iter().take(MAX_ITEMS).map(|it| family::status(config, it)).collect();
        let were_read = if report.problems.is_empty() { status.family_statuses.as_slice() } else { &[] };
        status.drift = drift(were_read, verdict.phase);
        status.drift_count = report.families.iter().flat_map(|family| family.drift()).count();
        status.drifted_leaves = super::drift::first_leaves(report);
    }
    status.transport_fallbacks = report.fallbacks.iter().map(|it| fallback(config, *it)).collect();
    if may_have_written(report) {
        status.last_applied_at = Some(whole_seconds(now));
    }
    conclude(config, status, verdict, now)
}

fn may_have_written(report: &ClaimReport) -> bool {
    use FailureKind::{Busy, Refused, RolledBack};
    let Some(attempt) = &report.attempt else { return false };
    let came_to_nothing = attempt.failure.as_ref().is_some_and(|it| matches!(it.kind, Refused | Busy | RolledBack));
    !came_to_nothing || report.families.iter().flat_map(|it| &it.differences).any(|it| it.fate == Fate::Applied)
}

pub(crate) fn obstructed(config: &DeviceConfig, obstacle: &Obstacle, now: Timestamp) -> ConfigStatus {
    let verdict = obstacle.verdict();
    let mut status = carried_over(config);
    leave_unchecked(&mut status, verdict.phase);
    status.operational = status.operational.map(|_| live::unknown(obstacle));
    conclude(config, status, verdict, now)
}

/// Tells a deleted object why its configuration is still there.
pub(crate) fn note_user(config: &DeviceConfig, status: &mut ConfigStatus, user: &ObjectName, now: Timestamp) {
    let verdict = Verdict::new(Phase::Pending, "InUse", format!("{user} needs it, and goes first"));
    *status = conclude(config, std::mem::take(status), verdict, now);
}

/// Lists the layers whose leaves may be on the device: the current ones, and earlier ones until all is applied.
pub(crate) fn note_layers(status: &mut ConfigStatus, mut layers: BTreeSet<String>, report: &ClaimReport) {
    if report.applied_digest.is_none() {
        layers.extend(status.layers.drain(..));
    }
    status.layers = layers.into_iter().take(MAX_ITEMS).collect();
}

/// Whether status shows that anything of this config ever reached the device.
pub(crate) fn was_applied(config: &DeviceConfig) -> bool {
    let status = carried_over(config);
    status.last_applied_at.is_some() || status.family_statuses.iter().any(|it| it.applied_digest.is_some())
}

/// Whether the config has been aimed at another device since its status was written.
pub(crate) fn has_moved(config: &DeviceConfig) -> bool {
    config.status.as_ref().is_some_and(|status| status.device != config.spec.device_ref.name)
}

/// The last status, less what it says of another device.
fn carried_over(config: &DeviceConfig) -> ConfigStatus {
    let mut status = config.status.clone().unwrap_or_default();
    if has_moved(config) {
        status =
            ConfigStatus { conditions: status.conditions, revision_ref: status.revision_ref, ..Default::default() };
    }
    ConfigStatus { device: config.spec.device_ref.name.clone(), ..status }
}

/// Keeps only what each family last applied: if the ledger is lost, nothing else knows.
fn leave_unchecked(status: &mut ConfigStatus, phase: Phase) {
    for FamilyStatus { family, applied_digest, .. } in std::mem::take(&mut status.family_statuses) {
        status.family_statuses.push(FamilyStatus { family, phase, applied_digest, ..FamilyStatus::default() });
    }
    (status.drift, status.drift_count, status.drifted_leaves) = (drift(&[], phase), 0, Vec::new());
}

fn drift(families: &[FamilyStatus], phase: Phase) -> String {
    let drifted = families.iter().filter(|it| it.drift_summary.is_some()).map(|it| it.family.clone());
    let is_unread = |family: &FamilyStatus| matches!(family.phase, Phase::Unknown | Phase::Paused);
    match summary(drifted, " ") {
        Some(names) => format!("[{names}]"),
        None if phase != Phase::InSync && families.iter().all(is_unread) => "unknown".to_owned(),
        None => "none".to_owned(),
    }
}

fn verdict(config: &DeviceConfig, report: &ClaimReport) -> Verdict {
    let phase = family::phase(config, report.phase);
    if let Some(first) = report.problems.iter().min_by_key(|it| it.kind == ProblemKind::Awaited) {
        let phase = if first.kind == ProblemKind::Awaited { Phase::Pending } else { phase };
        let all = summary(report.problems.iter().map(ToString::to_string), "; ");
        return Verdict::new(phase, problem_reason(first), all.unwrap_or_default());
    }
    if let Some(failure) = &report.failure {
        return Verdict::new(phase, failure.kind.reason(), failure);
    }
    if phase == Phase::InSync && config.is_terminating() && report.families.is_empty() {
        return Verdict::new(Phase::Pending, KEPT_FOR_ROLLOUT, "it goes when its rollout can no longer be undone");
    }
    if phase == Phase::InSync {
        let pinned = config.spec.rollback_to.as_ref().map(|name| format!("the device matches revision {name}"));
        return Verdict::new(phase, "InSync", pinned.as_deref().unwrap_or("the device matches the intent"));
    }
    let worst = report.families.iter().filter(|it| it.phase == report.phase);
    let worst: Vec<Verdict> = worst.map(|it| family::verdict(config, it)).collect();
    let reason = worst.first().map_or_else(|| format!("{phase:?}"), |first| first.reason.clone());
    Verdict::new(phase, reason, summary(worst.into_iter().map(|it| it.message), "; ").unwrap_or_default())
}

fn conclude(config: &DeviceConfig, mut status: ConfigStatus, verdict: Verdict, now: Timestamp) -> ConfigStatus {
    let Verdict { phase, reason, mut message } = verdict;
    let mut is_ready = (!matches!(phase, Phase::Unknown | Phase::Paused)).then_some(phase == Phase::InSync);
    if config.is_terminating() && reason != KEPT_FOR_ROLLOUT {
        message = format!("its configuration is still to be removed; {HOW_TO_ORPHAN}; {message}");
        is_ready = Some(false);
    }
    let mut conditions = Conditions::new(config, std::mem::take(&mut status.conditions), now);
    conditions.set(READY, is_ready, &reason, &message);
    ConfigStatus { phase, observed_generation: config.metadata.generation, conditions: conditions.list, ..status }
}

fn fallback(config: &DeviceConfig, fallback: Fallback) -> TransportFallback {
    let (safeguard, message) = match fallback {
        Fallback::Transaction => ("Transaction", "a transaction is asked for, but this device has no atomic apply"),
        Fallback::RollbackTimer if config.spec.confirm_timeout_seconds.is_some() => {
            ("ConfirmedCommit", "spec.confirmTimeoutSeconds set but auto-revert path is unavailable on this transport")
        }
        Fallback::RollbackTimer => ("ConfirmedCommit", "this device has no timer to roll a bad change back"),
        Fallback::AtomicRollback => (
            "AtomicRollback",
            "spec.rollbackTo is not atomic on this device: the older intent is applied write by write",
        ),
    };
    let reason = "non-transactional reconcile".to_owned();
    TransportFallback { safeguard: safeguard.to_owned(), reason, message: message.to_owned() }
}
