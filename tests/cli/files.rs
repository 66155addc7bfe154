use std::fs;

use linecard_intent::yaml;
use linecard_test_support::repo_root;
use serde_json::{Value, json};

use crate::desk::{Desk, Ran, config, vlans};

fn example(name: &str) -> String {
    fs::read_to_string(repo_root().join("examples").join(name)).unwrap()
}

fn manifests() -> String {
    format!("{}---\n{}", example("vlans/device.yaml"), example("vlans/vlans.yaml"))
}

fn rendered(desk: &Desk, arguments: &str) -> Vec<Value> {
    let ran = desk.run(&format!("render {arguments}")).exits(0);
    assert_eq!(ran.err, "");
    yaml::documents(&ran.out).unwrap()
}

#[test]
fn every_example_is_valid() {
    for entry in fs::read_dir(repo_root().join("examples")).unwrap() {
        let ran = Ran::of(Desk::new().command("validate -f").arg(entry.unwrap().path())).exits(0);
        assert_eq!(ran.err, "");
    }
}

#[test]
fn render_merges_the_layers_and_blame_names_them() {
    let desk = Desk::new();
    desk.write("devices.yaml", example("layers/devices.yaml"));
    desk.write("layers.yaml", example("layers/layers.yaml"));
    let [north, south] = rendered(&desk, "-f .").try_into().unwrap();
    assert_eq!(north["logging"], json!({"buffered_size": 131072}));
    assert_eq!(south["logging"], json!({"buffered_size": 32768, "facility": "local5"}));
    assert_eq!(south["system"], json!({"hostname": "south1", "enable_secret": "(secret)"}));

    let blame = desk.run("render -f devices.yaml layers.yaml --blame --device south1").exits(0).out;
    let line = |leaf: &str| blame.lines().find(|line| line.starts_with(leaf)).unwrap().split_once("# ").unwrap().1;
    assert_eq!(line("logging.facility"), "defaults: ConfigDefaults/baseline, layers.yaml:12");
    assert_eq!(line("system.hostname: \"south1\""), "template: ConfigTemplate/access-switch, layers.yaml:37");
    assert!(!blame.contains("north1"));
}

#[test]
fn manifests_are_read_as_people_save_them() {
    let desk = Desk::new();
    let text = manifests();
    let objects = yaml::documents(&text).unwrap();
    let mut dumped = objects.clone();
    for object in &mut dumped {
        let stored = json!({"uid": "1", "resourceVersion": "7", "generation": 2, "namespace": "default",
            "creationTimestamp": "2030-01-01T00:00:00Z", "managedFields": [{"fieldsV1": {"f:spec": {}}}], "annotations": null});
        object["metadata"].as_object_mut().unwrap().extend(stored.as_object().unwrap().clone());
    }
    dumped[2]["status"] = json!({"phase": "OfANewerVersion"});
    dumped[1]["data"] = json!({"username": "YQ==", "password": "Yg=="});
    dumped[1]["stringData"] = Value::Null;
    let unrelated = "---\napiVersion: other.example/v1\nkind: Device\nmetadata: {name: floor1}\n---\n";

    let forms: [Vec<u8>; 10] = [
        json!({"apiVersion": "v1", "kind": "list", "items": objects}).to_string().into(),
        text.replace("- id: 10", "- &staff\n            id: 10")
            .replace("- id: 20", "- <<: *staff\n            id: 20")
            .into(),
        json!({"apiVersion": "v1", "kind": "List", "items": dumped}).to_string().into(),
        serde_json::to_string_pretty(&objects).unwrap().replace("  ", "\t").into(),
        objects.iter().map(|object| format!("{object:#}\n")).collect::<String>().into(),
        objects.iter().map(Value::to_string).collect::<String>().into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{unrelated}{text}---\n# the end\n").into(),
        format!("{text}---\n{text}").into(),
    ];
    let expected = desk.pipe(&text, "render -f -").exits(0).says("PRINTERS").out;
    for form in forms {
        desk.write("all.json", form);
        assert_eq!(desk.run("render -f all.json").exits(0).out, expected);
        desk.run("validate -f all.json").exits(0);
    }
}

#[test]
fn a_fault_in_a_list_has_its_own_line() {
    let list = "apiVersion: v1\nkind: List\nitems:\n- apiVersion: linecard.dev/v1alpha1\n  kind: Device\n  metadata: {name: d}\n  spec:\n    prot: 1\n";
    Desk::new().pipe(list, "validate -f -").fails_once("(standard input):8: Device/d: spec.prot: ", "\"port\"?");
}

#[test]
fn a_folder_is_read_to_the_bottom_but_for_what_is_hidden_or_unrelated() {
    let desk = Desk::new();
    desk.write("a/b/device.YML", example("vlans/device.yaml"));
    desk.write("vlans.yaml", example("vlans/vlans.yaml"));
    desk.write(".git/junk.yaml", "{");
    desk.write("README.md", "{");
    desk.write("Chart.yaml", "apiVersion: v2\nname: chart\n");
    let ran = desk.run("validate -f . -f vlans.yaml").exits(0).says("1 config for 1 device");
    assert!(ran.err.starts_with("warning: ./Chart.yaml:1: skipped") && ran.err.lines().count() == 1, "{}", ran.err);
}

#[test]
fn secrets_can_be_left_out_on_request() {
    let desk = Desk::new();
    desk.write("device.yaml", example("vlans/device.yaml").split("---").next().unwrap());
    desk.write("c.yaml", config("c", "floor1", "{system: {enable_secret: {$secretKeyRef: {name: s, key: k}}}}", ""));
    desk.run("validate -f .").exits(2);
    desk.run("validate -f . --without-secrets").exits(0);
}

#[test]
fn a_compatible_kind_is_read_and_an_unused_layer_is_pointed_out() {
    let desk = Desk::new();
    let compatible = config("c", "floor1", &vlans("{id: 7}"), "").replace("DeviceConfig", "IOSXEConfig");
    let defaults = "---\napiVersion: linecard.dev/v1alpha1\nkind: IOSXEConfigDefaults\nmetadata: {name: d}\nspec: {source: {inline: {banner: {}}}}";
    desk.write("device.yaml", example("vlans/device.yaml"));
    desk.write("c.yaml", (compatible + defaults).replace("linecard.dev", "config.cisco.vk"));
    assert_eq!(rendered(&desk, "-f ."), [json!({"vlan": {"vlans": [{"id": 7}]}})]);
    assert!(desk.run("validate -f .").exits(0).err.contains("IOSXEConfigDefaults/d: spec: no config"));
}
