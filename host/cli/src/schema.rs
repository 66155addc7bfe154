//! One JSON Schema for every kind of manifest, with the providers' families inside. Other kinds pass unchecked.

use linecard_api::{Kind, Role};
use linecard_engine::Lineup;
use serde_json::{Map, Value, json};

const INTENT: &str = "#/definitions/intent";
const MARKER: &str = "#/definitions/marker";

pub(crate) fn of_manifests(lineups: &[(String, Lineup)]) -> Value {
    let mut definitions = families(lineups);
    let text = json!({"type": "string"});
    let reference = json!({"type": "object", "required": ["name", "key"], "additionalProperties": false,
        "properties": {"name": text, "key": text, "namespace": text}});
    let marker = json!({"type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": false,
        "properties": {"$secretKeyRef": reference, "$unset": {"const": true}}});
    definitions.insert("marker".to_owned(), marker);
    let kinds = Kind::all()
        .filter(|kind| !matches!(kind.role, Role::Ledger | Role::LedgerChunk | Role::ApplyLog | Role::FabricRecord));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Linecard manifests",
        "properties": {"kind": {"anyOf": [{"enum": Kind::all().map(|kind| kind.name).collect::<Vec<_>>()}, text]}},
        "allOf": kinds.map(of_kind).collect::<Vec<_>>(),
        "definitions": definitions,
    })
}

fn of_kind(kind: &Kind) -> Value {
    let mut spec =
        kind.crd().pointer("/spec/versions/0/schema/openAPIV3Schema/properties/spec").cloned().unwrap_or_default();
    close(&mut spec);
    let object = json!({"type": "object"});
    json!({
        "if": {"required": ["apiVersion", "kind"], "properties": {"apiVersion": {"const": kind.api_version()}, "kind": {"const": kind.name}}},
        "then": {
            "required": ["metadata", "spec"],
            "additionalProperties": false,
            "properties": {"apiVersion": {}, "kind": {}, "metadata": object, "spec": spec, "status": object},
        },
    })
}

/// Refuses unknown fields, as kubectl does, and puts the families where a source is inline.
fn close(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|name, _| !name.starts_with("x-kubernetes-"));
    keywords.get_mut("items").into_iter().for_each(close);
    let Some(properties) = keywords.get_mut("properties").and_then(Value::as_object_mut) else { return };
    properties.values_mut().for_each(close);
    if properties.get("source").is_some_and(|source| source["properties"]["inline"]["type"] == "object") {
        let is_common = json!({"required": ["model"], "properties": {"model": {"const": "Common"}}});
        keywords.insert("if".to_owned(), json!({"anyOf": [is_common, {"required": ["modelSource"]}]}));
        keywords
            .insert("else".to_owned(), json!({"properties": {"source": {"properties": {"inline": {"$ref": INTENT}}}}}));
    }
    keywords.insert("additionalProperties".to_owned(), false.into());
}

/// A definition for each family of each platform, and one for intent as a whole.
fn families(lineups: &[(String, Lineup)]) -> Map<String, Value> {
    let (mut definitions, mut members) = (Map::new(), Map::new());
    for (platform, lineup) in lineups {
        // A Network as Code envelope starts with its platform.
        members.insert(platform.clone(), json!({"type": "object"}));
        for (family, schema) in lineup.schemas() {
            let name = format!("{platform}.{family}");
            let home = format!("#/definitions/{name}");
            definitions.insert(name, for_a_layer(schema, &home));
            let choices = members.entry(family).or_insert_with(|| json!({"anyOf": []}));
            choices["anyOf"].as_array_mut().into_iter().for_each(|choices| choices.push(json!({"$ref": home})));
        }
    }
    definitions.insert("intent".to_owned(), json!({"properties": members, "additionalProperties": false}));
    definitions
}

/// A layer may leave what is required to others, and may hold a marker in the place of a value.
fn for_a_layer(schema: &Value, home: &str) -> Value {
    let Some(keywords) = schema.as_object() else { return schema.clone() };
    let each = |value: &Value, change: &dyn Fn(&Value) -> Value| -> Value {
        value.as_object().into_iter().flatten().map(|(name, member)| (name, change(member))).collect()
    };
    let plain = |member: &Value| for_a_layer(member, home);
    let or_marker = |member: &Value| match member.get("properties") {
        Some(_) => plain(member),
        None => json!({"anyOf": [plain(member), {"$ref": MARKER}]}),
    };
    let kept =
        keywords.iter().filter(|(name, _)| !matches!(name.as_str(), "required" | "$schema") && !name.starts_with("x-"));
    let relaxed = kept.map(|(name, value)| match (name.as_str(), value) {
        ("$ref", Value::String(target)) => (name, target.replacen('#', home, 1).into()),
        ("properties", _) => {
            let mut members = each(value, &or_marker);
            members["$unset"] = json!({"const": true});
            (name, members)
        }
        ("$defs", _) => (name, each(value, &plain)),
        ("items" | "additionalProperties", Value::Object(_)) => (name, or_marker(value)),
        ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => (name, branches.iter().map(plain).collect()),
        _ => (name, value.clone()),
    });
    relaxed.collect()
}
