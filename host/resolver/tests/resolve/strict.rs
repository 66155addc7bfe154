use serde_json::json;

use crate::world::{World, config};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const SOURCE: &str = "{inline: {chassis: {a: 1}, interfaces: {wires: [{id: 1, mtu: 9}]}}}";

/// A sound `modelSource`, but for one field.
fn world(field: &str, value: serde_json::Value, source: &str) -> World {
    let mut declared = json!({
        "format": "acme-model", "modelVersion": "1.0.0", "schemaDigest": "any label", "resolved": true,
        "exporter": format!("tool@{COMMIT}"), "sourceRevision": COMMIT,
    });
    declared[field] = value;
    World::of(&config(&format!("modelSource: {declared}, source: {source}")))
}

#[test]
fn a_flattened_model_is_split_into_families_and_marked_strict() {
    let claim = world("resolved", json!(true), SOURCE).claim();
    assert_eq!(claim.problems, []);
    assert_eq!(json!(claim.layers[0].families), json!({"box": {"a": 1}, "port": {"ports": [{"id": 1, "mtu": 9}]}}));
    assert!(claim.policy.strict && !World::of(&config(&format!("source: {SOURCE}"))).claim().policy.strict);
}

#[test]
fn each_term_of_the_contract_is_held_to() {
    let cases = [
        ("format", json!("other"), r#""other" is not supported; the provider takes "acme-model""#),
        ("modelVersion", json!("1.0.1"), r#"takes "1.0.0""#),
        ("schemaDigest", json!("ANY LABEL"), r#"takes "any label""#),
        ("resolved", json!(false), "must be true"),
        ("exporter", json!("tool"), "then @"),
        ("exporter", json!("@1.2.3"), "then @"),
        ("exporter", json!("tool@latest"), "then @"),
        ("exporter", json!("tool@v1"), "then @"),
        ("exporter", json!("tool@sha256:0123"), "then @"),
        ("sourceRevision", json!(""), "cannot move"),
        ("sourceRevision", json!("main"), "cannot move"),
        ("sourceRevision", json!("0123abc"), "cannot move"),
    ];
    for (field, value, expected) in cases {
        let problem = world(field, value, SOURCE).problem();
        assert!(problem.contains(&format!("spec.modelSource.{field}: ")) && problem.contains(expected), "{problem}");
    }
    for pin in ["1.2.3", "v1.2.3-rc.1+7", &format!("sha256:{}", "ab".repeat(32))] {
        assert_eq!(world("exporter", json!(format!("@scope/tool@{pin}")), SOURCE).claim().problems, []);
        assert_eq!(world("sourceRevision", json!(pin), SOURCE).claim().problems, []);
    }
}

#[test]
fn a_source_that_is_not_flat_is_refused() {
    let cases = [
        ("{inline: {acme: {global: {configuration: {chassis: {a: 1}}}}}}", "inline.acme: with modelSource"),
        ("{inline: {chassis: {a: 1}, variables: {v: 1}}}", "inline.variables: with modelSource"),
        ("{inline: {devices: []}}", "inline.devices: with modelSource"),
        ("{inline: {interfaces: {wires: [{id: 1, interface_groups: [g]}]}}}", "wires[0].interface_groups: no family"),
        ("{inline: {port: {ports: [{id: 1}]}}}", "inline.port: no family"),
        ("{templateRef: {name: t}}", "templateRef: with modelSource"),
    ];
    for (source, expected) in cases {
        let problem = world("resolved", json!(true), source).problem();
        assert!(problem.contains(expected), "{problem}");
    }
}
