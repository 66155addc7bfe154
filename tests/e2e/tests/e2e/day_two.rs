//! The commands of a network that is up and running.

use std::fs;
use std::process::Command;

use linecard_e2e::{
    Cli, Cluster, Fault, Manifest, Outcome, Switch, config, object, port, secret, until_eq, vlans, yaml,
};
use serde_json::{Value, json};

const EXAMPLE: &str = include_str!("../../../../examples/day-two/floor1.yaml");

fn run_in_shell(cluster: &Cluster, commands: &str) {
    let script = format!("set -e; {}\n{commands}", cluster.kubectl_function());
    Outcome::from(Command::new("sh").args(["-c", &script]).output().unwrap()).succeeds(&["patched"]);
}

fn parsed(outcome: Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|error| panic!("{error}: {outcome:?}"))
}

#[test]
fn drift_is_listed_with_its_owner_and_adopted_without_a_write() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("floor1");
    cluster.device("floor1").label("tier: access");
    let [_, floor] = <[Manifest; 2]>::try_from(Manifest::all_in(EXAMPLE)).unwrap().map(|it| cluster.apply(it));
    floor.edit("driftDetectInterval: 1s").reaches("InSync");
    cluster.linecard(&["drift"]).succeeds(&["no drift"]);
    cluster.linecard(&["sync", "-l", "tier=access"]).succeeds(&["Device/floor1: sync requested"]);

    switch.name_vlan(10, "SHARED");
    switch.name_vlan(20, "OWN");
    switch.edit_port("1/0/1", "<description>it's $(by) \"hand\"</description>");
    floor.until("has drifted", |status| status["driftCount"] == 3);
    cluster.linecard(&["drift"]).finds_changes(&[
        "vlan.vlans[id=20].name",
        "\"OWN\"",
        "\"PRINTERS\"",
        "DeviceConfig/floor1",
    ]);
    let rows = parsed(cluster.linecard(&["drift", "floor1", "-o", "json"]));
    let shared = rows.as_array().unwrap().iter().find(|row| row["path"] == "vlan.vlans[id=10].name").unwrap();
    assert_eq!(
        [&shared["observed"], &shared["desired"], &shared["owner"]],
        ["SHARED", "STAFF", "DeviceGroupConfig/access"]
    );
    cluster.linecard(&["status", "-l", "tier=access"]).succeeds(&["floor1", "Drifted", "0/1", "1 device, 1 Drifted"]);

    let (writes, group) = (switch.writes(), cluster.object("DeviceGroupConfig", "access").version());
    let patches = parsed(cluster.linecard(&["drift", "--adopt", "-o", "json"]));
    assert_eq!(patches[0]["target"], json!({"group": "linecard.dev", "kind": "DeviceConfig", "name": "floor1"}));
    run_in_shell(&cluster, &cluster.linecard(&["drift", "--adopt"]).stdout);
    floor.reaches("InSync");
    assert_eq!((switch.writes(), cluster.object("DeviceGroupConfig", "access").version()), (writes, group));
    assert_eq!(switch.vlans(), ["10 SHARED", "20 OWN"]);
}

#[test]
fn a_typed_object_adopts_and_a_bundle_or_a_secret_says_why_not() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let watchful = "{driftPolicy: report, driftDetectInterval: 1s}";
    let vlan = cluster.apply(object("VLAN", "staff", "{deviceRef: {name: sw1}, id: 10, name: STAFF}").with(watchful));
    cluster.apply(secret("motd", &[("text", "hush-hush")]));
    let motd =
        cluster.apply(config("motd", "sw1", "banner: {motd: {$secretKeyRef: {name: motd, key: text}}}").with(watchful));
    let template = format!(
        "{{driftPolicy: report, driftDetectInterval: 1s, source: {{inline: {{{}}}}}}}",
        vlans(&["20 ALL"]).trim()
    );
    cluster.apply(object("ConfigBundle", "all", &format!("{{selector: {{}}, template: {{spec: {template}}}}}")));
    let child = cluster.object("DeviceConfig", "all-sw1");
    [&vlan, &motd, &child].iter().for_each(|it| drop(it.reaches("InSync")));

    switch.name_vlan(10, "HAND");
    switch.name_vlan(20, "ONE");
    switch.set_motd("also-hush");
    [&vlan, &motd, &child].iter().for_each(|it| drop(it.reaches("Drifted")));
    let adopted = cluster.linecard(&["drift", "--adopt"]);
    run_in_shell(&cluster, &adopted.stdout);
    let said = adopted.finds_changes(&["ConfigBundle/all makes it", "banner.motd: it is a secret"]);
    vlan.reaches("InSync");
    assert_eq!(vlan.get()["spec"]["name"], "HAND");
    assert!(!(said + &cluster.linecard(&["drift", "-o", "yaml"]).stdout).contains("hush"));
}

#[test]
fn a_hold_keeps_a_fix_by_hand_until_it_is_released() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let object =
        cluster.apply(config("all", "sw1", &(vlans(&["10 DATA", "20 VOICE"]) + &port("1/0/1", "description: a"))));
    object.reaches("InSync");
    cluster.linecard(&["hold", "--reason", "oops"]).fails(&["name the Devices"]);
    cluster.linecard(&["hold", "sw2", "--reason", "oops"]).fails(&["did you mean \"sw1\""]);
    cluster.linecard(&["hold", "sw1", "--reason", "oops", "--path", "vlan.vlan"]).fails(&["did you mean \"vlans\""]);
    cluster
        .linecard(&["hold", "sw1", "--reason", "ticket 7", "--for", "2h", "--path", "vlan.vlans[id=10]"])
        .succeeds(&["held until"]);
    cluster.device("sw1").reaches("Ready");

    switch.name_vlan(10, "FIX");
    switch.name_vlan(20, "STRAY");
    until_eq(|| switch.vlans(), ["10 FIX", "20 VOICE"]);
    object.reaches("Held");
    cluster.linecard(&["hold"]).succeeds(&["sw1", "vlan.vlans[id=10]", "ticket 7"]);
    cluster.linecard(&["drift"]).finds_changes(&["held until", "ticket 7"]);
    cluster.linecard(&["hold", "sw1", "--release"]).succeeds(&["1 hold released"]);
    until_eq(|| switch.vlans(), ["10 DATA", "20 VOICE"]);
}

#[test]
fn history_lists_revisions_and_rollback_goes_to_one_and_back() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let object = cluster.apply(config("vlans", "sw1", &vlans(&["10 ONE"])));
    object.reaches("InSync");
    cluster.linecard(&["rollback", "vlans"]).fails(&["no earlier revision"]);
    object.intend(&vlans(&["10 TWO"])).reaches("InSync");
    object.intend(&vlans(&["10 THREE", "20 MORE"])).reaches("InSync");
    cluster.linecard(&["history", "vlans", "--revision", "1"]).succeeds(&["name: ONE"]);
    cluster.linecard(&["rollback", "vlans", "--to", "9"]).fails(&["no revision \"9\"", "vlans-v3"]);

    cluster.linecard(&["hold", "sw1", "--reason", "a fix by hand"]).succeeds(&[]);
    cluster.device("sw1").reaches("Ready");
    switch.name_vlan(10, "FIX");
    object.reaches("Held");
    cluster.linecard(&["rollback", "sw1"]).succeeds(&["pinned to vlans-v2"]);
    cluster.linecard(&["hold", "sw1", "--release"]).succeeds(&[]);
    object.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 TWO"]);
    let rows = parsed(cluster.linecard(&["history", "sw1", "-o", "json"]));
    assert_eq!(
        Vec::from_iter(rows.as_array().unwrap().iter().map(|row| &row["revision"])),
        ["vlans-v1", "vlans-v2", "vlans-v3", "vlans-v4"]
    );
    cluster.linecard(&["history", "devcfg/vlans"]).succeeds(&["Applied", "rollback to vlans-v2"]);
    cluster.linecard(&["rollback", "vlans", "--release"]).succeeds(&[]);
    until_eq(|| switch.vlans(), ["10 THREE", "20 MORE"]);
}

#[test]
fn a_device_out_of_reach_is_not_said_to_be_free_of_drift() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let object = cluster.apply(config("vlans", "sw1", &vlans(&["10 ONE"])));
    object.reaches("InSync");
    switch.inject(Fault::Unplug);
    object.reaches("Unknown");
    cluster.linecard(&["drift"]).succeeds(&["DeviceConfig/vlans is Unknown", "no drift is known"]);
    let rows = parsed(cluster.linecard(&["status", "-o", "json"]));
    assert_eq!([&rows[0]["device"], &rows[0]["intent"]], ["Unreachable", "Unknown"]);
}

#[test]
fn on_files_the_devices_are_read_and_the_patch_is_one_that_kustomize_takes() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(config("vlans", "sw1", &vlans(&["10 ONE", "20 TWO"])).with("driftPolicy: report")).converges();
    switch.name_vlan(20, "HAND");
    let run = |arguments: &[&str]| cli.run(&[arguments, &["-f", "manifests", "--state", "state"]].concat());
    run(&["status"]).succeeds(&["sw1", "Ready", "Drifted"]);
    run(&["drift"]).finds_changes(&["vlan.vlans[id=20].name", "HAND", "TWO", "DeviceConfig/vlans"]);

    let patches = yaml(&run(&["drift", "--adopt"]).stdout);
    let overlay = json!({"resources": ["manifests/DeviceConfig-vlans.yaml"], "patches": patches});
    fs::write(cli.folder().join("kustomization.yaml"), overlay.to_string()).unwrap();
    let patched = Cluster::shared().kubectl(&["kustomize", cli.folder().to_str().unwrap()]);
    cli.write("DeviceConfig-vlans.yaml", &patched.succeeds(&["HAND"]));
    run(&["drift"]).succeeds(&["no drift"]);
    cli.plan().succeeds(&[]);
}

#[test]
fn a_policy_on_files_is_checked() {
    let cli = Cli::with(&Switch::start("sw1"));
    let policy = include_str!("../../../../examples/rollout/policy.yaml");
    cli.write("policy.yaml", policy).validate().succeeds(&[]);
    cli.write("policy.yaml", &policy.replace("soak", "sock"))
        .validate()
        .fails(&["policy.yaml:11", "did you mean \"soak\""]);
    cli.write("policy.yaml", &policy.replace("Berlin", "Berln")).validate().fails(&["spec.timeZone", "Europe/Berln"]);
}
