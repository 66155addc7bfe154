//! What Linecard writes, against what the Network as Code module and its Terraform provider write.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use linecard_e2e::{Cli, Cluster, Device, Nexus};
use linecard_test_support::shared;
use serde_json::Value;

use super::{PORT, strict};

const FABRIC: [&str; 6] = ["leaf01", "leaf02", "leaf03", "leaf04", "spine01", "spine02"];

/// Each POST of a recorded run, as its DN and body.
fn operations(file: &Path) -> Vec<(String, Value)> {
    let mut recorded: Value = serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    let operations = recorded["operations"].as_array_mut().unwrap().iter_mut();
    operations.map(|it| (it["path"].as_str().unwrap().to_owned(), it["body"].take())).collect()
}

/// Each attribute, behind the classes and names of the objects that lead to it.
fn add_facts(ancestry: &str, body: &Value, facts: &mut BTreeSet<String>) {
    let (class, content) = body.as_object().unwrap().iter().next().unwrap();
    let naming = match class.as_str() {
        "fsetFeatureSet" => "name",
        "l2BD" => "fabEncap",
        _ => "id",
    };
    let here = format!("{ancestry}/{class}[{}]", content["attributes"][naming].as_str().unwrap_or_default());
    facts.insert(here.clone());
    let attributes = content["attributes"].as_object().into_iter().flatten();
    facts.extend(attributes.map(|(name, value)| format!("{here}.{name} = {value}")));
    content["children"].as_array().into_iter().flatten().for_each(|child| add_facts(&here, child, facts));
}

fn facts(bodies: impl IntoIterator<Item = Value>) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    for body in bodies {
        add_facts(if body.get("topSystem").is_some() { "" } else { "/topSystem[]" }, &body, &mut facts);
    }
    facts
}

/// Each object, and what each property reads as that either switch has set. Linecard does not send a default.
fn settings(switch: &Nexus, other: &Nexus) -> BTreeSet<String> {
    let (own, mut lines) = (switch.objects(), BTreeSet::new());
    for (dn, (_, set)) in own.iter().chain(&other.objects()).filter(|(dn, _)| own.contains_key(*dn)) {
        // Each switch has a password of its own.
        let names = set.keys().filter(|name| *name != "pwd");
        let value = |name: &String| own[dn].1.get(name).cloned().or_else(|| switch.effective(dn, name));
        lines.extend(names.map(|name| format!("{dn} {name}={}", value(name).unwrap_or_default())));
        lines.insert(dn.clone());
    }
    lines
}

/// The expected bodies drop `redirects: false`, and clear the flags of the whole protocol, which no key asks for.
fn is_about_redirects(line: &str) -> bool {
    line.starts_with("sys/icmpv") && line.contains(" ctrl=")
}

#[track_caller]
fn assert_same(what: &str, ours: &BTreeSet<String>, theirs: &BTreeSet<String>) {
    let (extra, missing): (Vec<_>, Vec<_>) = (ours.difference(theirs).collect(), theirs.difference(ours).collect());
    assert!(ours == theirs, "{what}: only ours: {extra:#?}\nonly theirs: {missing:#?}");
}

#[test]
fn the_reference_pages_config_applies_unchanged() {
    let Some(shared) = shared() else { return };
    let page = fs::read_to_string(shared.join("reference/network-as-code.txt")).unwrap();
    let manifest = page.split("\n\n").find(|block| block.contains("\nkind: NXOSConfig\n")).unwrap();
    let turn = Cluster::alone();
    let cluster = turn.default_namespace();
    let switch = cluster.add(Nexus::start("nexus9300v-01"));
    switch.set("sys", "topSystem", "name: switch");

    cluster.kubectl_apply(manifest).succeeds(&["nxosconfig.config.cisco.vk/nexus9300v-system created"]);
    let config = cluster.object("NXOSConfig", "nexus9300v-system");
    config.reaches("InSync");
    cluster.kubectl(&["get", "nxosconfig"]).succeeds(&["DEVICE", "PHASE", "DRIFT", "nexus9300v-01", "InSync"]);
    assert_eq!(switch.value("sys", "name").unwrap(), "nexus9300v-01");
    assert_eq!(["mtu", "adminSt", "descr"].map(|it| switch.value(PORT, it).unwrap()), ["9216", "up", "CVK uplink"]);

    let writes = switch.writes();
    switch.set(PORT, "l1PhysIf", "descr: by hand");
    config.sync().reaches("Drifted");
    assert_eq!(switch.writes(), writes, "its driftPolicy is report");
    config.delete().goes();
}

#[test]
fn the_golden_intent_gives_the_golden_bodies() {
    let Some(shared) = shared() else { return };
    let golden = shared.join("vendors/nxos/samples/golden");
    let switch = Nexus::start("nx1");
    // A value that the switch already has is not sent.
    switch.set("sys/ethpm/inst", "ethpmInst", "systemJumboMtu: '9000'");
    switch.set("sys/fset-mpls", "fsetFeatureSet", "adminSt: enabled");
    switch.set(PORT, "l1PhysIf", "adminSt: up");

    Cli::with(&switch).put(strict(&fs::read_to_string(golden.join("canonical.yaml")).unwrap())).converges();
    let ours = facts(switch.payloads().iter().map(|body| serde_json::from_str(body).unwrap()));
    let theirs = facts(operations(&golden.join("provider-dme.json")).into_iter().map(|(_, body)| body));
    assert_same("golden", &ours, &theirs);
}

#[test]
fn the_public_fabric_converges_to_the_expected_objects() {
    let Some(shared) = shared() else { return };
    let example = shared.join("vendors/nxos/model/examples/vxlan-fabric");
    let (cli, switches) = (Cli::default(), FABRIC.map(Nexus::start));
    switches.iter().for_each(|switch| cli.add(switch));
    switches.iter().for_each(enable_ports);
    // The Devices among the manifests stand in for the example's own URLs, which are never dialled.
    let data = example.join("data");
    let run = |command| cli.run(&[command, "-f", "manifests", "-f", data.to_str().unwrap(), "--state", "state"]);
    let said = run("apply").succeeds(&["On 6 devices"]);
    let warnings: Vec<_> = said.lines().filter(|line| line.contains("warning")).collect();
    assert!(matches!(warnings[..], [only] if only.contains(r#""spine-features" is not in templates"#)), "{warnings:?}");
    run("plan").succeeds(&["0 to add, 0 to change, 0 to delete"]);

    for switch in switches.iter().filter(|it| ["leaf01", "leaf03", "spine01"].contains(&it.name())) {
        let reference = Nexus::start(switch.name());
        enable_ports(&reference);
        for (dn, body) in operations(&example.join(format!("derived/{}.dme.json", switch.name()))) {
            reference.post(&dn, &body.to_string()).unwrap();
        }
        let [mut ours, mut theirs] = [settings(switch, &reference), settings(&reference, switch)];
        [&mut ours, &mut theirs].into_iter().for_each(|lines| lines.retain(|line| !is_about_redirects(line)));
        assert_same(switch.name(), &ours, &theirs);
    }
    assert_eq!(switches[2].value("sys/icmpv4/inst/dom-VRF_DVS1/if-[vlan30]", "ctrl").unwrap(), "port-unreachable");
}

/// The example leaves `shutdown` out, and without `modelSource` a port then stays as it is.
fn enable_ports(switch: &Nexus) {
    (1..=48).for_each(|port| switch.set(&format!("sys/intf/phys-[eth1/{port}]"), "l1PhysIf", "adminSt: up"));
}
