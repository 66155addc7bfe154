//! Drift that the device announces, with polls too far apart to find it.

use linecard_e2e::{Cluster, Object, Switch, assert_mentions, config, until_eq, vlans};
use linecard_lab::{Device, Effect, Fault, Step};

fn slowly_polled<'a>(cluster: &'a Cluster, policy: &str) -> Object<'a> {
    let manifest = config("net", "sw1", &vlans(&["10 DATA"])).with(&format!("driftPolicy: {policy}"));
    let net = cluster.apply(manifest.with("driftDetectInterval: 5m"));
    net.reaches("InSync");
    net
}

fn is_watched(cluster: &Cluster) {
    cluster.device("sw1").until("is watched", |status| status.condition("Watching")["status"] == "True");
}

#[test]
fn a_hand_edit_shows_as_drift_on_the_one_session() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = slowly_polled(&cluster, "report");
    is_watched(&cluster);
    // Only the first could have been found by the read that follows a new subscription.
    for name in ["FIRST", "SECOND"] {
        switch.name_vlan(10, name);
        net.until("shows the name", |status| status.text_of("vlan", "driftSummary").contains(name));
    }
    net.reaches("Drifted");
    assert_eq!((switch.stats().logins, switch.writes()), (1, 1));
}

#[test]
fn our_own_write_starts_no_loop() {
    let cluster = Cluster::shared();
    let (switch, witness) = (cluster.switch("sw1"), cluster.switch("sw2"));
    cluster.apply(config("witness", "sw2", &vlans(&["10 DATA"]))).reaches("InSync");
    slowly_polled(&cluster, "revert");
    is_watched(&cluster);
    switch.name_vlan(10, "BY-HAND");
    until_eq(|| switch.vlans(), ["10 DATA"]);

    // The witness is polled each second, so a loop would read many times between two of its runs.
    let reads_during_a_poll = || {
        let before = switch.stats().reads;
        witness.is_read_again();
        switch.stats().reads - before
    };
    until_eq(reads_during_a_poll, 0);
    assert_eq!(switch.writes(), 2);
}

#[test]
fn a_change_made_while_the_device_was_away_is_found_and_the_stream_comes_back() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = slowly_polled(&cluster, "report");
    is_watched(&cluster);
    switch.inject(Fault::Unplug);
    net.reaches("Unknown");
    switch.name_vlan(10, "AWAY");
    switch.inject(Fault::PowerOn);
    assert_mentions(net.reaches("Drifted").text_of("vlan", "driftSummary"), &["AWAY"]);

    is_watched(&cluster);
    switch.name_vlan(10, "DATA");
    net.reaches("InSync");
}

#[test]
fn a_refused_subscription_is_shown_and_tried_again() {
    let cluster = Cluster::shared();
    let switch = Switch::start("sw1");
    switch.inject(Fault::At(linecard_lab::Rule::new(Step::Other, Effect::Refuse)));
    let switch = cluster.add(switch);
    slowly_polled(&cluster, "report");
    let device = cluster.device("sw1");
    let refused = device.until("is not watched", |status| status.condition("Watching")["status"] == "False");
    assert_eq!((&refused["phase"], &refused.condition("Watching")["reason"]), (&"Ready".into(), &"Refused".into()));
    switch.inject(Fault::Clear);
    is_watched(&cluster);
}

#[test]
fn poll_only_ends_the_subscription() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    slowly_polled(&cluster, "report");
    is_watched(&cluster);
    let device = cluster.device("sw1");
    device.edit("pollOnly: true").until("is not watched", |status| status.condition("Watching").is_null());
    switch.until("has no session", |stats| stats.open_sessions == 0);
}
