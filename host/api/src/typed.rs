//! The typed kinds: configs whose spec is a piece of the common model, beside a few of a config's settings.

use linecard_intent::common::{Section, Tie};
use serde_json::{Map, Value, json};

/// What a typed kind shares with `DeviceConfig`.
pub const SETTINGS: [&str; 7] =
    ["allowLockout", "deletionPolicy", "deviceRef", "driftDetectInterval", "driftPolicy", "dryRun", "writeStartup"];
/// Typed kinds keep no history and take no layers.
const UNUSED_STATUS: [&str; 4] = ["layers", "revisionDigest", "revisionRef", "transportFallbacks"];
#[rustfmt::skip]
const KEYWORDS: [&str; 12] = [
    "description", "type", "enum", "default", "minimum", "maximum", "minLength", "maxLength", "pattern", "minItems",
    "maxItems", "required",
];

/// As a config's spec, whose inline source holds the kind's own fields as they were written.
pub(crate) fn as_config(written: &Value) -> Value {
    let Some(members) = written.as_object() else { return written.clone() };
    let (mut spec, own): (Map<_, _>, Map<_, _>) =
        members.clone().into_iter().partition(|(name, _)| SETTINGS.contains(&name.as_str()));
    spec.extend([("model".into(), "Common".into()), ("source".into(), json!({"inline": own}))]);
    spec.into()
}

/// Turns the schema of a `DeviceConfig` into that of a typed kind.
pub(crate) fn root_schema(section: Section, mut config: Value) -> Value {
    let mut spec = structural(section.spec());
    for name in SETTINGS {
        spec["properties"][name] = config["properties"]["spec"]["properties"][name].take();
    }
    append(&mut spec, "required", "deviceRef".into());
    let stays = json!({"rule": "self.deviceRef.name == oldSelf.deviceRef.name", "message": "deviceRef cannot change"});
    append(&mut spec, "x-kubernetes-validations", stays);
    config["description"] = spec["description"].clone();
    config["properties"]["spec"] = spec;
    if let Some(status) = config["properties"]["status"]["properties"].as_object_mut() {
        status.retain(|name, _| !UNUSED_STATUS.contains(&name.as_str()));
    }
    config
}

/// The heading and the path of each column beyond a config's own.
pub(crate) fn columns(section: Section) -> Vec<(String, String)> {
    let own = section.columns().map(|name| {
        let heading = if name == "name" { section.kind() } else { name };
        (heading.to_owned(), format!(".spec.{name}"))
    });
    let live = section.live_columns().map(|name| (name.to_owned(), format!(".status.operational.{name}")));
    own.chain(live).collect()
}

fn append(schema: &mut Value, keyword: &str, item: Value) {
    schema[keyword] = schema[keyword].as_array().into_iter().flatten().cloned().chain([item]).collect();
}

fn structural(model: &Value) -> Value {
    let mut schema = match Tie::of(model) {
        Some(Tie::Reference(kind)) => {
            object(&[("name", format!("The name of a {kind} object for the same device."))], 1)
        }
        Some(Tie::Secret) => secret_source(),
        Some(Tie::Tls) => object(&[("name", "A Secret with tls.crt and tls.key.".into()), own_namespace()], 1),
        Some(Tie::Text) => text_source(model),
        Some(Tie::Name(_) | Tie::InlineSecret) | None => return plain(model),
    };
    schema["description"] = model.get("description").cloned().unwrap_or_else(|| "Another object.".into());
    schema
}

fn plain(model: &Value) -> Value {
    let mut schema: Value = KEYWORDS.iter().filter_map(|name| Some((*name, model.get(name)?.clone()))).collect();
    if let Some(rules) = model.get("x-linecard-rules") {
        schema["x-kubernetes-validations"] = rules.clone();
    }
    if let Some([number, text]) = model["anyOf"].as_array().map(Vec::as_slice) {
        schema["x-kubernetes-int-or-string"] = true.into();
        for (half, keyword) in [(number, "minimum"), (number, "maximum"), (text, "maxLength"), (text, "pattern")] {
            schema[keyword] = half[keyword].clone();
        }
    }
    if let Some(item) = model.get("items") {
        schema["items"] = structural(item);
        let is_required = |key| schema["items"]["required"].as_array().is_some_and(|all| all.contains(key));
        let is_plain =
            |key: &Value| schema["items"]["properties"][key.as_str().unwrap_or_default()]["type"] != "object";
        if model["x-linecard-keys"].as_array().is_some_and(|keys| keys.iter().all(|it| is_required(it) && is_plain(it)))
        {
            schema["x-kubernetes-list-type"] = "map".into();
            schema["x-kubernetes-list-map-keys"] = model["x-linecard-keys"].clone();
        }
    }
    add_members(&mut schema, model);
    schema
}

fn add_members(schema: &mut Value, model: &Value) {
    schema.as_object_mut().and_then(|keywords| keywords.remove("required"));
    for (name, written, member) in Section::members(model) {
        let is_required = model["required"].as_array().is_some_and(|all| all.iter().any(|it| it == name));
        schema["properties"][written] = structural(member);
        if Tie::of(member) == Some(Tie::InlineSecret) {
            let from = format!("{written}From");
            schema["properties"][&from] = secret_source();
            schema["properties"][&from]["description"] = format!("Takes {written} from a Secret.").into();
            let rule = if is_required { "has(self.A) != has(self.AFrom)" } else { "!(has(self.A) && has(self.AFrom))" };
            let rule =
                json!({"rule": rule.replace('A', written), "message": format!("give one of {written} and {from}")});
            append(schema, "x-kubernetes-validations", rule);
        } else if is_required {
            append(schema, "required", written.into());
        }
    }
}

/// An object of names, the first few of them required.
fn object(members: &[(&str, String)], required: usize) -> Value {
    let text = |about| json!({"type": "string", "maxLength": 253, "description": about});
    let properties: Value = members.iter().map(|(name, about)| (*name, text(about))).collect();
    let required: Vec<_> = members.iter().take(required).map(|(name, _)| name).collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn own_namespace() -> (&'static str, String) {
    ("namespace", "Must be this object's own namespace, if given.".into())
}

fn key_of(kind: &str) -> Value {
    let mut schema =
        object(&[("name", format!("The {kind}'s name.")), ("key", "The key in it.".into()), own_namespace()], 2);
    schema["description"] = format!("One key of a {kind}.").into();
    schema
}

fn secret_source() -> Value {
    json!({"type": "object", "required": ["secretKeyRef"], "properties": {"secretKeyRef": key_of("Secret")}})
}

fn text_source(model: &Value) -> Value {
    let rule = "[has(self.inline), has(self.configMapRef), has(self.secretRef)].exists_one(it, it)";
    json!({
        "type": "object",
        "properties": {"inline": plain(model), "configMapRef": key_of("ConfigMap"), "secretRef": key_of("Secret")},
        "x-kubernetes-validations": [{"rule": rule, "message": "give one of inline, configMapRef and secretRef"}],
    })
}
