use linecard_intent::Scrubber;
use linecard_sandbox::{CallError, Device, Feed, Link, ProviderError, StopReason};
use serde_json::{Value, json};

use crate::harness::{FILTER, OFFLINE_CALLS, READING_CALLS, Shelf, Stage, WRITING_CALLS, label, read};

const MONITORING: &str = "urn:ietf:params:xml:ns:yang:ietf-netconf-monitoring";

fn rpc(operation: &str) -> Value {
    json!({"act": "rpc", "text": operation})
}

fn held_back(link: &Link) -> Vec<String> {
    link.take_captured(&Scrubber::default())
}

#[tokio::test]
async fn pure_calls_cannot_reach_the_device() {
    let link = Link::capturing(None);
    for call in OFFLINE_CALLS {
        for stunt in [json!({"act": "capabilities"}), read(), label("a"), rpc(FILTER)] {
            assert_eq!(Stage::on(&link).stop(call, stunt).await, StopReason::DeviceOutOfReach { call });
        }
    }
    assert!(held_back(&link).is_empty() && link.take_reads().is_empty());
}

#[tokio::test]
async fn reading_calls_can_read_and_cannot_write() {
    let Some(shelf) = Shelf::start().await else { return };
    let link = shelf.link();
    // With the lock held, nothing but the gate stands in the way.
    shelf.session.lock().await.lock().await.unwrap();
    for call in READING_CALLS {
        for act in ["capabilities", "get", "get-config"] {
            Stage::on(&link).perform(call, json!({"act": act, "text": FILTER})).await.unwrap();
            assert!(!link.take_reads().is_empty());
        }
        for (stunt, request) in [(label("sneaked"), "edit-config"), (rpc(FILTER), "{urn:example:shelf}shelf")] {
            let expected = StopReason::WriteOutsideApply { call, request: request.into() };
            assert_eq!(Stage::on(&link).stop(call, stunt).await, expected);
        }
    }
    assert_eq!(link.writes(), 0);
    let mut session = shelf.session.lock().await;
    session.commit(None).await.unwrap();
    assert!(!session.get_config(FILTER).await.unwrap().contains("sneaked"));
}

#[tokio::test]
async fn writing_calls_can_write() {
    let link = Link::capturing(None);
    for call in WRITING_CALLS {
        Stage::on(&link).perform(call, rpc(FILTER)).await.unwrap();
        assert_eq!(held_back(&link), [FILTER], "{call}");
    }
}

#[tokio::test]
async fn an_rpc_reads_only_if_it_was_both_asked_for_and_granted() {
    let Some(shelf) = Shelf::start().await else { return };
    let link = shelf.link();
    let get_schema = rpc(&format!(r#"<get-schema xmlns="{MONITORING}"><identifier>shelf</identifier></get-schema>"#));
    let mut stage = Stage::on(&link);
    assert_eq!(stage.stop("fetch", get_schema.clone()).await.reason(), "WriteOutsideApply");

    stage.terms.grants = [format!("{{{MONITORING}}}get-schema"), "{urn:example:shelf}shelf".into()].into();
    let reply = stage.perform("fetch", get_schema).await.unwrap();
    assert!(reply.as_str().unwrap().contains("leaf label"), "{reply}");
    assert!(link.reread(&link.take_reads()).await.unwrap());
    assert_eq!(stage.stop("fetch", rpc(FILTER)).await.reason(), "WriteOutsideApply");
    assert_eq!(link.writes(), 0);
}

#[tokio::test]
async fn operations_of_netconf_itself_are_refused_even_in_apply() {
    let link = Link::capturing(None);
    for operation in [
        "<commit/>",
        "<nc:kill-session><session-id>1</session-id></nc:kill-session>",
        r#"<validate xmlns=""/>"#,
        r#"<unlock xmlns="urn:example:shelf"/>"#,
        r#"<partial-lock xmlns="urn:ietf:params:xml:ns:netconf:partial-lock:1.0"/>"#,
        &format!("{FILTER}<commit/>"),
    ] {
        assert_eq!(Stage::on(&link).stop("apply", rpc(operation)).await.reason(), "ForbiddenRequest", "{operation}");
    }
    assert!(held_back(&link).is_empty());
}

#[tokio::test]
async fn a_fragment_cannot_leave_its_envelope() {
    let link = Link::capturing(None);
    for fragment in [
        "</filter></get-config><commit/><get-config><filter>",
        "</rpc><rpc>",
        r#"<a b="]]>]]>"/>"#,
        "<a><!--",
        "<!DOCTYPE a><a/>",
    ] {
        for act in ["get", "get-config", "edit-config", "rpc"] {
            let reason = Stage::on(&link).stop("apply", json!({"act": act, "text": fragment})).await;
            assert_eq!(reason.reason(), "ForbiddenRequest", "{act} {fragment}");
        }
    }
    assert!(held_back(&link).is_empty() && link.take_reads().is_empty());
}

#[tokio::test]
async fn without_a_link_the_device_is_unreachable() {
    let outcome = Stage::default().perform("fetch", read()).await;
    assert!(matches!(outcome, Err(CallError::Provider(ProviderError::Unreachable(_)))), "{outcome:?}");
}

#[tokio::test]
async fn a_feed_is_held_to_the_rules_of_a_read() {
    let feed = async |name: &str| Stage::default().instance().await.watch(&Device::default(), &[name.into()]).await;
    assert!(matches!(feed("NETCONF").await, Ok(Some(Feed::Netconf(wanted))) if wanted.stream == "NETCONF"));
    let refusal = feed("target neighbour").await.unwrap_err().to_string();
    assert!(refusal.contains("target neighbour could name another device"), "{refusal}");
    assert!(matches!(feed(&"x".repeat(1 << 17)).await, Err(CallError::Stopped(StopReason::ResultTooLarge(_)))));
}

#[tokio::test]
async fn a_refusal_without_a_reason_does_not_pass_for_empty_intent() {
    let lowered = Stage::default().instance().await.lower(&[json!({})], &json!({})).await;
    assert!(matches!(lowered, Err(CallError::Stopped(StopReason::BadResult(_)))), "{lowered:?}");
}

#[tokio::test]
async fn state_and_queries_cannot_write() {
    let (terms, link) = (linecard_sandbox::Terms::default(), Link::capturing(None));
    let component = crate::harness::component().await;
    let mut instance = component.instantiate(&terms, Scrubber::default(), Some(link.clone())).await.unwrap();
    let stopped = |call| CallError::Stopped(StopReason::WriteOutsideApply { call, request: "edit-config".into() });
    assert_eq!(instance.state().await.unwrap_err(), stopped("get-state"));
    assert_eq!(instance.query("anything").await.unwrap_err(), stopped("query"));
    assert!(held_back(&link).is_empty());
}

#[tokio::test]
async fn bootstrap_has_no_device_at_hand() {
    let server = linecard_sandbox::boot::Server { url: "http://a".into(), tftp_host: "a".into(), authorities: None };
    let stopped = CallError::Stopped(StopReason::DeviceOutOfReach { call: "bootstrap" });
    assert_eq!(Stage::default().instance().await.bootstrap(&server).await.unwrap_err(), stopped);
}
