//! A switch with no transactions, that loses writes, forgets tokens and lacks classes.

use std::thread;

use linecard_e2e::{Cli, Cluster, Device, Effect, Fault, Nexus, Rule, Step, vlans};
use linecard_lab::nxos::Options;

use super::native;

fn two_families() -> String {
    vlans(&["10 DATA"]) + "system: {hostname: leaf}"
}

#[test]
fn a_write_that_is_acknowledged_and_not_applied_fails_and_nothing_is_saved() {
    let cluster = Cluster::shared();
    let switch = cluster.add(Nexus::start("nx1"));
    switch.inject(Fault::At(Rule::new(Step::Edit, Effect::Ignore).touching("l2BD")));
    let net = cluster.apply(native(&two_families()).with("writeStartup: true").of_kind("NXOSConfig"));

    let status = net.until("is judged", |status| !status.family("vlan").is_null()).saying(&["vlans[id=10]"]);
    assert_eq!([&status["phase"], &status.family("vlan")["phase"]], ["Failed", "Failed"]);
    assert_eq!(switch.value("sys", "name").unwrap(), "leaf");
    switch.is_left_alone();
    assert_eq!((&net.status()["phase"], switch.stats().saves), (&"Failed".into(), 0));

    switch.inject(Fault::Clear);
    net.sync().reaches("InSync");
    assert_eq!((switch.stats().saves, switch.startup()), (1, switch.show()));
}

#[test]
fn a_save_that_fails_behind_status_200_is_an_error_and_is_tried_again() {
    let switch = Nexus::start("nx1");
    let cli = Cli::with(&switch);
    switch.once(Step::Save, Effect::Refuse);
    cli.put(native(&two_families()).with("writeStartup: true")).apply().fails(&["not saved"]);
    cli.converges();
    assert_eq!((switch.stats().saves, switch.startup()), (1, switch.show()));
}

#[test]
fn a_token_that_expires_between_two_writes_is_replaced() {
    let switch = Nexus::start("nx1");
    let cli = Cli::with(&switch);
    cli.put(native(&two_families()));
    switch.once(Step::Edit, Effect::StallAfter);
    thread::scope(|scope| {
        let apply = scope.spawn(|| cli.apply());
        assert_eq!(switch.until("holds the first write", |stats| stats.stalled == 1).logins, 1);
        switch.inject(Fault::ExpireTokens);
        switch.inject(Fault::Release);
        apply.join().unwrap().succeeds(&["applied"]);
    });
    assert_eq!((switch.stats().logins, switch.writes()), (2, 2));
    assert_eq!(switch.vlans(), ["1 default", "10 DATA"]);
}

#[test]
fn a_class_or_property_that_the_platform_lacks_fails_only_the_intent_that_needs_it() {
    let without = ["fmServiceAcceleration", "fmSecurityGroup", "l1PhysIf.equalizationDelay"].map(str::to_owned).into();
    let switch = Nexus::start_with("nx1", Options { without, ..Options::default() });
    let cli = Cli::with(&switch);
    cli.put(native(&format!("feature: {{lldp: true}}\n{}", super::ethernet("mtu: 9000")))).converges();
    assert_eq!(switch.value("sys/fm/lldp", "adminSt").unwrap(), "enabled");
    cli.put(native("feature: {lldp: true, service_acceleration: true}")).apply().fails(&["fmServiceAcceleration"]);
}

#[test]
fn a_refusal_that_quotes_a_secret_does_not_show_it() {
    let switch = Nexus::start("nx1");
    switch.inject(Fault::At(Rule::new(Step::Edit, Effect::Refuse)));
    let intent = "aaa: {users: {accounts: [{username: guest, password: Planted/Secret-1}]}}";
    let said = Cli::with(&switch).put(native(intent)).apply().fails(&["Command refused"]);
    assert!(!said.contains("Secret-1"), "{said}");
}

#[test]
fn confirmed_commit_falls_back_and_a_rollback_says_that_it_is_not_atomic() {
    let cluster = Cluster::shared();
    let switch = cluster.add(Nexus::start("nx1"));
    let net = cluster.apply(super::strict(&vlans(&["10 ONE"])).with("confirmTimeoutSeconds: 60"));
    let fallback = |status: &linecard_e2e::Status, kind: &str| {
        status["transportFallbacks"].as_array().into_iter().flatten().find(|it| it["type"] == kind).cloned()
    };
    let confirmed = fallback(&net.reaches("InSync"), "ConfirmedCommit").unwrap();
    assert_eq!(confirmed["reason"], "non-transactional reconcile");
    net.announces("Warning TransportFallback: spec.confirmTimeoutSeconds set but auto-revert path is unavailable");

    let later = vlans(&["10 TWO", "20 LATER"]) + &super::ethernet("shutdown: false");
    assert_eq!(fallback(&net.intend(&later).reaches("InSync"), "AtomicRollback"), None);
    assert!(fallback(&net.edit("rollbackTo: net-v1").reaches("InSync"), "AtomicRollback").is_some());
    net.announces("Warning TransportFallback: spec.rollbackTo is not atomic");
    assert_eq!(switch.vlans(), ["1 default", "10 ONE"]);
    assert_ne!(switch.value(super::PORT, "adminSt").as_deref(), Some("up"));

    net.edit("rollbackTo: net-v2").reaches("InSync");
    assert_eq!(switch.value(super::PORT, "adminSt").unwrap(), "up");
}
