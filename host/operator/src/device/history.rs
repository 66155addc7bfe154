//! Revisions and apply logs. They are listed when one is due rather than cached, as they are many and large.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;
use linecard_api::{
    ApplyLog, ApplyLogSpec, ApplyRecord, ApplyResult, ConfigRevision, DeviceConfig, Document, Model, Object, Reference,
    RevisionSpec, Spec, names,
};
use linecard_engine::{Attempt, ClaimReport};
use linecard_intent::FailureKind;

use crate::Error;
use crate::cluster::Cluster;
use crate::status::{clipped, whole_seconds};

const APPLY_LOGS_KEPT: usize = 20;

/// Whether the revisions need a look. An edit may have changed the limit or the pin without changing the intent.
pub(super) fn revision_is_due(config: &DeviceConfig, digest: &str) -> bool {
    config.status.as_ref().is_none_or(|status| {
        status.revision_digest.as_deref() != Some(digest) || status.observed_generation != config.metadata.generation
    })
}

/// Makes a revision of applied intent unless the newest is one already, and returns that one's name.
pub(super) async fn keep_revision(
    cluster: &Cluster,
    config: &DeviceConfig,
    digest: &str,
    intent: (Model, Document),
) -> Result<String, Error> {
    let mut revisions = records::<RevisionSpec>(cluster, config).await?;
    if let Some(next) = next_revision(config, &revisions, digest, intent) {
        revisions.push(cluster.create(&next).await?);
    }
    let own = own(config, &revisions, |it| it.number);
    for revision in surplus(&own, config.revision_history_limit(), config.spec.rollback_to.as_deref()) {
        cluster.delete(revision).await?;
    }
    Ok(own.last().map(|newest| newest.name().to_owned()).unwrap_or_default())
}

pub(super) async fn keep_apply_log(cluster: &Cluster, config: &DeviceConfig, record: ApplyRecord) -> Result<(), Error> {
    let mut logs = records::<ApplyLogSpec>(cluster, config).await?;
    logs.push(cluster.create(&next_apply_log(config, &logs, record)).await?);
    for log in surplus(&own(config, &logs, |it| it.number), APPLY_LOGS_KEPT, None) {
        cluster.delete(log).await?;
    }
    Ok(())
}

pub(super) fn apply_record(report: &ClaimReport, attempt: &Attempt, took: Duration, now: Timestamp) -> ApplyRecord {
    let written = report.families.iter().filter(|it| attempt.families.contains(&it.family));
    let digests: BTreeSet<&str> = written.filter_map(|it| it.provider_digest.as_deref()).collect();
    ApplyRecord {
        result: match attempt.failure.as_ref().map(|failure| failure.kind) {
            None => ApplyResult::Applied,
            Some(FailureKind::RolledBack) => ApplyResult::RolledBack,
            Some(_) => ApplyResult::Failed,
        },
        applied_at: whole_seconds(now),
        duration: format!("{:.2}s", took.as_secs_f64()),
        op_count: attempt.operations.try_into().unwrap_or(u32::MAX),
        families: clipped(&attempt.families.join(",")),
        revision_ref: None,
        provider_digest: Vec::from_iter(digests).join(","),
        message: attempt.failure.as_ref().map(|failure| clipped(&failure.message)),
    }
}

/// The record as one log line, which outlives the objects.
pub(super) fn audit(config: &DeviceConfig, record: &ApplyRecord) {
    tracing::info!(
        target: "audit",
        namespace = config.namespace(),
        kind = config.kind.name,
        config = config.name(),
        device = config.spec.device_ref.name,
        result = ?record.result,
        applied_at = %record.applied_at,
        duration = record.duration,
        op_count = record.op_count,
        families = record.families,
        revision = record.revision_ref.as_ref().map(|it| it.name.as_str()),
        provider_digest = record.provider_digest,
        failure = record.message,
        "apply",
    );
}

/// The records that carry this config's name. Some may be a namesake's, of another kind or since deleted.
async fn records<S: Spec>(cluster: &Cluster, config: &DeviceConfig) -> Result<Vec<Object<S>>, Error> {
    let kind = config.kind.related(S::ROLE);
    cluster.labelled(kind, config.namespace(), (&kind.config_label(), &names::label_value(config.name()))).await
}

/// Oldest first.
fn own<'a, S: Spec>(config: &DeviceConfig, all: &'a [Object<S>], number: fn(&S) -> u32) -> Vec<&'a Object<S>> {
    let mut own: Vec<_> = all.iter().filter(|it| it.is_controlled_by(config)).collect();
    own.sort_by_key(|it| number(&it.spec));
    own
}

fn surplus<'a, S: Spec>(oldest_first: &[&'a Object<S>], limit: usize, pinned: Option<&str>) -> Vec<&'a Object<S>> {
    oldest_first.iter().rev().skip(limit).filter(|it| Some(it.name()) != pinned).copied().collect()
}

fn next_revision(
    config: &DeviceConfig,
    all: &[ConfigRevision],
    digest: &str,
    (model, intent): (Model, Document),
) -> Option<ConfigRevision> {
    let rollback_of = config.spec.rollback_to.clone();
    let newest = own(config, all, |it| it.number).pop().map(|it| &it.spec);
    if newest.is_some_and(|it| it.digest == digest && (rollback_of.is_none() || it.rollback_of == rollback_of)) {
        return None;
    }
    let number = next_number(all.iter().map(|it| it.spec.number));
    let (config_ref, digest) = (Reference::to(config.name()), digest.to_owned());
    let spec = RevisionSpec { format: RevisionSpec::FORMAT, config_ref, number, model, intent, digest, rollback_of };
    Some(record_of(config, &names::revision(config.name(), number), spec))
}

/// The day's first is `<config>-<date>`, and the others add their number.
fn next_apply_log(config: &DeviceConfig, all: &[ApplyLog], record: ApplyRecord) -> ApplyLog {
    let day = |record: &ApplyRecord| record.applied_at.strftime("%Y%m%d").to_string();
    let today = day(&record);
    let number = next_number(all.iter().map(|it| it.spec.number));
    let is_first = !all.iter().filter_map(|it| it.status.as_ref()).any(|earlier| day(earlier) == today);
    let name = names::suffixed(config.name(), &if is_first { today } else { format!("{today}-{number}") });
    let device_ref = Reference::to(&config.spec.device_ref.name);
    let spec = ApplyLogSpec { device_ref, config_ref: Reference::to(config.name()), number };
    ApplyLog { status: Some(record), ..record_of(config, &name, spec) }
}

fn next_number(taken: impl Iterator<Item = u32>) -> u32 {
    taken.max().unwrap_or_default().saturating_add(1)
}

fn record_of<S: Spec>(config: &DeviceConfig, name: &str, spec: S) -> Object<S> {
    let mut record = Object { kind: config.kind.related(S::ROLE), ..Object::new(config.namespace(), name, spec) };
    let labels = [
        (record.kind.config_label(), names::label_value(config.name())),
        (names::DEVICE_LABEL.to_owned(), names::label_value(&config.spec.device_ref.name)),
    ];
    record.metadata.labels = Some(labels.into());
    record.metadata.owner_references = Some(vec![config.as_controller()]);
    record
}

#[cfg(test)]
mod tests {
    use linecard_api::Role;

    use super::*;
    use crate::fixtures::config;

    fn revise(config: &DeviceConfig, revisions: &mut Vec<ConfigRevision>, digest: &str) -> Option<String> {
        let next = next_revision(config, revisions, digest, Default::default())?;
        revisions.push(next.clone());
        Some(next.name().to_owned())
    }

    #[test]
    fn a_revision_is_made_for_new_intent_and_once_for_a_rollback() {
        let (mut config, mut revisions) = (config("c"), Vec::new());
        assert_eq!(revise(&config, &mut revisions, "one").unwrap(), "c-v1");
        assert_eq!(revise(&config, &mut revisions, "one"), None);
        assert_eq!(revise(&config, &mut revisions, "two").unwrap(), "c-v2");
        config.spec.rollback_to = Some("c-v1".to_owned());
        assert_eq!(revise(&config, &mut revisions, "one").unwrap(), "c-v3");
        assert_eq!(revise(&config, &mut revisions, "one"), None);
        config.spec.rollback_to = None;
        assert_eq!(revise(&config, &mut revisions, "two").unwrap(), "c-v4");
    }

    #[test]
    fn the_pinned_revision_outlives_the_limit() {
        let (config, mut revisions) = (config("c"), Vec::new());
        (1..=11).for_each(|number| drop(revise(&config, &mut revisions, &number.to_string())));
        revisions.sort_by_key(|it| it.name().to_owned());
        let doomed = surplus(&own(&config, &revisions, |it| it.number), 8, Some("c-v2"));
        assert_eq!(doomed.iter().map(|it| it.name()).collect::<Vec<_>>(), ["c-v3", "c-v1"]);
    }

    #[test]
    fn the_revisions_of_a_namesake_are_neither_reused_nor_pruned() {
        let (mut namesake, mut revisions) = (config("c"), Vec::new());
        namesake.metadata.uid = Some("other".to_owned());
        revise(&namesake, &mut revisions, "one");
        assert_eq!(revise(&config("c"), &mut revisions, "one").unwrap(), "c-v2");
        assert_eq!(own(&config("c"), &revisions, |it| it.number).len(), 1);
    }

    #[test]
    fn apply_logs_are_named_by_day_and_labelled_in_their_own_group() {
        for kind in Role::Config.kinds() {
            let config = DeviceConfig { kind, ..config("c") };
            let mut logs = Vec::new();
            for time in ["2026-05-30T10:00:12Z", "2026-05-30T11:00:00Z", "2026-05-31T00:00:00Z"] {
                let record = ApplyRecord { applied_at: time.parse().unwrap(), ..ApplyRecord::default() };
                logs.push(next_apply_log(&config, &logs, record));
            }
            assert_eq!(logs.iter().map(Object::name).collect::<Vec<_>>(), ["c-20260530", "c-20260530-2", "c-20260531"]);
            assert_eq!(logs[0].labels()[&format!("{}/config", logs[0].kind.group)], "c");
        }
    }
}
