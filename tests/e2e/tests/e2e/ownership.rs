//! Who owns a leaf, and what becomes of it when it is given up.

use linecard_e2e::{Cli, Cluster, Device, Switch, config, native, until_eq, vlans};

#[test]
fn of_two_claims_in_conflict_the_older_wins_until_it_goes() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let older = cluster.apply(config("first", "sw1", &vlans(&["10 DATA"])));
    older.reaches("InSync");
    let newer = cluster.apply(config("second", "sw1", &vlans(&["10 USERS", "20 VOICE"])));
    newer.reaches("Conflict").saying(&["vlans[id=10].name", "DeviceConfig/first", "\"DATA\"", "\"USERS\""]);
    switch.is_left_alone();
    assert_eq!(switch.vlans(), ["10 DATA", "20 VOICE"]);
    assert_eq!(older.status()["phase"], "InSync");

    older.delete();
    newer.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 USERS", "20 VOICE"]);
}

#[test]
fn a_config_that_is_broken_for_now_keeps_its_leaves() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let older = cluster.apply(config("first", "sw1", &vlans(&["10 DATA"])));
    older.reaches("InSync");
    older.intend(&vlans(&["5000 DATA"])).reaches("Failed");
    cluster.apply(config("second", "sw1", &vlans(&["10 USERS"]))).reaches("Conflict");
    assert_eq!(switch.writes(), 1);
}

#[test]
fn a_shared_leaf_has_the_stricter_policy_and_goes_with_its_last_owner() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let [lax, strict] = ["report", "revert"].map(|policy| {
        cluster.apply(config(policy, "sw1", &vlans(&["10 DATA"])).with(&format!("driftPolicy: {policy}")))
    });
    lax.reaches("InSync");
    strict.reaches("InSync");
    switch.name_vlan(10, "oops");
    until_eq(|| switch.vlans(), ["10 DATA"]);

    lax.intend("vlan: {}").reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA"]);
    strict.intend("vlan: {}").reaches("InSync");
    assert!(switch.vlans().is_empty());
}

#[test]
fn removal_restores_what_stood_before_and_spares_what_is_not_ours() {
    let switch = Switch::start("sw1");
    switch.name_vlan(10, "EARLIER");
    let cli = Cli::with(&switch);
    cli.put(config("net", "sw1", &vlans(&["10 RENAMED", "20 CREATED", "30 EDITED", "40 SHARED"]))).converges();
    switch.name_vlan(30, "BY-HAND");
    switch.by_hand(&native(r#"<vlan><vlan-list xmlns=":vlan"><id>40</id><shutdown/></vlan-list></vlan>"#));

    cli.put(config("net", "sw1", "vlan: {}"));
    cli.plan().finds_changes(&["\"RENAMED\" -> \"EARLIER\"", "- vlan.vlans[id=20]"]);
    cli.apply().succeeds(&[
        "vlans[id=30].name stays on the device: it was changed by hand",
        "vlans[id=40] stays on the device: it holds shutdown",
    ]);
    assert_eq!(switch.vlans(), ["10 EARLIER", "30 BY-HAND", "40"]);
    cli.plan().succeeds(&[]);
}

#[test]
fn without_pruning_a_leaf_stays_and_leaves_the_ledger() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    let put = |own: &[&str], compatible: &[&str]| {
        cli.put(config("own", "sw1", &vlans(own)).with("pruneOnRelinquish: false"))
            .put(config("compatible", "sw1", &vlans(compatible)).of_kind("IOSXEConfig"))
    };
    put(&["10 A", "11 B"], &["20 C", "21 D"]).converges();
    let applied = switch.show();
    put(&["10 A"], &["20 C"]).converges();
    cli.put(config("own", "sw1", &vlans(&["10 A"]))).converges();
    assert_eq!(switch.show(), applied);
}
