use std::fs;

use linecard_intent::yaml;
use linecard_test_support::repo_root;
use serde_json::Value;

use crate::desk::{Desk, config, vlans};

#[test]
fn the_schema_takes_the_examples_and_refuses_slips() {
    let schema: Value = Desk::new().run("schema --platform iosxe").exits(0).out.parse().unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    for file in
        ["layers/devices.yaml", "layers/layers.yaml", "leaf/leaf.yaml", "review/access.yaml", "vlans/vlans.yaml"]
    {
        for manifest in yaml::documents(&fs::read_to_string(repo_root().join("examples").join(file)).unwrap()).unwrap()
        {
            assert_eq!(validator.validate(&manifest).map_err(|error| error.to_string()), Ok(()), "{file}");
        }
    }
    let takes = |intent: &str, more| validator.is_valid(&yaml::document(&config("c", "d", intent, more)).unwrap());
    assert!(takes(&vlans("{id: 10, $unset: true}, {id: 20, name: {$secretKeyRef: {name: s, key: k}}}"), ""));
    for (intent, more) in [
        (&*vlans("{id: 5000}"), ""),
        (&vlans("{id: 1, nmae: A}"), ""),
        ("{vlna: {}}", ""),
        ("{}", "driftPolcy: report"),
    ] {
        assert!(!takes(intent, more), "{intent} {more}");
    }
}
