//! Each fault does what it says, and no more.

use linecard_lab::iosxe::{Options, Switch};
use linecard_lab::{Device, Effect, Fault, Login, Rule, Step, manifest};

use crate::client::*;

const NAMES: &str = "vlan/vlan-list/name";
const AN_HOUR: u32 = 3_600_000;

/// A client that has staged one VLAN, on a switch whose commits go wrong.
async fn about_to_commit(effect: Effect) -> (Switch, Client) {
    let switch = switch();
    switch.fault(Fault::At(Rule::new(Step::Commit, effect))).unwrap();
    let mut client = Client::of(&switch).await;
    client.stage(&vlan(10, "users")).await;
    (switch, client)
}

#[tokio::test]
async fn each_effect_answers_and_applies_as_it_says() {
    let cases = [
        (Effect::Refuse, Some("Device refused one or more commands"), false),
        (Effect::Busy, Some("Sync is in progress"), false),
        (Effect::Ignore, Some("<ok/>"), false),
        (Effect::Garbage, Some("CPUHOG"), false),
        (Effect::Drop, None, false),
        (Effect::DropAfter, None, true),
    ];
    for (effect, answer, applied) in cases {
        let (switch, mut client) = about_to_commit(effect).await;
        let reply = client.ask(COMMIT).await;
        assert_eq!(
            reply.as_ref().map(|reply| answer.is_some_and(|text| reply.contains(text))),
            answer.map(|_| true),
            "{reply:?}"
        );
        assert_eq!(!switch.values(NAMES).is_empty(), applied, "{effect:?}");
    }
}

#[tokio::test]
async fn a_stalled_request_goes_on_when_released() {
    for (effect, applied_meanwhile) in [(Effect::Stall, false), (Effect::StallAfter, true)] {
        let (switch, mut client) = about_to_commit(effect).await;
        client.send(COMMIT).await;
        until(&switch, "the commit stalls", |stats| stats.stalled == 1).await;
        assert_eq!(!switch.values(NAMES).is_empty(), applied_meanwhile);
        switch.fault(Fault::Release).unwrap();
        assert!(client.receive().await.unwrap().contains("<ok/>"));
        assert_eq!(switch.values(NAMES), ["users"]);
    }
}

#[tokio::test]
async fn a_client_that_dies_while_stalled_leaves_no_lock() {
    let (switch, mut client) = about_to_commit(Effect::Stall).await;
    client.ok(&lock("running")).await;
    client.send(COMMIT).await;
    until(&switch, "the commit stalls", |stats| stats.stalled == 1).await;
    drop(client);
    until(&switch, "the session is gone", |stats| stats.open_sessions + stats.locks_held == 0).await;
    assert!(switch.values(NAMES).is_empty());
}

#[tokio::test]
async fn a_rule_picks_its_requests_by_node_and_by_count() {
    let switch = switch();
    let rule = Rule::new(Step::Edit, Effect::Refuse).touching("vlan-list/id=20").skip(1).times(1);
    switch.fault(Fault::At(rule)).unwrap();
    let mut client = Client::of(&switch).await;
    client.stage(&vlan(20, "skipped")).await;
    client.stage(&vlan(10, "untouched")).await;
    let reply = client.refused(&edit("candidate", &vlan(20, "struck")), "invalid-value").await;
    assert!(reply.contains("<bad-command>id 20</bad-command>"), "{reply}");
    client.stage(&vlan(20, "spent")).await;
}

#[tokio::test]
async fn locks_syncs_and_foreign_edits_stand_in_the_way_until_cleared() {
    let foreign = Fault::ForeignEdit { payload: native("<hostname>oops</hostname>") };
    let cases = [
        (Fault::HoldLock, "running", "lock-denied", "session 2 colleague"),
        (foreign, "candidate", "lock-denied", "neither committed nor discarded"),
        (Fault::SlowSync { millis: AN_HOUR }, "running", "resource-denied", "Sync is in progress"),
    ];
    for (fault, store, tag, text) in cases {
        let switch = switch();
        switch.fault(fault).unwrap();
        switch.edit(&native(&vlan(10, "by-hand"))).unwrap();
        let mut client = Client::of(&switch).await;
        assert!(client.refused(&lock(store), tag).await.contains(text));
        switch.fault(Fault::Clear).unwrap();
        client.ok(&lock(store)).await;
    }
}

#[tokio::test]
async fn the_device_holds_its_own_lock_after_a_write() {
    let switch = switch();
    switch.fault(Fault::LockAfterWrite { millis: AN_HOUR }).unwrap();
    let mut client = Client::of(&switch).await;
    client.stage(&vlan(10, "users")).await;
    client.ok(COMMIT).await;
    assert!(client.refused(&lock("running"), "lock-denied").await.contains("yang_mgmt_infra"));
}

#[tokio::test]
async fn failed_logins_are_counted() {
    let switch = switch();
    assert!(Client::connect(&Login { password: "wrong".to_owned(), ..switch.login() }).await.is_none());
    switch.fault(Fault::RejectLogins).unwrap();
    assert!(Client::connect(&switch.login()).await.is_none());
    assert_eq!((switch.stats().logins, switch.stats().failed_logins), (0, 2));
}

#[tokio::test]
async fn only_a_power_cut_loses_what_was_not_saved() {
    for (fault, expected) in [(Fault::Unplug, &["unsaved"][..]), (Fault::PowerOff, &[])] {
        let switch = switch();
        switch.edit(&native(&vlan(10, "unsaved"))).unwrap();
        let mut client = Client::of(&switch).await;
        switch.fault(fault).unwrap();
        assert!(client.receive().await.is_none() && Client::connect(&switch.login()).await.is_none());
        switch.fault(Fault::PowerOn).unwrap();
        Client::of(&switch).await;
        assert_eq!(switch.values(NAMES), expected);
    }
}

#[tokio::test]
async fn a_twin_is_the_same_switch_and_its_identity_can_change() {
    let switch = Switch::start("sw1", Options { twin: true, ..Options::default() }).unwrap();
    assert!(manifest(&switch).contains(r#"name: "sw1-twin""#));
    let before = switch.login();
    switch.fault(Fault::ChangeSerial { serial: "SWAPPED".to_owned() }).unwrap();
    switch.fault(Fault::ChangeHostKey).unwrap();
    assert_ne!(switch.login().identity, before.identity);
    for address in [before.address, before.second_address.unwrap()] {
        let mut client = Client::connect(&Login { address, ..before.clone() }).await.unwrap();
        assert!(client.get("<device-hardware-data/>").await.contains("SWAPPED"));
    }
}

#[tokio::test]
async fn an_old_server_shares_no_key_exchange_with_a_modern_client() {
    let switch = Switch::start("sw1", Options { old_ssh: true, ..Options::default() }).unwrap();
    assert!(Client::connect(&switch.login()).await.is_none());
    assert!(switch.stats().reachable && switch.stats().failed_logins == 0);
}
