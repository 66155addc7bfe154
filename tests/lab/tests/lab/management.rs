//! A change can really lock the client out.

use linecard_lab::iosxe::{OnCut, Options, Switch};
use linecard_lab::{Device, Fault};

use crate::client::*;

#[tokio::test]
async fn a_lockout_lasts_until_the_timer_runs_out() {
    let remove_service = r#"<netconf-yang xmlns="http://cisco.com/yang/cisco-self-mgmt" nc:operation="remove"/>"#;
    let cuts = [
        native(&port("0/0", "<shutdown/>")),
        native(&port("0/0", r#"<ip><address nc:operation="remove"/></ip>"#)),
        native(r#"<username nc:operation="remove"><name>admin</name></username>"#),
        native("<username><name>admin</name><privilege>1</privilege></username>"),
        native("<username><name>admin</name><secret><secret>another</secret></secret></username>"),
        remove_service.to_owned(),
    ];
    let switch = switch();
    let mut client = Client::of(&switch).await;
    for cut in cuts {
        let config = format!(r#"<config xmlns:nc="{BASE}">{cut}</config>"#);
        client.ok(&format!("<edit-config><target><candidate/></target>{config}</edit-config>")).await;
        assert!(switch.stats().reachable);
        client.ok(COMMIT_WITH_TIMER).await;
        assert!(!switch.stats().reachable && Client::connect(&switch.login()).await.is_none(), "{cut}");
        switch.fault(Fault::ExpireTimer).unwrap();
        assert!(Client::connect(&switch.login()).await.is_some(), "{cut}");
    }
}

async fn cut_off(on_cut: OnCut) -> (Switch, Client) {
    let switch = Switch::start("sw1", Options { on_cut, ..Options::default() }).unwrap();
    let mut client = Client::of(&switch).await;
    client.stage(&port("0/0", "<shutdown/>")).await;
    client.send(COMMIT_WITH_TIMER).await;
    until(&switch, "the commit is in", |stats| stats.commits == 1).await;
    (switch, client)
}

#[tokio::test]
async fn a_session_that_the_cut_drops_takes_the_change_with_it() {
    let (switch, mut client) = cut_off(OnCut::Drop).await;
    assert!(client.receive().await.is_none());
    assert!(switch.stats().reachable && switch.stats().rollbacks == 1);
}

#[tokio::test]
async fn a_frozen_session_cannot_confirm() {
    let (switch, mut client) = cut_off(OnCut::Freeze).await;
    client.send(COMMIT).await;
    assert!(Client::connect(&switch.login()).await.is_none());
    switch.fault(Fault::ExpireTimer).unwrap();
    assert!(client.receive().await.is_some() && client.receive().await.is_some());
    assert!(switch.values("interface/*/shutdown").is_empty());
}

#[tokio::test]
async fn a_dropped_switch_closes_its_sessions() {
    let switch = switch();
    let mut client = Client::of(&switch).await;
    drop(switch);
    assert!(client.receive().await.is_none());
}

#[tokio::test]
async fn a_saved_lockout_survives_a_restart() {
    let switch = switch();
    let mut client = Client::of(&switch).await;
    switch.edit(&native(&port("0/0", "<shutdown/>"))).unwrap();
    client.ok(SAVE).await;
    switch.fault(Fault::PowerOff).unwrap();
    switch.fault(Fault::PowerOn).unwrap();
    assert!(!switch.stats().reachable);
}
