use linecard_lab::Device;

use crate::desk::{Desk, config, vlans};

const HEAD: &str = "---\napiVersion: linecard.dev/v1alpha1\n";

/// Beside a good config, each bad one gives its one message, and the switch is never contacted.
fn assert_refused(cases: &[(String, &str, &str)]) {
    let (desk, switch) = Desk::with_switch();
    desk.write("good.yaml", config("good", "sw1", "{logging: {facility: local1}}", ""));
    for (text, place, cause) in cases {
        desk.write("bad.yaml", text);
        for command in ["validate", "apply"] {
            let ran = desk.run(&format!("{command} -f sw1.yaml -f good.yaml -f bad.yaml"));
            let ran = ran.fails_once(&format!("bad.yaml:{place}: "), cause);
            assert!(!ran.err.contains("hunter2"), "{}", ran.err);
        }
    }
    assert_eq!(switch.stats().logins, 0);
    assert!(!desk.path(".linecard").exists());
}

#[test]
fn faults_in_intent() {
    let with = |intent: &str| config("c", "sw1", intent, "");
    let block = with("\n      vlan:\n        vlans:\n          - id: 1\n          - name: A\n            id: 5000");
    assert_refused(&[
        (block, "13: DeviceConfig/c: spec.source.inline.vlan.vlans[1].id", "4094"),
        (with(&vlans("{id: 10, nmae: A}")), "8: DeviceConfig/c: spec.source.inline.vlan.vlans[0].nmae", "\"name\"?"),
        (with(&vlans("{id: 10, id: 20}")), "8: DeviceConfig/c: spec.source.inline.vlan.vlans[0].id", "duplicate key"),
        (with(&vlans("{id: 10}, {id: 10}")), "8: DeviceConfig/c: spec.source.inline.vlan.vlans[1]", ""),
        (with(&vlans("{id: 10, shutdown: yes}")), "8: DeviceConfig/c: spec.source.inline.vlan.vlans[0].shutdown", ""),
        (with("{vlna: {}}"), "8: DeviceConfig/c: spec.source.inline.vlna", "\"vlan\"?"),
        (
            config("c", "sw1", "{vlna: {}}", "managedFamilies: [vlna]"),
            "9: DeviceConfig/c: spec.managedFamilies[0]",
            "\"vlan\"?",
        ),
        (
            config("c", "sw1", "{vlan: {}}", "managedFamilies: [vlna]"),
            "9: DeviceConfig/c: spec.managedFamilies[0]",
            "\"vlan\"?",
        ),
        (
            config("c", "sw1", "{vlan: {}}", "managedFamilies: [banner]"),
            "8: DeviceConfig/c: spec.source.inline.vlan",
            "managed",
        ),
        (
            with("{system: {enable_secret: {$secretKeyRef: {name: gone, key: k}}}}"),
            "8: DeviceConfig/c: spec.source.inline.system.enable_secret",
            "Secret \"gone\" is not in the input",
        ),
        (
            with("{system: {enable_secret: \"hunter2\\nand more\"}}"),
            "8: DeviceConfig/c: spec.source.inline.system.enable_secret",
            "",
        ),
    ]);
}

#[test]
fn faults_in_manifests() {
    let with = |more: &str| config("c", "sw1", "{}", more);
    let device =
        |spec: &str| format!("{HEAD}kind: Device\nmetadata: {{name: d}}\nspec: {{address: 192.0.2.1, {spec}}}\n");
    let secret = |body: &str| format!("---\napiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\n{body}\n");
    let logs_in = device("platform: iosxe, credentialsRef: {name: s}");
    assert_refused(&[
        (
            with("driftPolcy: report"),
            "9: DeviceConfig/c: spec.driftPolcy",
            "unknown field; did you mean \"driftPolicy\"?",
        ),
        (with("driftPolicy: Report"), "9: DeviceConfig/c: spec.driftPolicy", "revert, report, pause"),
        (with("dryRun: yes"), "9: DeviceConfig/c: spec.dryRun", "true or false"),
        (config("c", "sw1", "'password: hunter2'", ""), "8: DeviceConfig/c: spec.source.inline", "expected a map"),
        (with("").replace("name: c", "name: c, lables: {}"), "4: DeviceConfig/c: metadata.lables", "\"labels\"?"),
        (with("").replace("DeviceConfig", "DeviceConfg"), "3: DeviceConfg/c: kind", "\"DeviceConfig\"?"),
        (with("").replace("v1alpha1", "v1"), "2: DeviceConfig/c: apiVersion", "linecard.dev/v1alpha1"),
        (with("").replace("kind: DeviceConfig", ""), "2: kind", "missing"),
        (config("c", "sw2", "{}", ""), "6: DeviceConfig/c: spec.deviceRef.name", "\"sw1\"?"),
        (config("c", "sw1, namespace: x", "{}", ""), "6: DeviceConfig/c: spec.deviceRef.namespace", "cannot leave"),
        (config("good", "sw1", "{}", ""), "4: DeviceConfig/good: metadata.name", "good.yaml:2"),
        (device("platform: iosx, credentialsRef: {name: s}"), "5: Device/d: spec.platform", "no provider"),
        (logs_in.clone(), "5: Device/d: spec.credentialsRef.name", "Secret \"s\" is not in the input"),
        (
            logs_in + &secret("data: {password: hunter2}"),
            "5: Device/d: spec.credentialsRef.name",
            "bad.yaml:10: Secret/s: data.password",
        ),
        (secret("stringData: {password: *hunter2}"), "5: Secret/s", "quote"),
        ("just: data\n".to_owned(), "1", "neither a manifest"),
    ]);
}

#[test]
fn faults_in_layers_point_at_the_layer() {
    let object = |kind: &str, spec: &str| format!("{HEAD}kind: {kind}\nmetadata: {{name: x}}\nspec:\n  {spec}\n");
    let using = |reference: &str| config("c", "sw1", &format!("{{}}\n    {reference}"), "");
    let map = |text: &str| {
        format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: x}}\ndata:\n  k: |\n    vlan:\n{text}\n")
    };
    let (from_map, from_template) = (using("configMapRef: {name: x, key: k}"), using("templateRef: {name: x}"));
    let bundle = format!("selector: {{}}\n  template:\n    spec:\n      source: {{inline: {}}}", vlans("{id: 0}"));
    assert_refused(&[
        (
            object("ConfigDefaults", "source: {inline: {logging: {bufered: 1}}}"),
            "6: ConfigDefaults/x: spec.source.inline.logging.bufered",
            "",
        ),
        (
            object("ConfigDefaults", "source: {inline: {loging: {}}}"),
            "6: ConfigDefaults/x: spec.source.inline.loging",
            "unknown family",
        ),
        (object("ConfigBundle", &bundle), "9: ConfigBundle/x: spec.template.spec.source.inline.vlan.vlans[0].id", ""),
        (map("      vlans:\n        - id: 5000") + &from_map, "9: ConfigMap/x: data.k.vlan.vlans[0].id", "4094"),
        (map("    vlan:") + &from_map, "8: ConfigMap/x: data.k", "duplicate key"),
        (
            object("ConfigTemplate", "template: |\n    banner:\n      login: {{ nope }}") + &from_template,
            "8: ConfigTemplate/x: spec.template",
            "nope",
        ),
        (
            object("ConfigTemplate", "template: |\n    banner:\n    {% if %}") + &from_template,
            "8: ConfigTemplate/x: spec.template",
            "syntax",
        ),
    ]);
}

#[test]
fn a_missing_file_or_an_empty_input_is_an_error() {
    let desk = Desk::new();
    desk.run("plan -f nope.yaml").fails_once("nope.yaml: ", "No such file");
    desk.run("validate -f .").fails_once("the input holds none", "");
    desk.run("plan").fails_once("cannot find a cluster", "no-kubeconfig");
    desk.run("apply").fails_once("name the manifests", "-f");
}

#[test]
fn every_fault_of_every_kind_is_told_in_one_pass() {
    let (desk, _switch) = Desk::with_switch();
    let broken = config("a", "sw1", "{vlan: {}, vlan: {}}", "");
    let slips = config("b", "sw1", &vlans("{id: 010}, {id: 5000}"), "driftPolcy: report\n  dryRnu: true");
    let follower = config("c", "in-the-broken-file", "{}", "");
    desk.write("one.yaml", format!("{broken}{slips}{broken}{follower}"));
    desk.write("two.yaml", config("Upper", "sw1", "{vlna: {}}", "managedFamilies: [1, vlan, 2]"));
    let ran = desk.run("validate -f .").exits(2);
    let expected = [
        "one.yaml:8: DeviceConfig/a: spec.source.inline.vlan: duplicate key",
        "one.yaml:17: DeviceConfig/b: spec.source.inline.vlan.vlans[0].id: with a leading zero",
        "one.yaml:17: DeviceConfig/b: spec.source.inline.vlan.vlans[1].id: 5000",
        "one.yaml:18: DeviceConfig/b: spec.driftPolcy: unknown field; did you mean \"driftPolicy\"?",
        "one.yaml:19: DeviceConfig/b: spec.dryRnu: unknown field; did you mean \"dryRun\"?",
        "one.yaml:27: DeviceConfig/a: spec.source.inline.vlan: duplicate key",
        "two.yaml:4: DeviceConfig/Upper: metadata.name: expected lower-case",
        "two.yaml:8: DeviceConfig/Upper: spec.source.inline.vlna: ",
        "two.yaml:9: DeviceConfig/Upper: spec.managedFamilies[0]: expected text",
        "two.yaml:9: DeviceConfig/Upper: spec.managedFamilies[2]: expected text",
    ];
    assert_eq!(ran.err.lines().count(), expected.len(), "{}", ran.err);
    for (line, expected) in ran.err.lines().zip(expected) {
        assert!(line.starts_with(&format!("error: ./{expected}")), "no {expected:?} in\n{}", ran.err);
    }
}

#[test]
fn each_limit_is_stated_when_it_is_passed() {
    let desk = Desk::new();
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10));
    let bomb = format!("---\na0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    for (text, cause) in
        [(" ".repeat((64 << 20) + 1), "64 MiB"), ("[".repeat(100_000), "64 levels"), (bomb.repeat(1000), "1000000")]
    {
        desk.write("big.yaml", text);
        desk.run("validate -f big.yaml").fails_once("big.yaml", cause);
    }
}
