use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use linecard_lab::iosxe::Options;
use linecard_lab::{Device, Effect, Fault, Rule, Step};
use linecard_test_support::{Daemon, eventually};

use crate::desk::{Desk, Ran, config, set_vlan_by_hand, vlan_names, vlans};

const TWO: &str = "{id: 10, name: STAFF}, {id: 20, name: PHONES}";

fn state(desk: &Desk) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(desk.path(".linecard")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn plan_shows_what_apply_then_does_once() {
    let (desk, switch) = Desk::with_switch();
    set_vlan_by_hand(&switch, 20, "OLD");
    desk.write("c.yaml", config("c", "sw1", &vlans(TWO), ""));

    let plan = desk.run("plan -f .").exits(1);
    let expected = r#"default/sw1: DeviceConfig/c: to be applied
  + vlan.vlans[id=10]
  + vlan.vlans[id=10].name: "STAFF"
  ~ vlan.vlans[id=20].name: "OLD" -> "PHONES"

Plan for 1 device: 2 to add, 1 to change, 0 to delete.
"#;
    assert_eq!((plan.out.as_str(), plan.err.as_str()), (expected, ""));
    assert!(switch.stats().writes == 0 && !desk.path(".linecard").exists());

    desk.run("apply -f .").exits(0).says("2 added, 1 changed, 0 deleted");
    assert_eq!(vlan_names(&switch).into_iter().filter(|name| name == "STAFF" || name == "PHONES").count(), 2);
    let writes = switch.stats().writes;
    desk.run("plan -f .").exits(0).says("in sync");
    desk.run("apply -f .").exits(0).says("in sync");
    assert_eq!(switch.stats().writes, writes);

    for path in state(&desk).keys().chain([&desk.path(".linecard")]) {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn drift_is_told_from_new_intent_and_removal_restores() {
    let (desk, switch) = Desk::with_switch();
    set_vlan_by_hand(&switch, 20, "OLD");
    let before = switch.show();
    desk.write("c.yaml", config("c", "sw1", &vlans(TWO), "driftPolicy: report"));
    desk.run("apply -f .").exits(0);

    set_vlan_by_hand(&switch, 10, "BY_HAND");
    let ledgers = state(&desk);
    desk.run("plan -f .").exits(1).says(r#""BY_HAND" -> "STAFF"  (drift; reported only)"#);
    assert_eq!(state(&desk), ledgers);
    desk.run("apply -f .").exits(0).says("1 difference left unwritten");
    assert!(vlan_names(&switch).contains(&"BY_HAND".to_owned()));

    desk.write("c.yaml", config("c", "sw1", &vlans(TWO), ""));
    desk.run("apply -f .").exits(0).says(r#""BY_HAND" -> "STAFF"  (drift)"#);

    desk.write("c.yaml", config("c", "sw1", "{}", ""));
    desk.run("plan -f .")
        .exits(1)
        .says("- vlan.vlans[id=10]  (DELETE; DISRUPTIVE")
        .says(r#""PHONES" -> "OLD"  (no longer"#);
    desk.run("apply -f .").exits(0);
    assert_eq!(switch.show(), before);
}

#[test]
fn configs_that_are_left_out_keep_their_leaves_until_released() {
    let (desk, switch) = Desk::with_switch();
    desk.write("a.yaml", config("a", "sw1", &vlans("{id: 10, name: FIRST}"), ""));
    desk.write("b.yaml", config("b", "sw1", &vlans("{id: 20, name: B}"), ""));
    desk.run("apply -f .").exits(0);

    desk.write("b.yaml", config("b", "sw1", &vlans("{id: 10, name: SECOND}, {id: 20, name: B}"), ""));
    desk.run("apply -f sw1.yaml -f b.yaml").fails_once("b.yaml:8: DeviceConfig/b: ", "DeviceConfig/a is older");
    assert!(vlan_names(&switch).contains(&"FIRST".to_owned()));

    desk.run("apply -f sw1.yaml -f b.yaml --release-missing").exits(0);
    assert!(vlan_names(&switch).contains(&"SECOND".to_owned()));
}

#[test]
fn the_config_that_was_applied_first_wins_a_conflict_whatever_its_name() {
    let (desk, switch) = Desk::with_switch();
    desk.write("z.yaml", config("z", "sw1", &vlans("{id: 10, name: FIRST}"), ""));
    desk.run("apply -f .").exits(0);

    desk.write("a.yaml", config("a", "sw1", &vlans("{id: 10, name: SECOND}"), ""));
    for command in ["plan -f .", "apply -f .", "apply -f ."] {
        desk.run(command).fails_once("./a.yaml:8: DeviceConfig/a: ", "DeviceConfig/z is older");
    }
    assert!(vlan_names(&switch).contains(&"FIRST".to_owned()));
}

#[test]
fn a_layer_that_is_left_out_removes_nothing_but_one_that_is_edited_does() {
    let (desk, switch) = Desk::with_switch();
    let group = |entries: &str| {
        let head = "apiVersion: linecard.dev/v1alpha1\nkind: DeviceGroupConfig\nmetadata: {name: g}";
        desk.write("g.yaml", format!("{head}\nspec: {{selector: {{}}, source: {{inline: {}}}}}", vlans(entries)));
    };
    desk.write("c.yaml", config("c", "sw1", "{}", "managedFamilies: [vlan]"));
    group(TWO);
    desk.run("apply -f .").exits(0);
    group("{id: 10, name: STAFF}");
    desk.run("apply -f .").exits(0);
    assert!(!vlan_names(&switch).contains(&"PHONES".to_owned()));

    let ran = desk.run("apply -f sw1.yaml -f c.yaml").exits(0);
    assert!(ran.err.contains("DeviceGroupConfig/g is no longer in the input"), "{}", ran.err);
    assert_eq!(desk.run("apply -f sw1.yaml -f c.yaml").exits(0).err, "");
    assert!(vlan_names(&switch).contains(&"STAFF".to_owned()));
}

#[test]
fn a_dry_run_or_a_pause_writes_nothing() {
    let (desk, switch) = Desk::with_switch();
    desk.write("c.yaml", config("c", "sw1", &vlans(TWO), "dryRun: true"));
    desk.run("apply -f .").exits(0).says("dry run").says("0 added");
    assert_eq!(switch.stats().writes, 0);

    let logins = switch.stats().logins;
    desk.write("sw1.yaml", linecard_lab::manifest(&switch) + "  paused: true\n");
    desk.run("apply -f .").exits(0).says("paused");
    assert_eq!(switch.stats().logins, logins);
}

#[test]
fn a_wrong_password_is_tried_once_and_told_once() {
    let (desk, switch) = Desk::with_switch();
    desk.write(
        "sw1.yaml",
        linecard_lab::manifest(&switch).replace(&format!("{:?}\n---", switch.login().password), "not-this\n---"),
    );
    desk.write("c.yaml", config("a", "sw1", &vlans(TWO), "") + &config("b", "sw1", "{banner: {login: hello}}", ""));
    let ran = desk.run("apply -f .").fails_once("./sw1.yaml:", "Device/sw1: spec.credentialsRef: ");
    assert!(!ran.err.contains("not-this"));
    assert_eq!((switch.stats().failed_logins, switch.stats().writes), (1, 0));
}

#[test]
fn a_dead_device_is_told_once_and_holds_no_other_back() {
    let (desk, switch) = Desk::with_switch();
    let dead = desk.switch("dead", Options::default());
    dead.fault(Fault::PowerOff).unwrap();
    desk.write("c.yaml", config("a", "sw1", &vlans(TWO), "") + &config("b", "dead", &vlans(TWO), ""));
    for command in ["plan -f .", "apply -f ."] {
        desk.run(command).fails_once("./dead.yaml:", "Device/dead: spec.address: ");
    }
    assert!(vlan_names(&switch).contains(&"STAFF".to_owned()));
}

#[test]
fn of_two_devices_that_are_one_switch_only_one_is_written() {
    let desk = Desk::new();
    let switch = desk.switch("sw1", Options { twin: true, ..Options::default() });
    desk.write(
        "c.yaml",
        config("a", "sw1", &vlans(TWO), "") + &config("b", "sw1-twin", &vlans("{id: 30, name: TWIN}"), ""),
    );
    desk.run("apply -f .").fails_once("./sw1.yaml:", "Device/sw1-twin");
    assert!(vlan_names(&switch).contains(&"STAFF".to_owned()) && !vlan_names(&switch).contains(&"TWIN".to_owned()));
}

#[test]
fn a_refusal_is_told_once_and_other_families_go_on() {
    let (desk, switch) = Desk::with_switch();
    switch.fault(Fault::At(Rule::new(Step::Edit, Effect::Refuse).touching("banner"))).unwrap();
    desk.write("c.yaml", config("c", "sw1", "{banner: {login: hello}, vlan: {vlans: [{id: 10, name: STAFF}]}}", ""));
    desk.run("apply -f .").fails_once("./c.yaml:8: DeviceConfig/c: spec.source.inline.banner: ", "on default/sw1");
    assert!(vlan_names(&switch).contains(&"STAFF".to_owned()));
}

#[tokio::test]
async fn devices_run_side_by_side_and_a_second_apply_is_kept_out() {
    let (desk, second) = Desk::with_switch();
    let first = desk.switch("first", Options::default());
    first.fault(Fault::At(Rule::new(Step::Edit, Effect::Stall))).unwrap();
    desk.write("c.yaml", config("a", "first", &vlans(TWO), "") + &config("b", "sw1", &vlans(TWO), ""));

    let apply = Daemon::spawn(&mut desk.command("apply -f ."));
    let is_under_way = || first.stats().stalled == 1 && vlan_names(&second).contains(&"STAFF".to_owned());
    eventually("one device is written while the other stalls", async || {
        is_under_way().then_some(()).ok_or(apply.output())
    })
    .await;
    desk.run("apply -f .").fails_once("another linecard apply is using .linecard", "");

    drop(apply);
    first.fault(Fault::Clear).unwrap();
    desk.run("apply -f .").exits(0);
    assert!(vlan_names(&first).contains(&"STAFF".to_owned()));
}

#[test]
fn secrets_reach_the_device_and_nothing_else() {
    let (desk, switch) = Desk::with_switch();
    let secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata: {k: cGxhbnRlZC1vbmU=}\n";
    let intent = "{snmp_server: {snmp_communities: [{name: {$secretKeyRef: {name: s, key: k}}}, {name: planted-two}]}}";
    desk.write("c.yaml", config("c", "sw1", intent, "") + secret);
    for (command, status) in
        [("validate", 0), ("render", 0), ("render --blame", 0), ("plan", 1), ("apply", 0), ("plan", 0)]
    {
        let ran = Ran::of(desk.command(&format!("{command} -f .")).env("RUST_LOG", "linecard=trace")).exits(status);
        assert!(!format!("{ran:?}").contains("planted"), "{ran:?}");
    }
    assert!(switch.show().contains("planted-one") && switch.show().contains("planted-two"));
}

#[test]
fn a_closed_pipe_stops_nothing() {
    let (desk, switch) = Desk::with_switch();
    desk.write("c.yaml", config("c", "sw1", &vlans(TWO), ""));
    for command in ["render -f .", "apply -f ."] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Ran::of(desk.command(command).stdout(writer)).exits(0).err, "");
    }
    assert!(vlan_names(&switch).contains(&"STAFF".to_owned()));
}

#[test]
fn a_damaged_ledger_stops_the_device() {
    let (desk, switch) = Desk::with_switch();
    desk.write("c.yaml", config("c", "sw1", &vlans(TWO), ""));
    desk.write("state/default_sw1.ledger", "rubbish");
    desk.run("apply -f . --state state").fails_once("./sw1.yaml:", "ledger");
    assert_eq!(switch.stats().writes, 0);
}
