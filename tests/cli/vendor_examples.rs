//! The envelope, against the examples that the Network as Code project publishes.

use std::fs;
use std::path::{Path, PathBuf};

use linecard_intent::{Field, ObjectName, yaml};
use linecard_resolver::envelope::Envelope;
use linecard_resolver::{Spot, Workstation};
use linecard_test_support::shared;
use serde_json::{Value, json};

use crate::desk::{Desk, Ran};

struct Root(PathBuf);

impl Workstation for Root {
    fn file(&self, path: &str, _: &Spot) -> Result<String, String> {
        fs::read_to_string(self.0.join(path)).map_err(|error| error.to_string())
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }
}

fn files_below(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut files: Vec<_> = entries.flat_map(|entry| files_below(&entry.unwrap().path())).collect();
    files.sort();
    files
}

/// Network as Code keeps these names in its output. No family has a use for them.
fn drop_interface_groups(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_interface_groups),
        Value::Object(members) => {
            members.remove("interface_groups");
            members.values_mut().for_each(drop_interface_groups);
        }
        _ => {}
    }
}

#[test]
fn the_nxos_fabric_resolves_to_the_recorded_models() {
    let Some(shared) = shared() else { return };
    let root = Root(shared.join("vendors/nxos/model/examples/vxlan-fabric"));
    let read = |path: &PathBuf| yaml::document(&fs::read_to_string(path).unwrap()).unwrap();
    let documents: Vec<_> = files_below(&root.0.join("data")).iter().map(read).collect();
    let spot = Spot::new(ObjectName::new("File", "data"), Field::default());
    let envelope = Envelope::read("nxos", documents.iter().map(|document| (spot.clone(), document))).unwrap();

    for device in ["leaf01", "leaf03", "spine01"] {
        let mut expected = read(&root.0.join(format!("derived/{device}.resolved.json")));
        drop_interface_groups(&mut expected);
        // A family for each section, which takes whatever is in it.
        let open = |section| json!({"x-linecard-model": section, "additionalProperties": {"$ref": "#"}, "items": {"$ref": "#"}});
        let schemas: Vec<_> =
            expected.as_object().unwrap().keys().map(|section| (section.as_str(), open(section))).collect();
        let schemas = schemas.iter().map(|(family, schema)| (*family, schema)).collect();
        assert_eq!(json!(envelope.expand(device, &schemas, &root).unwrap().families()), expected, "{device}");
    }
}

#[test]
fn the_iosxe_lab_renders_as_it_is() {
    let Some(shared) = shared() else { return };
    let desk = Desk::new();
    let render = |tasks: &[&str]| {
        let file = |task| shared.join(format!("vendors/iosxe/model/examples/lab-task{task}.nac.yaml"));
        Ran::of(desk.command("render -f").args(tasks.iter().map(file)))
    };
    let ran = render(&["06-1", "06-2", "06-3", "06-4", "06-5", "07-1", "07-2"]).exits(0);
    assert_eq!(ran.err, "");
    let [access01, _, border, core] = yaml::documents(&ran.out).unwrap().try_into().unwrap();
    assert!(access01["banner"]["login"].as_str().unwrap().ends_with("Device: access01"));
    assert_eq!(access01["vlan"]["vlans"].as_array().unwrap().len(), 3);
    assert!(access01["access_list_standard"].to_string().contains("AccessLayerACL"));
    assert_eq!((&border["system"]["hostname"], &border["vlan"]), (&json!("border"), &Value::Null));
    assert!(core["interface_loopback"].to_string().contains("198.51.100.10"));

    assert!(render(&["06-3", "09-1", "09-2"]).exits(2).err.contains(r#"template "alias_logs": cli templates"#));
}
