//! Files that earlier releases wrote. The fixtures are never edited; a new format gets new ones.

use std::fs;

use linecard_lab::{Device, Fault};
use linecard_test_support::repo_root;

use crate::desk::{Desk, config, set_vlan_by_hand};

fn fixture(name: &str) -> String {
    fs::read_to_string(repo_root().join("tests/cli/fixtures").join(name)).unwrap()
}

fn declare(desk: &Desk, vlans: &str) {
    let communities = "[{name: {$secretKeyRef: {name: keys, key: one}}}]";
    let intent = format!("{{vlan: {{vlans: {vlans}}}, snmp_server: {{snmp_communities: {communities}}}}}");
    desk.write("c.yaml", config("c", "sw1", &intent, ""));
}

#[test]
fn a_snapshot_of_format_1_opens_with_its_ledger_and_a_newer_or_damaged_one_is_an_error() {
    let (desk, switch) = Desk::with_switch();
    declare(&desk, "[{id: 10, name: STAFF}, {id: 20}]");
    let snapshot = fixture("snapshot-1/default_sw1.snapshot");
    let plan = |text: &str| {
        desk.write("snapshots/default_sw1.snapshot", text);
        desk.run("plan -f . --snapshots snapshots")
    };
    plan(&snapshot).exits(1).says("\"BY_HAND\" -> \"STAFF\"  (drift)").says("1 to add, 1 to change, 1 to delete.");
    plan(&snapshot.replace("\"format\": 1", "\"format\": 2")).fails_once("./sw1.yaml", "it has format 2");
    plan(&snapshot[..snapshot.len() / 2]).fails_once("./sw1.yaml", "not a whole snapshot");
    assert_eq!(switch.stats().logins, 0);
}

#[test]
fn a_plan_of_format_1_is_applied_and_a_newer_one_is_not() {
    let (desk, switch) = Desk::with_switch();
    switch.fault(Fault::ChangeSerial { serial: "LABABA24908".to_owned() }).unwrap();
    desk.write(
        "keys.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\nstringData: {one: made-up-reader}\n",
    );
    declare(&desk, "[{id: 10, name: STAFF}, {id: 30}]");
    desk.run("apply -f .").exits(0);
    set_vlan_by_hand(&switch, 10, "BY_HAND");
    declare(&desk, "[{id: 10, name: STAFF}, {id: 20}]");

    desk.write("newer.plan", fixture("plan-1.json").replace("\"format\": 1", "\"format\": 2"));
    desk.run("apply --plan newer.plan").fails_once("cannot read newer.plan", "it has format 2");
    desk.write("saved.plan", fixture("plan-1.json"));
    desk.run("apply --plan saved.plan").exits(0).says("1 added, 1 changed, 1 deleted");
}
