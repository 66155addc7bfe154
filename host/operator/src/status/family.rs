//! The status of one family.

use std::collections::BTreeSet;

use linecard_api::{DeviceConfig, FamilyStatus, Phase};
use linecard_engine::{self as engine, FamilyReport};
use linecard_intent::{Cause, Change, Difference, Fate, Path, display};
use serde_json::{Value, json};

use super::{Verdict, clipped, clipped_to, counted, summary};

const MAX_VALUE: usize = 200;

pub(super) fn phase(config: &DeviceConfig, phase: engine::Phase) -> Phase {
    match phase {
        engine::Phase::InSync => Phase::InSync,
        engine::Phase::Paused => Phase::Paused,
        engine::Phase::Drifted => Phase::Drifted,
        engine::Phase::Pending if config.spec.dry_run => Phase::Planned,
        engine::Phase::Pending => Phase::Pending,
        engine::Phase::Held => Phase::Held,
        engine::Phase::Conflict => Phase::Conflict,
        engine::Phase::Unknown => Phase::Unknown,
        engine::Phase::Failed => Phase::Failed,
    }
}

pub(super) fn status(config: &DeviceConfig, report: &FamilyReport) -> FamilyStatus {
    let family = &report.family;
    let waiting = report.differences.iter().filter(|it| it.cause != Cause::Drift && it.fate != Fate::Applied);
    let notes = trouble(config, report).into_iter().chain(report.left_behind.iter().map(ToString::to_string));
    FamilyStatus {
        family: family.clone(),
        phase: phase(config, report.phase),
        message: summary(notes, "; ").as_deref().map(clipped),
        drift_summary: summary(report.drift().map(|it| drift_lines(report, &it.change)), "\n").map(as_block),
        plan: summary(waiting.map(|it| in_its_terms(report, &it.change.path, plan_line(it))), "\n").map(as_block),
        applied_digest: report.applied_digest.clone(),
    }
}

pub(super) fn verdict(config: &DeviceConfig, report: &FamilyReport) -> Verdict {
    let phase = phase(config, report.phase);
    let reason = match &report.failure {
        Some(failure) => failure.kind.reason(),
        None if report.drift().any(|it| it.fate == Fate::Contested) => "Contested".to_owned(),
        None if report.differences.iter().any(|it| it.fate == Fate::AwaitingRollout) => "AwaitingRollout".to_owned(),
        None => format!("{phase:?}"),
    };
    let why = trouble(config, report).unwrap_or_else(|| reason.clone());
    Verdict::new(phase, reason, format!("family {}: {why}", report.family))
}

pub(super) fn divergence(config: &DeviceConfig, report: &FamilyReport) -> String {
    let policy = json!(config.drift_policy());
    let leaves = counted(report.drift().count(), "leaf divergence");
    format!("{leaves} (driftPolicy={})", policy.as_str().unwrap_or_default())
}

/// Why the family is not in sync.
fn trouble(config: &DeviceConfig, report: &FamilyReport) -> Option<String> {
    if let Some(failure) = &report.failure {
        let failed = report.differences.iter().filter(|it| matches!(it.fate, Fate::Failed(_)));
        let fields: BTreeSet<_> = failed.filter_map(|it| report.fields.get(&it.change.path)).collect();
        let fields = summary(fields.iter().map(ToString::to_string), ", ").map(|fields| format!(" (for {fields})"));
        return Some(format!("{failure}{}", fields.unwrap_or_default()));
    }
    if !report.conflicts.is_empty() {
        return summary(report.conflicts.iter().map(|it| in_its_terms(report, &it.path, it.to_string())), "; ");
    }
    let fates = || report.differences.iter().map(|it| &it.fate);
    let planned = fates().filter(|fate| **fate == Fate::Planned).count();
    let obstacles = fates().filter(|fate| !matches!(fate, Fate::Applied | Fate::Planned | Fate::Reported));
    let notes = [
        report.drift().next().map(|_| divergence(config, report)),
        (planned > 0).then(|| format!("{} planned and not made", counted(planned, "change"))),
        (report.phase == engine::Phase::Paused).then(|| "not checked, as driftPolicy is pause".to_owned()),
    ];
    summary(notes.into_iter().flatten().chain(obstacles.map(Fate::to_string).collect::<BTreeSet<_>>()), "; ")
}

/// Puts the field of the common model before what is said of the leaf that it became.
fn in_its_terms(report: &FamilyReport, path: &Path, text: String) -> String {
    match report.fields.get(path) {
        Some(field) => format!("{field}, as {text}"),
        None => text,
    }
}

fn drift_lines(report: &FamilyReport, change: &Change) -> String {
    let leaf = in_its_terms(report, &change.path, in_words(&report.family, &change.path));
    format!("observed {leaf}: {}\ndesired  {leaf}: {}", shown(change.before.as_ref()), shown(change.after.as_ref()))
}

fn plan_line(difference: &Difference) -> String {
    let Change { path, before, after, .. } = &difference.change;
    format!("{path}: {} -> {}", shown(before.as_ref()), shown(after.as_ref()))
}

/// The family, then each name and key on the path. A list that is named after its family goes without saying.
fn in_words(family: &str, path: &Path) -> String {
    let words = path.0.iter().flat_map(|step| {
        let is_implied = !step.keys.is_empty() && step.name.strip_suffix('s') == Some(family);
        let name = (!is_implied).then(|| step.name.escape_debug().to_string());
        name.into_iter().chain(step.keys.iter().map(|(_, key)| key.to_string()))
    });
    [family.to_owned()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
}

fn shown(value: Option<&Value>) -> String {
    value.map_or_else(|| "(absent)".to_owned(), |value| clipped_to(&display(value), MAX_VALUE))
}

/// With a final newline, YAML shows the text as a plain block.
fn as_block(text: String) -> String {
    text + "\n"
}
