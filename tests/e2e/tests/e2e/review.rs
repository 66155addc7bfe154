//! Reviewing a change before it is made: snapshots, groups, formats and saved plans.

use std::fs;

use linecard_e2e::{
    Arista, Cli, Cluster, Device, Fault, Nexus, Outcome, Sonic, Switch, assert_mentions, config, native, object,
    secret, until_eq, vlans, yaml,
};
use linecard_test_support::repo_root;
use serde_json::{Value, json};

/// XML and JSON each escape some of it.
const REFERRED: &str = "Referred&8\"key";
const HASH: &str = "$6$salt$made/up";
const INLINE: &str = "Inline-8-key";

fn plan(cli: &Cli, flags: &[&str]) -> Outcome {
    cli.run(&[&["plan", "-f", "manifests", "--state", "state"], flags].concat())
}

fn snapshot(cli: &Cli) {
    cli.run(&["snapshot", "-f", "manifests", "--state", "state"]).succeeds(&["Saved"]);
}

fn configs(outcome: Outcome) -> Vec<Value> {
    let plan: Value = outcome.stdout.parse().unwrap_or_else(|_| panic!("{outcome:?}"));
    outcome.finds_changes(&[]);
    plan["devices"].as_array().unwrap().iter().map(|device| device["configs"].clone()).collect()
}

/// Secrets as values and as keys, by reference and inline, read back as they are and hashed.
fn declare(cli: &Cli, vlans: &str) {
    let referred = "{$secretKeyRef: {name: keys, key: one}}";
    let account = "user: {local_users: [{name: noc, sha512_password: {$secretKeyRef: {name: keys, key: hash}}}]}";
    let ios = format!(
        "system: {{enable_secret: {referred}}}\nsnmp_server: {{snmp_communities: [{{name: {referred}}}, {{name: {INLINE}}}]}}"
    );
    let nx = format!("aaa: {{users: {{accounts: [{{username: noc, password: {referred}}}]}}}}");
    let eos =
        format!("snmp_server: {{communities: [{{name: {referred}, access: ro}}], contact: {referred}}}\n{account}");
    let sonic =
        format!("snmp: {{communities: [{{name: {referred}, type: RO}}]}}\naaa: {{tacplus: {{passkey: {INLINE}}}}}");
    for (device, secrets) in [("ios", ios), ("nx", nx), ("eos", eos), ("sonic", sonic)] {
        cli.put(config(device, device, &format!("vlan: {{vlans: {vlans}}}\n{secrets}")));
    }
}

#[test]
fn on_every_platform_a_plan_from_snapshots_is_the_plan_from_the_device_and_holds_no_secret() {
    let (ios, nx, eos, sonic) = (Switch::start("ios"), Nexus::start("nx"), Arista::start("eos"), Sonic::start("sonic"));
    let (cli, devices): (_, [&dyn Device; 4]) = (Cli::default(), [&*ios, &*nx, &*eos, &*sonic]);
    let manifests = [ios.manifests(), nx.manifests(), eos.manifests(), sonic.manifests()].concat();
    for manifest in &manifests {
        cli.put(manifest.clone());
    }
    declare(cli.put(secret("keys", &[("one", REFERRED), ("hash", HASH)])), "[{id: 10}, {id: 30}]");
    let native =
        plan(&cli, &["--native"]).finds_changes(&["<vlan-list", "POST /api/mo/sys.json", "\"vlan 30\"", "Vlan30"]);
    assert!(devices.iter().all(|device| device.stats().writes == 0));
    cli.apply().succeeds(&[]);
    snapshot(&cli);
    declare(&cli, "[{id: 10}, {id: 20}]");
    let live = configs(plan(&cli, &["-o", "json"]));

    // A pull request's checkout has no Secret and no state.
    let checkout = Cli::default();
    for device in manifests.into_iter().filter(|it| it.kind() == "Device") {
        checkout.put(device);
    }
    declare(&checkout, "[{id: 10}, {id: 20}]");
    let (folder, saved) = (cli.folder().join("snapshots"), cli.folder().join("plan.json"));
    let offline = |flags: &[&str]| plan(&checkout, &[&["--snapshots", folder.to_str().unwrap()], flags].concat());
    let logins = devices.map(|device| device.stats().logins);
    assert_eq!(configs(offline(&["-o", "json"])), live);
    offline(&["--native", "--out", saved.to_str().unwrap()]).finds_changes(&[
        "4 to add, 0 to change, 4 to delete",
        "minute",
        "<vlan-list",
    ]);
    assert_eq!(devices.map(|device| device.stats().logins), logins);

    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).chain([saved]);
    let written = files.map(|file| fs::read_to_string(file).unwrap()).collect::<String>() + &native;
    for secret in
        devices.map(|device| device.login().password).iter().map(String::as_str).chain(["Referred", "$6$salt", INLINE])
    {
        assert!(!written.contains(secret), "{secret} was written out");
    }
    cli.apply_with(&["--plan", "plan.json"]).succeeds(&["4 added, 0 changed, 4 deleted"]);
}

#[test]
fn snapshots_of_devices_that_the_input_lacks_do_not_pass_for_an_empty_plan() {
    let (cli, _switches) = example_edited();
    snapshot(&cli);
    cli.remove("Device", "floor3");
    plan(&cli, &["--snapshots", "snapshots"]).finds_changes(&["skipped 1 snapshot", "default_floor3.snapshot"]);
    ["floor1", "floor2"].into_iter().for_each(|name| _ = cli.remove("Device", name));
    plan(&cli, &["--snapshots", "snapshots"]).fails(&["the input holds no Device"]);
}

#[test]
fn text_that_quotes_a_secret_stays_out_of_plans_and_snapshots_and_is_no_false_change() {
    let switch = Switch::start("sw1");
    let (cli, password) = (Cli::with(&switch), switch.login().password);
    // The community is managed by nobody, and is part of two names, one of which is managed.
    let community = r#"<community-config xmlns=":snmp"><name>acme-corp</name></community-config>"#;
    switch.by_hand(&native(&format!("<snmp-server>{community}</snmp-server>")));
    switch.name_vlan(99, "acme-corp-old");
    cli.put(config("net", "sw1", &vlans(&["10 acme-corp-staff"]))).converges();
    switch.set_motd(&format!("log in with {password}"));
    snapshot(&cli);
    plan(&cli, &["--snapshots", "snapshots"]).succeeds(&["in sync"]);

    cli.put(config("motd", "sw1", "banner: {motd: Staff only}"));
    let mut shown = plan(&cli, &[]).finds_changes(&["banner.motd: (secret"]);
    shown += &plan(&cli, &["--snapshots", "snapshots", "--out", "plan.json"]).finds_changes(&["banner.motd: (secret"]);
    let read = |file| fs::read_to_string(cli.folder().join(file)).unwrap();
    shown += &(read("plan.json") + &read("snapshots/default_sw1.snapshot"));
    assert!(!shown.contains(&password) && !shown.contains("acme-corp-old"), "{shown}");

    let said = cli.apply_with(&["--plan", "plan.json"]).succeeds(&["1 changed"]);
    snapshot(&cli);
    assert!(!(said + &read("snapshots/default_sw1.snapshot")).contains(&password));
}

/// Three switches that hold `examples/review`, whose bundle has since been edited.
fn example_edited() -> (Cli, [Switch; 3]) {
    let (cli, switches) = (Cli::default(), ["floor1", "floor2", "floor3"].map(Switch::start));
    for mut manifest in switches.iter().flat_map(Switch::manifests) {
        manifest.0["metadata"]["labels"]["role"] = "access".into();
        cli.put(manifest);
    }
    let bundle = fs::read_to_string(repo_root().join("examples/review/access.yaml")).unwrap();
    cli.write("access.yaml", &bundle).apply().succeeds(&[]);
    cli.write("access.yaml", &bundle.replace("id: 30, name: PRINTERS", "id: 20, name: PHONES"));
    (cli, switches)
}

#[test]
fn like_diffs_are_grouped_and_deletions_flagged_in_every_format() {
    let (cli, switches) = example_edited();
    switches[2].name_vlan(10, "```");
    snapshot(&cli);
    switches.iter().for_each(|switch| switch.inject(Fault::Unplug));
    let offline = |flags: &[&str]| plan(&cli, &[&["--snapshots", "snapshots"], flags].concat());

    let text =
        offline(&[]).finds_changes(&["2 devices like this, 1 differs: default/floor1, default/floor2", "(drift)"]);
    assert_eq!(text.matches("- vlan.vlans[id=30]  (DELETE; DISRUPTIVE").count(), 2, "{text}");
    assert!(!text.contains('\u{1b}'));
    offline(&["--color", "always"]).finds_changes(&["\u{1b}[31m  - vlan.vlans[id=30]"]);
    offline(&["-o", "markdown"]).finds_changes(&[
        "[!WARNING]",
        "#### 2 devices like this",
        "\n- vlan.vlans[id=30]",
        "````diff",
    ]);
    let json: Value = offline(&["-o", "json"]).stdout.parse().unwrap();
    assert_eq!(json["groups"], json!([["default/floor1", "default/floor2"], ["default/floor3"]]));

    fs::remove_file(cli.folder().join("snapshots/default_floor2.snapshot")).unwrap();
    offline(&[]).fails(&["Device/floor2", "take it with linecard snapshot"]);
    offline(&["-d", "floor1"]).finds_changes(&["Plan for 1 device"]);
}

#[test]
fn a_saved_plan_stops_at_a_device_that_has_moved_and_at_intent_that_has() {
    let (cli, [still, moved, edited]) = example_edited();
    plan(&cli, &["--out", "plan.json"]).finds_changes(&["3 devices like this"]);
    moved.name_vlan(99, "BY_HAND");
    cli.put(config("late", "floor3", &vlans(&["40 LATE"])));
    let writes = (moved.writes(), edited.writes());

    let said = cli.run(&["apply", "--plan", "plan.json", "--state", "state"]).fails(&["2 errors"]);
    let error = |device| said.lines().find(|line| line.starts_with("error") && line.contains(device)).unwrap();
    assert_mentions(error("Device/floor2"), &["has moved since"]);
    assert_mentions(error("Device/floor3"), &["+ vlan.vlans[id=40], which is not in the plan"]);
    assert_eq!(still.vlans(), ["10 STAFF", "20 PHONES"]);
    assert_eq!((moved.writes(), edited.writes()), writes);
}

#[test]
fn against_a_cluster_files_are_laid_over_what_is_there() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    cluster.apply(secret("keys", &[("one", REFERRED)]));
    let access = |entries: &[&str]| {
        let secret = "system: {enable_secret: {$secretKeyRef: {name: keys, key: one}}}";
        config("access", "sw1", &format!("{}{secret}", vlans(entries))).with("driftPolicy: report")
    };
    cluster.apply(access(&["10 DATA", "30 OLD"])).reaches("InSync");
    // Someone else's mistake stops nobody.
    cluster.apply(object("ConfigTemplate", "broken", "template: '{% if %}'"));
    cluster.linecard(&["plan"]).succeeds(&["DeviceConfig/access: in sync"]);

    let cli = Cli::default();
    let path = |name: &str| cli.folder().join(name).to_str().unwrap().to_owned();
    let over = |words: &[&str]| cluster.linecard(&[words, &["--cluster", "-f", &path("manifests")]].concat());
    cluster.linecard(&["snapshot", "--out", &path("snapshots")]).succeeds(&["Saved 1 snapshot"]);
    cli.put(access(&["10 DATA", "20 NEW"]));
    let live = configs(over(&["plan", "-o", "json", "--out", &path("plan.json")]));
    assert_eq!(live[0][0]["changes"].as_array().unwrap().len(), 4, "{live:?}");

    let checkout = Cli::default();
    checkout.put(switch.manifests().remove(1)).put(access(&["10 DATA", "20 NEW"]));
    assert_eq!(
        configs(plan(&checkout, &["-o", "json", "-n", cluster.namespace(), "--snapshots", &path("snapshots")])),
        live
    );

    cli.run(&["apply", "--plan", "plan.json"]).fails(&["made against a cluster"]);
    switch.name_vlan(99, "BY_HAND");
    over(&["apply", "--plan", &path("plan.json")]).fails(&["has moved since", "nothing was applied"]);
    assert_eq!(cluster.object("DeviceConfig", "access").get()["metadata"]["generation"], 1);
    over(&["plan", "--out", &path("plan.json")]).finds_changes(&["2 to add, 0 to change, 2 to delete"]);
    over(&["apply", "--plan", &path("plan.json")]).succeeds(&["DeviceConfig/access configured"]);
    until_eq(|| switch.vlans(), ["10 DATA", "20 NEW", "99 BY_HAND"]);
}

#[test]
fn a_saved_plan_changes_no_namespace_that_it_did_not_show() {
    let cluster = Cluster::alone();
    let neighbour = cluster.neighbour();
    let switches = [&cluster, &neighbour].map(|namespace| {
        let switch = namespace.switch("sw1");
        namespace.apply(config("own", "sw1", &vlans(&["20 OWN"]))).reaches("InSync");
        switch
    });
    let cli = Cli::default();
    cli.put(object("ConfigDefaults", "all", &format!("source: {{inline: {}}}", yaml(&vlans(&["10 ALL"])))));
    let [manifests, saved] = ["manifests", "plan.json"].map(|name| cli.folder().join(name).display().to_string());
    let over = |words: &[&str]| cluster.linecard(&[words, &["--cluster", "-f", &manifests]].concat());

    over(&["plan", "--out", &saved]).finds_changes(&["Plan for 1 device", "reaches every namespace"]);
    over(&["apply", "--plan", &saved]).fails(&["nothing was applied", "-A"]);
    over(&["apply", "--plan", &saved, "-A"]).fails(&[&format!("{}/sw1: it would be changed", neighbour.namespace())]);
    switches.iter().for_each(|switch| switch.is_left_alone());

    over(&["plan", "--out", &saved, "-A"]).finds_changes(&["2 devices like this"]);
    over(&["apply", "--plan", &saved, "-A"]).succeeds(&["ConfigDefaults/all created"]);
    switches.iter().for_each(|switch| until_eq(|| switch.vlans(), ["10 ALL", "20 OWN"]));
    assert!(!over(&["plan"]).succeeds(&[]).contains("every namespace"));
}

#[test]
fn what_validate_takes_the_cluster_reads_alike_and_what_it_refuses_the_cluster_reads_otherwise() {
    let cluster = Cluster::shared();
    let cli = Cli::default();
    for (value, is_clear) in [
        ("[true, 10, -3, 0x1F, 0o17, 1.5, '010', \"on\", !!str no, 1/0/1, 0011.2233.4455, 10:30, 2030-01-31]", true),
        ("{a: &a {k: 1, j: 1}, b: {<<: *a, k: 2}}", true),
        ("yes", false),
        ("{on: 1}", false),
        ("010", false),
        ("1_000", false),
        ("9223372036854775808", false),
        ("!env HOME", false),
        ("{0x10: a}", false),
        ("{True: a}", false),
        ("[2001:db8::]", false),
        ("'a\u{2028}  b'", false),
        ("{<<: {k: 1}, <<: {k: 2}}", false),
        ("{a: &a {k: 1}, b: {k: 2, <<: *a}}", false),
    ] {
        let text = format!(
            "apiVersion: linecard.dev/v1alpha1\nkind: ConfigTemplate\nmetadata: {{name: t}}\nspec:\n  template: '{{}}'\n  parameters:\n    v: {value}\n"
        );
        cli.write("t.yaml", &text)
            .validate()
            .exits(if is_clear { 0 } else { 2 }, if is_clear { &[] } else { &["t.yaml:7", "kubectl"] });
        cluster.kubectl_apply(&text).succeeds(&[]);
        let ours = linecard_intent::yaml::document(&text).unwrap();
        assert_eq!(cluster.object("ConfigTemplate", "t").get()["spec"] == ours["spec"], is_clear, "{value}");
    }
}
