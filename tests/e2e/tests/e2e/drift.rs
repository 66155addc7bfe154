//! Changes by hand: the policies, holds, and knowing when to stop.

use jiff::{SignedDuration, Timestamp};
use linecard_e2e::{Cli, Cluster, Switch, assert_mentions, config, until_eq, vlans};

fn hold(path: &str, length: SignedDuration) -> String {
    format!("holds: [{{{path} reason: recabling, expires: '{:.0}'}}]", Timestamp::now() + length)
}

#[test]
fn report_applies_new_intent_and_only_shows_drift() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(config("net", "sw1", &vlans(&["10 DATA"])).with("driftPolicy: report")).converges();
    switch.name_vlan(10, "BY-HAND");
    cli.put(config("net", "sw1", &vlans(&["10 DATA", "20 VOICE"])).with("driftPolicy: report"));
    cli.apply().succeeds(&["reported only"]);
    assert_eq!(switch.vlans(), ["10 BY-HAND", "20 VOICE"]);
}

#[test]
fn pause_applies_an_edited_spec_once_and_otherwise_does_nothing() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    cluster.apply(config("witness", "sw1", "banner: {motd: hello}")).reaches("InSync");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])).with("driftPolicy: pause"));
    net.reaches("Paused");
    switch.name_vlan(10, "BY-HAND");
    switch.is_left_alone();

    net.intend(&vlans(&["10 USERS"])).reaches("Paused");
    assert_eq!(switch.vlans(), ["10 USERS"]);
}

#[test]
fn a_hold_on_a_path_spares_that_path_alone_until_it_expires() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA", "20 VOICE"])));
    net.reaches("InSync");
    let (device, path) = (cluster.device("sw1"), "path: 'vlan.vlans[id=10]',");
    device.edit(&hold(path, SignedDuration::from_hours(1))).reaches("Ready");

    switch.name_vlan(10, "FIX");
    switch.name_vlan(20, "oops");
    until_eq(|| switch.vlans(), ["10 FIX", "20 VOICE"]);
    net.reaches("Held").saying(&["held until", "recabling"]);

    // From here on, only the expiry can bring a run.
    net.edit("driftDetectInterval: 1h").reaches("Held");
    device.edit(&hold(path, SignedDuration::from_secs(2)));
    net.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA", "20 VOICE"]);
}

#[test]
fn a_hold_on_the_device_keeps_back_new_intent_too() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let device = cluster.device("sw1");
    device.edit(&hold("", SignedDuration::from_hours(1))).reaches("Ready");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    assert_mentions(net.reaches("Held").text_of("vlan", "plan"), &["vlans[id=10]"]);
    assert_eq!(switch.writes(), 0);
    device.edit("holds: null");
    net.reaches("InSync");
}

#[test]
fn a_leaf_that_keeps_coming_back_is_left_until_a_sync() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA", "20 VOICE"])));
    net.reaches("InSync");
    for reverts in 1..=3 {
        switch.name_vlan(10, "THEIRS");
        until_eq(|| cluster.names("ApplyLog").len(), 1 + reverts);
    }
    switch.name_vlan(10, "THEIRS");
    net.reports("Contested").saying(&["keeps coming back"]);
    net.announces("Warning Contested");

    switch.name_vlan(20, "oops");
    until_eq(|| switch.vlans(), ["10 THEIRS", "20 VOICE"]);
    cluster.linecard(&["sync", "sw1"]).succeeds(&[]);
    net.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA", "20 VOICE"]);
}

#[test]
fn a_hold_that_can_match_nothing_stops_every_write_and_removals_too() {
    let cluster = Cluster::shared();
    let (switch, device) = (cluster.switch("sw1"), cluster.device("sw1"));
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])).with("deletionPolicy: Delete"));
    net.reaches("InSync");
    device.edit(&hold("path: 'vlan.vlan[id=10]',", SignedDuration::from_hours(1)));
    net.reaches("Failed").saying(&["Device/sw1", "spec.holds[0].path", "did you mean \"vlans\""]);

    net.delete().until("waits", |status| status.message().contains("still to be removed"));
    assert_eq!(switch.vlans(), ["10 DATA"]);
    device.edit("holds: null");
    net.goes();
    assert!(switch.vlans().is_empty());
}

#[test]
fn a_check_of_an_unchanged_device_still_mends_its_status_and_its_ledger() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    net.reaches("InSync");
    switch.is_left_alone();

    let forged = r#"--patch={"status": {"phase": "Failed"}}"#;
    cluster.kubectl(&["patch", "deviceconfig/net", "--subresource=status", "--type=merge", forged]).succeeds(&[]);
    net.reaches("InSync");
    switch.is_left_alone();

    cluster.kubectl(&["delete", "deviceledger/sw1"]).succeeds(&[]);
    until_eq(|| cluster.names("DeviceLedger"), ["sw1"]);
    assert_eq!(switch.writes(), 1);
}
