use std::time::Duration;

use linecard_sandbox::{Budget, CallError, Link, Recording, Replay, StopReason};
use serde_json::json;

use crate::harness::{FILTER, Stage, component, perform, read};

const MOMENT: Duration = Duration::from_millis(200);

#[tokio::test]
async fn an_endless_loop_runs_out_of_cpu_time() {
    let stage = Stage::within(Budget { cpu_time: MOMENT, ..Budget::default() });
    let error = stage.perform("fetch", json!({"act": "loop"})).await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "the provider was stopped (CpuTime): it used more than 200ms of CPU time in one call"
    );
}

#[tokio::test]
async fn sleeping_uses_wall_time_and_no_cpu_time() {
    let wall_time = Duration::from_secs(2);
    let stage = Stage::within(Budget { cpu_time: MOMENT, wall_time, ..Budget::default() });
    assert_eq!(stage.stop("diff", json!({"act": "sleep"})).await, StopReason::WallTime(wall_time));
}

/// This runtime has one thread, so the second call can only run if the first one yields.
#[tokio::test]
async fn a_spinning_guest_does_not_starve_another() {
    let stage = Stage::within(Budget { cpu_time: Duration::MAX, wall_time: Duration::MAX, ..Budget::default() });
    let mut spinner = stage.instance().await;
    let other = async {
        for _ in 0..10 {
            tokio::task::yield_now().await;
            assert_eq!(stage.perform("diff", json!({"act": "say", "text": "done"})).await.unwrap(), "done");
        }
    };
    tokio::select! {
        biased;
        outcome = perform(&mut spinner, "diff", json!({"act": "loop"})) => panic!("the loop ended: {outcome:?}"),
        () = other => {}
    }
    // Its call was dropped half-way.
    assert_eq!(perform(&mut spinner, "diff", json!({"act": "say", "text": "back"})).await.unwrap(), "back");
}

#[tokio::test]
async fn the_default_budget_stops_each_excess_and_the_instance_recovers() {
    let budget = Budget::default();
    let mut instance = Stage::default().instance().await;
    for (act, reason) in [
        ("grow", StopReason::Memory(budget.memory_bytes)),
        ("recurse", StopReason::StackOverflow),
        ("flood", StopReason::LogFlood(budget.log_bytes)),
        ("flood-stderr", StopReason::LogFlood(budget.log_bytes)),
        ("huge", StopReason::ResultTooLarge(budget.result_bytes)),
    ] {
        assert_eq!(perform(&mut instance, "diff", json!({"act": act})).await, Err(reason.into()), "{act}");
        assert_eq!(perform(&mut instance, "diff", json!({"act": "say", "text": act})).await.unwrap(), act);
    }
}

#[tokio::test]
async fn a_budget_too_small_to_start_in_is_named() {
    let stage = Stage::within(Budget { memory_bytes: 4096, ..Budget::default() });
    let started = component().await.instantiate(&stage.terms, stage.scrubber, None).await;
    assert_eq!(started.err(), Some(CallError::Stopped(StopReason::Memory(4096))));
}

#[tokio::test]
async fn requests_are_counted_afresh_in_each_call() {
    let mut stage = Stage::on(&Link::capturing(None));
    stage.terms.budget.requests = 3;
    let mut instance = stage.instance().await;
    let edits = |number: u32| json!({"act": "edit-config", "text": FILTER, "number": number});
    for _ in 0..2 {
        perform(&mut instance, "apply", edits(3)).await.unwrap();
    }
    assert_eq!(perform(&mut instance, "apply", edits(4)).await, Err(StopReason::Requests(3).into()));
}

#[tokio::test]
async fn traffic_counts_in_both_directions() {
    let exchange = json!({"request": {"netconf": {"get-config": FILTER}}, "reply": {"ok": "x".repeat(1000)}});
    let recording = Recording::parse(json!({"format": 1, "exchanges": [exchange]}).to_string().as_bytes()).unwrap();
    let link = Link::replaying(&Replay::new(recording, Default::default()));
    let mut stage = Stage::on(&link);
    stage.terms.budget.traffic_bytes = 1000;
    assert_eq!(stage.stop("fetch", read()).await, StopReason::Bytes(1000));
    assert_eq!(
        stage.stop("apply", json!({"act": "edit-config", "text": FILTER.repeat(100)})).await,
        StopReason::Bytes(1000)
    );
    assert_eq!(link.writes(), 0);
}

#[tokio::test]
async fn a_result_that_breaks_the_contract_is_refused() {
    let deep = "[".repeat(100_000);
    for (during, stunt, expected) in [
        ("normalize", json!({"act": "say", "text": deep}), "nested more than 100 deep"),
        ("normalize", json!({"act": "say", "text": "{"}), "a document is not JSON"),
        ("fetch", json!({"act": "miscount"}), "0 answers for 1 families"),
    ] {
        let reason = Stage::default().stop(during, stunt).await;
        assert!(matches!(&reason, StopReason::BadResult(text) if text.contains(expected)), "{reason}");
    }
}
