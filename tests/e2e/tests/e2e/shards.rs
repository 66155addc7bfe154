//! Several operators: shards, standbys, and what passes between them.

use linecard_e2e::{Cluster, Device, Effect, Fault, Replica, Step, Switch, config, object, until, until_eq, vlans};
use nix::sys::signal::Signal;

const READY: &str = r#"linecard_devices{phase="Ready"}"#;

fn vacant() -> Cluster {
    let cluster = Cluster::alone();
    cluster.kill_operator();
    cluster.forget_leases();
    cluster
}

fn replica(cluster: &Cluster, shard: u16, of: u16) -> Replica {
    cluster.replica(&[&format!("--shard={shard}"), &format!("--shards={of}")])
}

fn leader_and_standby(cluster: &Cluster) -> (Replica, Replica) {
    let start = || cluster.replica(&["--lease-duration=8s"]);
    let leader = start();
    leader.says("leading");
    let standby = start();
    standby.says("standing by");
    (leader, standby)
}

#[test]
fn each_device_has_one_shard_and_a_change_of_their_number_loses_nothing() {
    let cluster = vacant();
    let switches: Vec<_> = (1..=12).map(|number| cluster.switch(&format!("sw{number}"))).collect();
    let bundle = |name: &str| {
        let spec = format!("{{driftDetectInterval: 1s, source: {{inline: {{{}}}}}}}", vlans(&[name]).trim());
        cluster.apply(object("ConfigBundle", "base", &format!("{{selector: {{}}, template: {{spec: {spec}}}}}")))
    };
    let two = [0, 1].map(|shard| replica(&cluster, shard, 2));
    bundle("10 OLD").until("is in sync", |status| status["inSync"] == 12);
    until_eq(|| two.iter().filter_map(|it| it.metric(READY)).sum::<f64>(), 12.0);
    let logins = || switches.iter().map(|switch| switch.stats().logins).collect::<Vec<_>>();
    assert_eq!(logins(), [1; 12]);

    // The new ones start first, as in a rolling update.
    let three = [0, 1, 2].map(|shard| replica(&cluster, shard, 3));
    three.iter().for_each(|it| drop(it.says("counts the shards otherwise")));
    let writes: Vec<_> = switches.iter().map(Switch::writes).collect();
    two.into_iter().for_each(Replica::stop);
    until_eq(|| three.iter().filter_map(|it| it.metric(READY)).sum::<f64>(), 12.0);
    switches.iter().for_each(Switch::is_read_again);
    assert_eq!(switches.iter().map(Switch::writes).collect::<Vec<_>>(), writes);

    // Only with the ledgers can VLAN 10 be removed.
    bundle("20 NEW");
    switches.iter().for_each(|switch| until_eq(|| switch.vlans(), ["20 NEW"]));
    assert_eq!(logins(), [2; 12]);
}

#[test]
fn a_run_in_flight_ends_before_the_standby_takes_over() {
    let cluster = vacant();
    let (leader, standby) = leader_and_standby(&cluster);
    let switch = cluster.switch("sw1");
    switch.once(Step::Edit, Effect::Stall);
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    switch.until("holds the edit", |stats| stats.stalled == 1);
    assert_eq!([&leader, &standby].map(|it| it.metric("linecard_leader")), [Some(1.0), Some(0.0)]);

    leader.signal(Signal::SIGTERM);
    leader.says("stopping");
    switch.inject(Fault::Release);
    assert!(leader.ends().success());
    net.reaches("InSync");
    standby.says("leading");
    switch.is_left_alone();
    switch.is_tidy();
    assert_eq!((switch.vlans(), switch.writes()), (vec!["10 DATA".to_owned()], 1));
}

#[test]
fn a_read_that_hangs_does_not_hold_up_the_handover() {
    let cluster = vacant();
    let (leader, standby) = leader_and_standby(&cluster);
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    net.reaches("InSync");
    switch.once(Step::Read, Effect::Stall);
    switch.until("holds the read", |stats| stats.stalled == 1);

    leader.signal(Signal::SIGTERM);
    standby.says("leading");
    assert!(!leader.log().contains("cut short"));
    assert!(leader.ends().success());
    net.intend(&vlans(&["10 USERS"])).reaches("InSync");
}

#[test]
fn a_frozen_leader_begins_no_write_when_it_wakes() {
    let cluster = vacant();
    let (leader, standby) = leader_and_standby(&cluster);
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 FIRST"])).with("driftDetectInterval: 1h"));
    net.reaches("InSync");
    switch.once(Step::Read, Effect::StallAfter);
    net.intend(&vlans(&["10 STALE"]));
    switch.until("holds the read", |stats| stats.stalled == 1);

    leader.signal(Signal::SIGSTOP);
    switch.inject(Fault::Release);
    net.intend(&vlans(&["10 LATEST"])).reaches("InSync");
    standby.says("leading");
    leader.signal(Signal::SIGCONT);
    leader.says("standing by");
    switch.until("has only the new leader's session", |stats| stats.open_sessions == 1);
    assert!(!switch.payloads().concat().contains("STALE"));
    assert_eq!(switch.vlans(), ["10 LATEST"]);
}

#[test]
fn a_late_write_of_a_frozen_leader_is_repaired() {
    let cluster = vacant();
    let (leader, _standby) = leader_and_standby(&cluster);
    let switch = cluster.add_with(linecard_e2e::Sonic::start("sw1"), "{state: {disabled: true}, timeouts: {idle: 4s}}");
    let intent = |text| format!("vlan: {{vlans: [{{id: 10, description: {text}}}]}}");
    let description = || switch.config()["VLAN"]["Vlan10"]["description"].clone();
    let net = cluster.apply(config("net", "sw1", &intent("FIRST")));
    net.reaches("InSync");
    switch.once(Step::Edit, Effect::Stall);
    net.intend(&intent("STALE"));
    switch.until("holds the edit", |stats| stats.stalled == 1);

    leader.signal(Signal::SIGSTOP);
    net.intend(&intent("LATEST"));
    until("the successor waits", || net.status(), |status| status.message().contains("left a write pending"));
    net.reaches("InSync");
    assert_eq!(description(), "LATEST");
    switch.inject(Fault::Release);
    net.announces("DriftReverted");
    assert_eq!(description(), "LATEST");
}
