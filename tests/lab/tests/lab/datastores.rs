//! Reading, locking, committing and saving.

use std::num::NonZeroU32;

use linecard_lab::iosxe::{Datastore, Options, Switch};
use linecard_lab::{Device, Fault, Step};

use crate::client::*;

const NAMES: &str = "vlan/vlan-list/name";

#[tokio::test]
async fn an_edit_reaches_running_at_commit_and_startup_at_save() {
    let switch = switch();
    let mut client = Client::of(&switch).await;
    assert!(client.hello.contains("confirmed-commit:1.1") && !client.hello.contains("writable-running"));
    client.refused(&edit("running", &vlan(10, "users")), "operation-not-supported").await;
    client.stage(&vlan(10, "users")).await;
    assert!(switch.values(NAMES).is_empty());
    client.ok(COMMIT).await;
    assert_eq!(switch.values(NAMES), ["users"]);
    assert!(switch.stats().unsaved && !switch.startup().contains("users"));
    assert!(client.ok(SAVE).await.contains("</result>"));
    assert_eq!(switch.startup(), switch.show());

    let stats = switch.stats();
    assert_eq!((stats.logins, stats.reads, stats.writes, stats.commits, stats.saves), (1, 0, 2, 1, 1));
    assert_eq!(switch.steps(), [Step::Edit, Step::Edit, Step::Commit, Step::Save]);
    assert!(switch.payloads()[1].contains("<candidate/>"));
}

#[tokio::test]
async fn without_a_candidate_an_edit_lands_whole_or_not_at_all() {
    let switch = Switch::start("sw1", Options { datastore: Datastore::Running, ..Options::default() }).unwrap();
    let mut client = Client::of(&switch).await;
    assert!(client.hello.contains("writable-running") && !client.hello.contains("candidate"));
    client.refused(&lock("candidate"), "operation-not-supported").await;
    client.refused(COMMIT, "operation-not-supported").await;
    client.refused(&edit("running", &(vlan(10, "users") + r#"<banner nc:operation="delete"/>"#)), "data-missing").await;
    assert!(switch.values(NAMES).is_empty());
    client.ok(&edit("running", &vlan(10, "users"))).await;
    assert_eq!(switch.values(NAMES), ["users"]);
}

#[tokio::test]
async fn a_lock_keeps_others_out_and_goes_with_its_session_and_its_edits() {
    let switch = switch();
    let (mut holder, mut other) = (Client::of(&switch).await, Client::of(&switch).await);
    holder.ok(&lock("candidate")).await;
    holder.stage(&vlan(10, "users")).await;
    assert!(other.refused(&lock("candidate"), "lock-denied").await.contains("locked by session 3 admin"));
    for operation in [&edit("candidate", &vlan(20, "voice")), COMMIT, "<discard-changes/>"] {
        other.refused(operation, "in-use").await;
    }
    drop(holder);
    until(&switch, "the lock is gone", |stats| (stats.locks_held, stats.open_sessions) == (0, 1)).await;
    other.ok(COMMIT).await;
    assert!(switch.values(NAMES).is_empty());
}

#[tokio::test]
async fn a_confirmed_commit_stays_only_when_confirmed() {
    let switch = switch();
    let mut client = Client::of(&switch).await;
    for (ending, expected) in [("<cancel-commit/>", &[][..]), (COMMIT, &["users"]), ("<close-session/>", &["users"])] {
        client.stage(&vlan(10, if switch.values(NAMES).is_empty() { "users" } else { "renamed" })).await;
        client.ok(COMMIT_WITH_TIMER).await;
        assert!(switch.stats().pending_timer);
        Client::of(&switch).await.refused(COMMIT, "in-use").await;
        client.ok(ending).await;
        assert_eq!(switch.values(NAMES), expected, "after {ending}");
        assert!(!switch.stats().pending_timer);
    }
    assert_eq!(switch.stats().rollbacks, 2);
}

#[tokio::test]
async fn a_persistent_commit_outlives_its_session() {
    let switch = switch();
    let mut client = Client::of(&switch).await;
    client.stage(&vlan(10, "users")).await;
    client.ok("<commit><confirmed/><persist>token</persist></commit>").await;
    client.ok("<close-session/>").await;
    let mut client = Client::of(&switch).await;
    client.refused("<commit><persist-id>other</persist-id></commit>", "invalid-value").await;
    client.ok("<commit><persist-id>token</persist-id></commit>").await;
    assert_eq!(switch.values(NAMES), ["users"]);
    assert!(switch.fault(Fault::ExpireTimer).is_err());
}

#[tokio::test]
async fn a_fast_timer_goes_back_to_running_and_not_to_startup() {
    let options = Options { timer_speed: NonZeroU32::new(6000).unwrap(), ..Options::default() };
    let switch = Switch::start("sw1", options).unwrap();
    switch.edit(&native(&vlan(5, "unsaved"))).unwrap();
    let mut client = Client::of(&switch).await;
    client.stage(&vlan(10, "users")).await;
    client.ok(COMMIT_WITH_TIMER).await;
    until(&switch, "the timer runs out", |stats| stats.rollbacks == 1).await;
    assert_eq!(switch.values(NAMES), ["unsaved"]);
}

#[tokio::test]
async fn subtree_filters_select_match_and_keep_keys() {
    let switch = switch();
    for (id, name) in [(100, "a&amp;b"), (20, "voice")] {
        switch.edit(&native(&vlan(id, name))).unwrap();
    }
    let mut client = Client::of(&switch).await;
    let (first, second) = ("<id>20</id><name>voice</name>", "<id>100</id><name>a&amp;b</name>");
    let cases = [
        ("<name/>", format!("<vlan-list>{first}</vlan-list><vlan-list>{second}</vlan-list>")),
        ("<id>100</id>", format!("<vlan-list>{second}</vlan-list>")),
        ("<id>20</id><state/>", "<vlan-list><id>20</id></vlan-list>".to_owned()),
    ];
    for (wanted, expected) in cases {
        let found = client.get(&native(&format!(r#"<vlan><vlan-list in="vlan">{wanted}</vlan-list></vlan>"#))).await;
        assert_eq!(found, format!("<native><vlan>{expected}</vlan></native>"));
    }
    assert_eq!(client.get(&native("<vlan><vlan-list/></vlan>")).await, "", "the namespace counts");
    assert_eq!(client.get("").await, "");
}

#[tokio::test]
async fn bad_messages_are_answered_and_the_session_goes_on() {
    let switch = switch();
    let mut client = Client::of(&switch).await;
    client.refused("<get>", "malformed-message").await;
    client.refused(&("<a>".repeat(10_000) + &"</a>".repeat(10_000)), "malformed-message").await;
    client.refused("<reboot/>", "operation-not-supported").await;
    client.refused("<lock/>", "missing-element").await;
    assert_eq!(client.get(&native("<hostname/>")).await, "<native><hostname>sw1</hostname></native>");
}

#[tokio::test]
async fn four_thousand_vlans_go_in_and_come_back() {
    let switch = switch();
    let entry = |id| format!(r#"<vlan-list in="vlan"><id>{id}</id><name>v{id}</name></vlan-list>"#);
    let mut client = Client::of(&switch).await;
    client.stage(&format!("<vlan>{}</vlan>", (2..4002).rev().map(entry).collect::<String>())).await;
    client.ok(COMMIT).await;
    assert_eq!(client.get(&native("<vlan/>")).await.matches("<vlan-list>").count(), 4000);
    assert_eq!(switch.values("vlan/vlan-list/id"), (2..4002).map(|id| id.to_string()).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_candidate_may_come_without_a_timer() {
    let options = Options { datastore: Datastore::CandidateWithoutTimer, ..Options::default() };
    let switch = Switch::start("sw1", options).unwrap();
    let mut client = Client::of(&switch).await;
    assert!(client.hello.contains("candidate") && !client.hello.contains("confirmed-commit"));
    client.refused(COMMIT_WITH_TIMER, "operation-not-supported").await;
    client.ok(COMMIT).await;
}
