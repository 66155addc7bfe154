//! New intent behind a RolloutPolicy.

mod fleet;
mod restoring;

use jiff::{Timestamp, ToSpan};
use linecard_e2e::{
    Cluster, Device, Effect, Fault, Manifest, Object, Rule, Step, Switch, config, object, port, secret, until, vlans,
};
use serde_json::Value;

fn policy(spec: &str) -> Manifest {
    object("RolloutPolicy", "all", "{selector: {}, waves: [1], soak: 1s, recovery: 1s}").with(spec)
}

fn bundle(intent: &str) -> Manifest {
    let template =
        format!("{{driftDetectInterval: 1s, source: {{inline: {{{}}}}}}}", intent.trim_end().replace('\n', ", "));
    object("ConfigBundle", "base", &format!("{{selector: {{}}, template: {{spec: {template}}}}}"))
}

/// Switches `sw1` and up, in sync with `intent`, and then put behind a policy.
fn gated<'a, const N: usize>(cluster: &'a Cluster, intent: &str, spec: &str) -> ([Switch; N], Object<'a>) {
    let switches = std::array::from_fn(|index| cluster.add_with(Switch::start(&format!("sw{}", index + 1)), "{}"));
    cluster.apply(bundle(intent)).until("is in sync", |status| status["inSync"] == N);
    let policy = cluster.apply(policy(spec));
    policy.until("is ready", |status| status["devices"] == N && status.condition("Ready")["status"] == "True");
    (switches, policy)
}

#[track_caller]
fn stands(cluster: &Cluster, device: &str, phase: &str) -> Value {
    cluster.device(device).until(&format!("is {phase}"), |status| status["rollout"]["phase"] == phase)["rollout"]
        .clone()
}

#[test]
fn a_waiting_device_has_its_drift_reverted_to_its_old_intent() {
    let cluster = Cluster::shared();
    let ([switch], policy) = gated(&cluster, &vlans(&["10 OLD", "20 GOES"]), "approval: FirstWave");
    cluster.apply(bundle(&vlans(&["10 NEW", "30 COMES"])));
    policy.reaches("AwaitingApproval");
    let waiting = cluster.object("DeviceConfig", "base-sw1").reports("AwaitingRollout");
    assert!(waiting.text_of("vlan", "plan").contains(r#"vlans[id=10].name: "OLD" -> "NEW""#), "{waiting:?}");

    switch.name_vlan(10, "HAND");
    switch.name_vlan(20, "HAND2");
    until("both are reverted", || switch.vlans(), |vlans| *vlans == ["10 OLD", "20 GOES"]);
    switch.is_left_alone();
    assert!(!switch.payloads().concat().contains("NEW"));

    cluster.linecard(&["rollout", "status"]).succeeds(&["AwaitingApproval", "sw1", "Waiting", "1 waiting"]);
    cluster.linecard(&["rollout", "approve"]).succeeds(&["wave 1 of rollout 1 approved"]);
    cluster.linecard(&["rollout", "status", "--watch"]).succeeds(&["1 changed"]);
    assert_eq!(switch.vlans(), ["10 NEW", "30 COMES"]);
    cluster.object("DeviceConfig", "base-sw1").reaches("InSync");
}

#[test]
fn a_rotated_secret_waits_and_the_rest_is_still_checked() {
    let cluster = Cluster::shared();
    cluster.apply(secret("snmp", &[("community", "first-secret")]));
    let snmp = "snmp_server: {community: [{name: {$secretKeyRef: {name: snmp, key: community}}, ro: true}]}";
    let ([switch], policy) = gated(&cluster, &(vlans(&["10 DATA"]) + snmp), "approval: FirstWave");
    cluster.apply(secret("snmp", &[("community", "second-secret")]));
    policy.reaches("AwaitingApproval");
    switch.name_vlan(10, "HAND");
    until("it is reverted", || switch.vlans(), |vlans| *vlans == ["10 DATA"]);
    cluster.object("DeviceConfig", "base-sw1").reports("AwaitingRollout");
    assert!(switch.show().contains("first-secret") && !switch.show().contains("second-secret"));

    cluster.linecard(&["rollout", "approve"]).succeeds(&[]);
    policy.reaches("Complete");
    assert!(!switch.show().contains("first-secret") && switch.show().contains("second-secret"));
}

#[test]
fn a_window_and_a_pause_hold_it_and_an_abort_pins_until_a_retry() {
    let cluster = Cluster::shared();
    let at = |hours: i64| (Timestamp::now() + hours.hours()).strftime("%H:%M").to_string();
    // The window is open now in UTC, and long closed in Tokyo.
    let windows = format!("{{timeZone: Asia/Tokyo, windows: [{{start: '{}', end: '{}'}}]}}", at(-1), at(1));
    let ([first, second], policy) = gated(&cluster, &vlans(&["10 OLD"]), &windows);
    cluster.apply(bundle(&vlans(&["10 NEW"])));
    policy.reaches("AwaitingWindow");
    policy.edit("timeZone: Asia/Tokio").reaches("Invalid").saying(&["spec.timeZone", "Asia/Tokio"]);
    cluster.linecard(&["rollout", "pause"]).succeeds(&["paused"]);
    policy.edit("{timeZone: UTC, soak: 1h}").reaches("Paused");
    first.is_left_alone();
    assert_eq!(first.vlans(), ["10 OLD"]);

    cluster.linecard(&["rollout", "resume"]).succeeds(&["resumed"]);
    policy.reaches("Soaking");
    assert_eq!([first.vlans(), second.vlans()], [["10 NEW"], ["10 OLD"]]);
    cluster.linecard(&["rollout", "abort", "--restore"]).succeeds(&["being undone"]);
    policy.until("has pinned both", |status| status["phase"] == "Aborted" && status["pinned"] == 2);
    stands(&cluster, "sw2", "Pinned");
    first.is_left_alone();
    assert_eq!([first.vlans(), second.vlans()], [["10 OLD"], ["10 OLD"]]);
    cluster.linecard(&["rollout", "resume"]).fails(&["rollout retry"]);

    policy.edit("soak: 1s");
    cluster.linecard(&["rollout", "retry"]).succeeds(&["pins lifted"]);
    policy.until("is complete", |status| status["phase"] == "Complete" && status["rollout"] == 2);
    assert_eq!([first.vlans(), second.vlans()], [["10 NEW"], ["10 NEW"]]);
}

#[test]
fn failures_within_the_budget_go_by_and_one_more_halts_until_resumed() {
    let cluster = Cluster::shared();
    let (switches, policy) = gated::<4>(&cluster, &vlans(&["10 OLD"]), "errorBudget: 1");
    switches[1..3].iter().for_each(|switch| switch.inject(Fault::At(Rule::new(Step::Edit, Effect::Refuse))));
    cluster.apply(bundle(&vlans(&["10 NEW"])));
    let halted =
        policy.reaches("Halted").saying(&["wave 3 of rollout 1 has failed", "sw2: DeviceConfig/base-sw2", "sw3: "]);
    assert_eq!([&halted["changed"], &halted["failed"]], [1, 2]);
    stands(&cluster, "sw4", "Pinned");

    switches[1].inject(Fault::Clear);
    cluster.linecard(&["rollout", "resume"]).succeeds(&["failures accepted"]);
    policy.reaches("Complete");
    switches[1].is_left_alone();
    assert_eq!(switches.each_ref().map(|switch| switch.vlans().concat()), ["10 NEW", "10 OLD", "10 OLD", "10 NEW"]);
}

#[test]
fn a_link_lost_while_soaking_halts_and_the_pin_outlives_the_policy() {
    let cluster = Cluster::shared();
    let ([canary, other], policy) = gated(&cluster, &vlans(&["10 OLD"]), "soak: 1h");
    cluster.apply(bundle(&vlans(&["10 NEW"])));
    policy.reaches("Soaking");
    canary.inject(Fault::Down { name: "GigabitEthernet1/0/2".into() });
    policy.reaches("Halted").saying(&["sw1: it lost link GigabitEthernet1/0/2"]);
    stands(&cluster, "sw2", "Pinned");

    policy.delete().goes();
    other.is_left_alone();
    other.is_left_alone();
    assert_eq!([canary.vlans(), other.vlans()], [["10 NEW"], ["10 OLD"]]);
    cluster.apply(bundle(&vlans(&["10 NEWER"])));
    until("an edit ends the pin", || other.vlans(), |vlans| *vlans == ["10 NEWER"]);
}

#[test]
fn a_loss_that_is_meant_passes() {
    let cluster = Cluster::shared();
    let ([switch], policy) = gated(&cluster, &vlans(&["10 DATA"]), "mayLose: [GigabitEthernet1/0/2]");
    cluster.apply(bundle(&(vlans(&["10 DATA"]) + &port("1/0/2", "shutdown: true"))));
    assert_eq!(policy.reaches("Complete")["changed"], 1);
    assert!(switch.show().contains("<shutdown"));
}

#[test]
fn a_deleted_object_is_put_back_when_its_removal_costs_a_session() {
    let cluster = Cluster::shared();
    let ([switch], policy) = gated(&cluster, &vlans(&["10 DATA"]), "onFailure: Restore");
    let typed = |kind, spec| cluster.apply(object(kind, "one", spec).with("deviceRef: {name: sw1}"));
    typed("BGP", "{asNumber: 65001, routerId: 198.51.100.1}");
    let peer = typed("BGPPeer", "{address: 192.0.2.1, asNumber: 65000}");
    peer.reaches("InSync");
    policy.until("is done", |status| status["phase"] == "Complete" && status.condition("Ready")["status"] == "True");
    let before = switch.show();

    peer.delete();
    policy.reaches("Halted").saying(&["lost BGP session 192.0.2.1"]);
    stands(&cluster, "sw1", "Pinned");
    assert_eq!(switch.show(), before);

    policy.edit("mayLose: [192.0.2.1]");
    cluster.linecard(&["rollout", "retry"]).succeeds(&[]);
    peer.goes();
    assert!(!switch.show().contains("192.0.2.1"));
}

#[test]
fn a_device_waits_while_its_partner_is_out_of_reach_and_others_go_on() {
    let cluster = Cluster::shared();
    let ([left, right, lone], policy) = gated(&cluster, &vlans(&["10 OLD"]), "neverTogether: pair");
    ["sw1", "sw2"].iter().for_each(|name| _ = cluster.device(name).label("pair: a"));
    right.inject(Fault::Unplug);
    cluster.device("sw2").reaches("Unreachable");
    cluster.apply(bundle(&vlans(&["10 NEW"])));
    policy.reaches("Complete").saying(&["sw1 is left out: its partner sw2 is out of reach", "sw2 is left out"]);
    assert_eq!([left.vlans(), lone.vlans()], [["10 OLD"], ["10 NEW"]]);

    right.inject(Fault::PowerOn);
    cluster.device("sw2").sync();
    policy.until("is ready", |status| status.condition("Ready")["status"] == "True");
    assert_eq!([left.vlans(), right.vlans()], [["10 NEW"], ["10 NEW"]]);
}

#[test]
fn intent_that_the_device_already_has_and_a_spare_need_no_rollout() {
    let cluster = Cluster::shared();
    let ([switch], policy) = gated(&cluster, &vlans(&["10 DATA"]), "approval: FirstWave");
    switch.name_vlan(20, "FOUND");
    cluster.apply(config("found", "sw1", &vlans(&["20 FOUND"]))).reaches("InSync");
    cluster.device("sw1").until("is settled", |status| status["rollout"]["settled"] == true);

    switch.inject(Fault::ChangeSerial { serial: "SPARE1".into() });
    switch.inject(Fault::PowerOff);
    switch.inject(Fault::PowerOn);
    until("the spare has it all", || switch.vlans(), |vlans| *vlans == ["10 DATA", "20 FOUND"]);
    assert_eq!(policy.status()["rollout"], 0);
}

#[test]
fn deleting_the_namespace_lets_nothing_through() {
    let cluster = Cluster::shared();
    let ([switch], policy) = gated(&cluster, &vlans(&["10 OLD"]), "approval: FirstWave");
    cluster.apply(bundle(&vlans(&["10 NEW"])));
    policy.reaches("AwaitingApproval");
    cluster.object("Namespace", cluster.namespace()).delete();
    cluster.kubectl(&["delete", "rolloutpolicy", "all", "--ignore-not-found"]).succeeds(&[]);
    switch.until("is let go", |stats| stats.open_sessions == 0);
    assert_eq!(switch.vlans(), ["10 OLD"]);
}

#[test]
fn enforcing_an_adopted_fix_does_not_first_undo_it() {
    let cluster = Cluster::shared();
    let ([switch], policy) = gated(&cluster, &vlans(&["10 OLD", "20 OLD2"]), "approval: FirstWave");
    let reporting = |intent: &[&str]| bundle(&vlans(intent)).with("template: {spec: {driftPolicy: report}}");
    cluster.apply(reporting(&["10 OLD", "20 OLD2"])).until("is in sync", |status| status["inSync"] == 1);
    switch.name_vlan(10, "FIX");
    switch.name_vlan(20, "FIX2");
    let (config, writes) = (cluster.object("DeviceConfig", "base-sw1"), switch.writes());
    config.until("has drifted", |status| status["driftCount"] == 2);

    cluster.apply(bundle(&vlans(&["10 FIX", "20 NEW2"])));
    policy.reaches("AwaitingApproval");
    switch.is_read_again();
    assert_eq!((switch.writes(), &config.reports("AwaitingRollout")["driftCount"]), (writes, &1.into()));
}

#[test]
fn a_device_that_was_paused_through_an_abort_is_pinned_too() {
    let cluster = Cluster::shared();
    let ([_first, second], policy) = gated(&cluster, &vlans(&["10 OLD"]), "approval: FirstWave");
    cluster.device("sw2").edit("paused: true");
    stands(&cluster, "sw2", "Blocked");
    cluster.apply(bundle(&vlans(&["10 NEW"])));
    policy.reaches("AwaitingApproval");
    cluster.linecard(&["rollout", "abort"]).succeeds(&[]);
    policy.reaches("Aborted");
    cluster.device("sw2").edit("paused: false").reaches("Ready");
    stands(&cluster, "sw2", "Pinned");
    assert_eq!(second.vlans(), ["10 OLD"]);
}

#[test]
fn a_later_edit_does_not_let_a_canary_pass_that_is_still_down() {
    let cluster = Cluster::shared();
    let ([canary, other], policy) = gated(&cluster, &vlans(&["10 OLD"]), "{}");
    let intent =
        |name: &str, shutdown: bool| vlans(&[format!("10 {name}")]) + &port("1/0/2", &format!("shutdown: {shutdown}"));
    cluster.apply(bundle(&intent("OLD", true)));
    policy.reaches("Halted");
    cluster.apply(bundle(&intent("NEW", true)));
    policy.until("halts again", |status| status["phase"] == "Halted" && status["rollout"] == 2).saying(&["lost link"]);
    assert_eq!([canary.vlans(), other.vlans()], [["10 NEW"], ["10 OLD"]]);
    cluster.apply(bundle(&intent("NEW", false)));
    policy.until("is ready", |status| status["rollout"] == 3 && status.condition("Ready")["status"] == "True");
}
