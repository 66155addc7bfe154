use std::time::Duration;

use linecard_api::{ConfigBundle, ConfigStatus, DeviceConfig, DevicePhase, DriftPolicy};
use linecard_engine::{self as engine, Attempt, ClaimReport, Contact, Fallback, FamilyReport, Identity};
use linecard_intent::{Cause, Change, Difference, Failure, FailureKind, Fate, Field, Impact, ObjectName};
use serde_json::json;

use super::bundle::Member;
use super::device::{Draft, PrerequisiteStage};
use super::*;
use crate::fixtures::{self, NOW};

const LATER: Timestamp = Timestamp::constant(1_900_000_000, 0);

fn difference(id: usize, cause: Cause, fate: Fate) -> Difference {
    let path = format!("widgets[id={id}].name").parse().unwrap();
    let change =
        Change { path, before: Some(json!("x")), after: Some(json!("DATA")), impact: Impact::Routine, note: None };
    Difference { change, cause, fate }
}

fn report(phase: engine::Phase, differences: Vec<Difference>) -> ClaimReport {
    let family = FamilyReport {
        fields: Default::default(),
        sources: Default::default(),
        family: "widget".to_owned(),
        phase,
        provider_digest: None,
        failure: None,
        differences,
        conflicts: Vec::new(),
        left_behind: Vec::new(),
        applied_digest: Some("applied".to_owned()),
    };
    ClaimReport {
        object: ObjectName::new("DeviceConfig", "c"),
        phase,
        problems: Vec::new(),
        failure: None,
        families: vec![family],
        fallbacks: Vec::new(),
        attempt: None,
        applied_digest: None,
        released: false,
    }
}

/// Stores the status of a report and gives its Events. Checks that the same report later changes and sends nothing.
fn tell(config: &mut DeviceConfig, report: &ClaimReport) -> (ConfigStatus, Vec<String>) {
    let status = config::reported(config, report, NOW);
    let notices = notices::for_config(config, &status, Some(report));
    config.status = serde_json::from_value(json!(status)).unwrap();
    if report.attempt.is_none() {
        assert_eq!(Some(config::reported(config, report, LATER)), config.status);
        assert_eq!(notices::for_config(config, &status, Some(report)), []);
    }
    (status, notices.iter().map(|it| format!("{:?} {} {}", it.severity, it.reason, it.message)).collect())
}

fn ready(conditions: &[Condition]) -> (&str, &str) {
    find(conditions, READY).map(|it| (it.status.as_str(), it.reason.as_str())).unwrap()
}

#[test]
fn drift_shows_both_values_and_is_announced_once() {
    let mut config = fixtures::config("c");
    config.spec.drift_policy = Some(DriftPolicy::Report);
    let (status, _) = tell(&mut config, &report(engine::Phase::InSync, vec![]));
    assert_eq!((status.drift.as_str(), ready(&status.conditions)), ("none", ("True", "InSync")));

    let drifted = report(engine::Phase::Drifted, vec![difference(100, Cause::Drift, Fate::Reported)]);
    let (status, events) = tell(&mut config, &drifted);
    assert_eq!((status.drift.as_str(), ready(&status.conditions)), ("[widget]", ("False", "Drifted")));
    let summary = status.family_statuses[0].drift_summary.as_deref();
    assert_eq!(summary, Some("observed widget 100 name: \"x\"\ndesired  widget 100 name: \"DATA\"\n"));
    assert_eq!(events, ["Warning Drifted family widget: 1 leaf divergence (driftPolicy=report)"]);
}

#[test]
fn a_revert_is_announced_though_the_phase_stays() {
    let mut config = fixtures::config("c");
    tell(&mut config, &report(engine::Phase::InSync, vec![]));
    let mut reverted = report(engine::Phase::InSync, vec![difference(1, Cause::Drift, Fate::Applied)]);
    reverted.attempt = Some(Attempt::default());
    let (status, events) = tell(&mut config, &reverted);
    assert_eq!((status.drift.as_str(), status.last_applied_at), ("none", Some(NOW)));
    assert_eq!(events, ["Normal DriftReverted family widget: reverted widgets[id=1].name"]);
}

#[test]
fn a_dry_run_shows_a_capped_plan() {
    let mut config = fixtures::config("c");
    config.spec.dry_run = true;
    let changes = (0..4000).map(|id| difference(id, Cause::Intent, Fate::Planned)).collect();
    let (status, _) = tell(&mut config, &report(engine::Phase::Pending, changes));
    let plan = status.family_statuses[0].plan.as_deref().unwrap();
    assert_eq!((status.phase, plan.lines().last()), (Phase::Planned, Some("and 3990 more")));
    assert!(plan.starts_with("widgets[id=0].name: \"x\" -> \"DATA\"\n"), "{plan}");
}

#[test]
fn an_unreachable_device_is_unknown_and_a_deleted_config_says_how_to_let_go() {
    let mut config = fixtures::config("c");
    let mut unreachable = report(engine::Phase::Unknown, vec![]);
    unreachable.failure = Some(Failure::new(FailureKind::Unreachable, "é".repeat(5000)));
    let (status, _) = tell(&mut config, &unreachable);
    assert_eq!((status.drift.as_str(), ready(&status.conditions)), ("unknown", ("Unknown", "Unreachable")));

    config.metadata.deletion_timestamp = Some(Time(NOW));
    let message = tell(&mut config, &unreachable).0.conditions.remove(0).message;
    assert!(message.contains("set spec.deletionPolicy to Orphan") && message.chars().count() < 1100);
}

#[test]
fn invalid_intent_is_named_and_claims_no_knowledge_of_drift() {
    let mut invalid = report(engine::Phase::Failed, vec![]);
    invalid.problems = vec![Problem::invalid(&invalid.object, Field::dotted("spec.source"), "is wrong")];
    let (status, events) = tell(&mut fixtures::config("c"), &invalid);
    assert_eq!((status.phase, status.drift.as_str()), (Phase::Failed, "unknown"));
    assert_eq!(events, ["Warning Invalid DeviceConfig/c: spec.source: is wrong"]);
}

#[test]
fn an_obstacle_keeps_what_was_applied() {
    let mut config = fixtures::config("c");
    assert!(!config::was_applied(&config));
    tell(&mut config, &report(engine::Phase::InSync, vec![]));
    config.status = Some(config::obstructed(&config, &Obstacle::NoDevice("d".to_owned()), LATER));
    let status = config.status.as_ref().unwrap();
    assert_eq!(ready(&status.conditions), ("False", "DeviceNotFound"));
    assert_eq!((status.family_statuses[0].phase, status.conditions[0].last_transition_time.0), (Phase::Pending, LATER));
    assert!(config::was_applied(&config));
}

#[test]
fn what_was_applied_to_one_device_says_nothing_of_the_next() {
    let mut config = fixtures::config("c");
    tell(&mut config, &report(engine::Phase::InSync, vec![]));
    config.spec.device_ref.name = "e".to_owned();
    assert!(config::has_moved(&config) && !config::was_applied(&config));
    assert_eq!(config::obstructed(&config, &Obstacle::NoDevice("e".to_owned()), NOW).family_statuses, []);
}

#[test]
fn a_fallback_is_listed_and_announced() {
    let mut report = report(engine::Phase::InSync, vec![]);
    report.fallbacks = vec![Fallback::RollbackTimer];
    let (status, events) = tell(&mut fixtures::config("c"), &report);
    assert_eq!(status.transport_fallbacks[0].safeguard, "ConfirmedCommit");
    assert!(events[0].starts_with("Warning TransportFallback"), "{events:?}");
}

#[test]
fn a_layer_stays_listed_until_the_intent_without_it_is_applied() {
    let mut status = ConfigStatus { layers: vec!["ConfigDefaults/old".to_owned()], ..ConfigStatus::default() };
    let mut report = report(engine::Phase::Unknown, vec![]);
    config::note_layers(&mut status, ["ConfigDefaults/new".to_owned()].into(), &report);
    assert_eq!(status.layers, ["ConfigDefaults/new", "ConfigDefaults/old"]);
    report.applied_digest = Some("all".to_owned());
    config::note_layers(&mut status, ["ConfigDefaults/new".to_owned()].into(), &report);
    assert_eq!(status.layers, ["ConfigDefaults/new"]);
}

#[test]
fn a_device_keeps_its_host_key_and_facts_while_it_is_away() {
    let mut device = fixtures::device("d");
    let identity =
        Identity { host_key: Some("SHA256:a".to_owned()), release: Some("1".to_owned()), model: None, serial: None };
    let mut visit = |contact, at| {
        let status = Draft::new(&device, PrerequisiteStage::Absent, at).contacted(contact, None);
        let reasons: Vec<_> = notices::for_device(&device, &status).into_iter().map(|it| it.reason).collect();
        device.status = Some(status.clone());
        (status, reasons)
    };
    let (reached, away) = (Contact::Reached(identity), Contact::Failed(Failure::new(FailureKind::Unreachable, "no")));
    let (first, reasons) = visit(&reached, NOW);
    assert_eq!(reasons, ["HostKeyTrusted", "LoggedIn"]);
    assert_eq!(visit(&reached, NOW + Duration::from_secs(9)), (first.clone(), vec![]));
    let (status, _) = visit(&away, LATER);
    assert_eq!((status.phase, status.host_key, status.facts), (DevicePhase::Unreachable, first.host_key, first.facts));
}

#[test]
fn teardown_is_observed_once_the_prerequisites_are_gone() {
    let mut device = fixtures::device("d");
    let seen =
        [PrerequisiteStage::Absent, PrerequisiteStage::Kept, PrerequisiteStage::TearingDown, PrerequisiteStage::Absent]
            .map(|it| {
                let status = device.status.insert(Draft::new(&device, it, NOW).contacted(&Contact::NotNeeded, None));
                find(&status.conditions, "PrereqTeardownObserved").map(|it| it.status == "True")
            });
    assert_eq!(seen, [None, Some(false), Some(false), Some(true)]);
}

#[test]
fn a_bundle_counts_only_current_statuses() {
    let mut config = fixtures::config("c");
    tell(&mut config, &report(engine::Phase::InSync, vec![]));
    let current = Member::with(&config);
    config.metadata.generation = Some(2);
    let bundle: ConfigBundle = fixtures::object("b", Default::default());
    let members = [current.clone(), Member::with(&config), Member::In(Phase::Drifted), Member::Barred("no".to_owned())];
    let totals = bundle::totals(&bundle, &members, NOW);
    assert_eq!([totals.devices, totals.in_sync, totals.pending, totals.drifted, totals.failed], [4, 1, 1, 1, 1]);
    assert_eq!(ready(&totals.conditions), ("False", "ConfigNotMade"));
    assert_eq!(ready(&bundle::totals(&bundle, &[current], NOW).conditions), ("True", "InSync"));
}
