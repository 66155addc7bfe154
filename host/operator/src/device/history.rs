//! Revisions and apply logs.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use kube::api::Preconditions;
use linecard_api::{
    ApplyLog, ApplyLogSpec, ApplyRecord, ApplyResult, ConfigRevision, DeviceConfig, Document, Model, Object, Reference,
    RevisionSpec, Role, Spec, names,
};
use linecard_engine::{Attempt, ClaimReport};
use linecard_intent::FailureKind;

use crate::Error;
use crate::cache::Stub;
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
    intent: impl Future<Output = (Model, Document)>,
) -> Result<String, Error> {
    let mut revisions = records(cluster, config, Role::Revision);
    let newest = own(config, &revisions).pop().filter(|it| !is_known_to_differ(config, it, digest));
    let kind = config.kind.related(Role::Revision);
    let stored = match newest {
        Some(newest) => cluster.get(kind, config.namespace(), newest.name()).await?,
        None => None,
    };
    let newest = stored.and_then(|it| ConfigRevision::from_stored(kind, it.metadata, &it.data).ok());
    if needs_revision(config, newest.as_ref(), digest) {
        revisions.push(add(cluster, &next_revision(config, &revisions, digest, intent.await)).await?);
    }
    let own = own(config, &revisions);
    for revision in surplus(&own, config.revision_history_limit(), config.spec.rollback_to.as_deref()) {
        remove(cluster, config, Role::Revision, revision).await?;
    }
    Ok(own.last().map(|newest| newest.name().to_owned()).unwrap_or_default())
}

pub(super) async fn keep_apply_log(cluster: &Cluster, config: &DeviceConfig, record: ApplyRecord) -> Result<(), Error> {
    let mut logs = records(cluster, config, Role::ApplyLog);
    logs.push(add(cluster, &next_apply_log(config, &logs, record)).await?);
    for log in surplus(&own(config, &logs), APPLY_LOGS_KEPT, None) {
        remove(cluster, config, Role::ApplyLog, log).await?;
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

fn records(cluster: &Cluster, config: &DeviceConfig, role: Role) -> Vec<Arc<Stub>> {
    cluster.cache.read().records_of(config, config.kind.related(role))
}

async fn add<S: Spec>(cluster: &Cluster, record: &Object<S>) -> Result<Arc<Stub>, Error> {
    let stub = Stub::of(record.kind, &cluster.create(record).await?.metadata);
    cluster.cache.note_made(stub.clone());
    Ok(Arc::new(stub))
}

async fn remove(cluster: &Cluster, config: &DeviceConfig, role: Role, record: &Stub) -> Result<(), Error> {
    let unchanged = Preconditions { uid: None, resource_version: record.version.map(|it| it.to_string()) };
    cluster.delete_if(config.kind.related(role), config.namespace(), record.name(), unchanged).await?;
    cluster.cache.note_gone(record);
    Ok(())
}

/// Oldest first.
fn own<'a>(config: &DeviceConfig, all: &'a [Arc<Stub>]) -> Vec<&'a Stub> {
    let mut own: Vec<&Stub> = all.iter().map(Arc::as_ref).filter(|it| it.is_controlled_by(config)).collect();
    own.sort_by_key(|it| it.number);
    own
}

fn surplus<'a>(oldest_first: &[&'a Stub], limit: usize, pinned: Option<&str>) -> Vec<&'a Stub> {
    oldest_first.iter().rev().skip(limit).filter(|it| Some(it.name()) != pinned).copied().collect()
}

/// Whether status tells that this revision holds other intent, which saves reading it.
fn is_known_to_differ(config: &DeviceConfig, revision: &Stub, digest: &str) -> bool {
    let shown = config.status.as_ref().and_then(|it| it.revision_ref.as_ref().zip(it.revision_digest.as_ref()));
    shown.is_some_and(|(shown, its_digest)| shown.name == revision.name() && its_digest != digest)
}

/// For new intent, and once for a rollback.
fn needs_revision(config: &DeviceConfig, newest: Option<&ConfigRevision>, digest: &str) -> bool {
    let pinned = &config.spec.rollback_to;
    newest.is_none_or(|it| it.spec.digest != digest || (pinned.is_some() && it.spec.rollback_of != *pinned))
}

fn next_revision(
    config: &DeviceConfig,
    all: &[Arc<Stub>],
    digest: &str,
    (model, intent): (Model, Document),
) -> ConfigRevision {
    let (number, rollback_of) = (next_number(all), config.spec.rollback_to.clone());
    let (config_ref, digest) = (Reference::to(config.name()), digest.to_owned());
    let spec = RevisionSpec { format: RevisionSpec::FORMAT, config_ref, number, model, intent, digest, rollback_of };
    record_of(config, &names::revision(config.name(), number), number, spec)
}

/// The day's first is `<config>-<date>`, and the others add their number.
fn next_apply_log(config: &DeviceConfig, all: &[Arc<Stub>], record: ApplyRecord) -> ApplyLog {
    let today = record.applied_at.strftime("%Y%m%d").to_string();
    let number = next_number(all);
    let is_first = !all.iter().any(|earlier| earlier.name().rsplit('-').take(2).any(|part| part == today));
    let name = names::suffixed(config.name(), &if is_first { today } else { format!("{today}-{number}") });
    let device_ref = Reference::to(&config.spec.device_ref.name);
    let spec = ApplyLogSpec { device_ref, config_ref: Reference::to(config.name()), number };
    ApplyLog { status: Some(record), ..record_of(config, &name, number, spec) }
}

fn next_number(all: &[Arc<Stub>]) -> u32 {
    all.iter().map(|it| it.number).max().unwrap_or_default().saturating_add(1)
}

fn record_of<S: Spec>(config: &DeviceConfig, name: &str, number: u32, spec: S) -> Object<S> {
    let mut record = Object { kind: config.kind.related(S::ROLE), ..Object::new(config.namespace(), name, spec) };
    record.metadata.annotations = Some([(names::NUMBER_ANNOTATION.to_owned(), number.to_string())].into());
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
    use super::*;
    use crate::fixtures::config;

    fn stubs<S: Spec>(records: &[Object<S>]) -> Vec<Arc<Stub>> {
        records.iter().map(|it| Arc::new(Stub::of(it.kind, &it.metadata))).collect()
    }

    fn revise(config: &DeviceConfig, revisions: &mut Vec<ConfigRevision>, digest: &str) -> Option<String> {
        let newest = revisions.iter().rfind(|it| it.is_controlled_by(config));
        if !needs_revision(config, newest, digest) {
            return None;
        }
        revisions.push(next_revision(config, &stubs(revisions), digest, Default::default()));
        revisions.last().map(|it| it.name().to_owned())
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
        let revisions = stubs(&revisions);
        let doomed = surplus(&own(&config, &revisions), 8, Some("c-v2"));
        assert_eq!(doomed.iter().map(|it| it.name()).collect::<Vec<_>>(), ["c-v3", "c-v1"]);
    }

    #[test]
    fn the_revisions_of_a_namesake_are_neither_reused_nor_pruned() {
        let (mut namesake, mut revisions) = (config("c"), Vec::new());
        namesake.metadata.uid = Some("other".to_owned());
        revise(&namesake, &mut revisions, "one");
        assert_eq!(revise(&config("c"), &mut revisions, "one").unwrap(), "c-v2");
        assert_eq!(own(&config("c"), &stubs(&revisions)).len(), 1);
    }

    #[test]
    fn apply_logs_are_named_by_day_and_labelled_in_their_own_group() {
        for kind in Role::Config.kinds() {
            let config = DeviceConfig { kind, ..config("c") };
            let mut logs = Vec::new();
            for time in ["2026-05-30T10:00:12Z", "2026-05-30T11:00:00Z", "2026-05-31T00:00:00Z"] {
                let record = ApplyRecord { applied_at: time.parse().unwrap(), ..ApplyRecord::default() };
                logs.push(next_apply_log(&config, &stubs(&logs), record));
            }
            assert_eq!(logs.iter().map(Object::name).collect::<Vec<_>>(), ["c-20260530", "c-20260530-2", "c-20260531"]);
            assert_eq!(logs[0].labels()[&format!("{}/config", logs[0].kind.group)], "c");
        }
    }
}
