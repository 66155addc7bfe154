//! What an object in the cluster becomes when a manifest is applied to it, by the rules of `kubectl apply`.
//!
//! A field that the manifest lacks goes if it was applied before, and stays if it was set some other way, as a hold or
//! a `rollbackTo` is.

use serde_json::{Map, Value, json};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The API server takes 256 KiB of annotations in all.
const MAX_RECORD_BYTES: usize = 240 << 10;
/// What only the API server sets. A manifest that was saved from a cluster has stale ones.
const STORED_METADATA: [&str; 6] =
    ["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"];

pub(crate) fn overlay(stored: Option<&Value>, manifest: &Value) -> Value {
    let manifest = as_applied(manifest);
    let Some(stored) = stored else { return manifest };
    let mut merged = stored.clone();
    merge(&mut merged, &manifest, &applied_before(stored));
    if merged["spec"] != stored["spec"] {
        merged["metadata"]["generation"] = (stored["metadata"]["generation"].as_i64().unwrap_or_default() + 1).into();
    }
    merged
}

/// Notes `manifest` on `merged` as kubectl does, so that a later apply by either knows what to remove.
pub(crate) fn with_record(mut merged: Value, manifest: &Value) -> Result<Value, &'static str> {
    // An annotation is shown where a Secret's data is not.
    if manifest["kind"] == "Secret" {
        return Ok(merged);
    }
    let record = as_applied(manifest).to_string();
    if record.len() > MAX_RECORD_BYTES {
        return Err("it is too large to be applied this way; use kubectl apply --server-side");
    }
    merge(&mut merged, &json!({"metadata": {"annotations": {LAST_APPLIED: record}}}), &Value::Null);
    Ok(merged)
}

fn as_applied(manifest: &Value) -> Value {
    let mut manifest = manifest.clone();
    manifest.as_object_mut().map(|members| members.remove("status"));
    if let Some(metadata) = manifest.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|name, _| !STORED_METADATA.contains(&name.as_str()));
        metadata.get_mut("annotations").and_then(Value::as_object_mut).map(|it| it.remove(LAST_APPLIED));
    }
    manifest
}

/// From kubectl's annotation, or else from the fields that a server-side apply owns.
fn applied_before(stored: &Value) -> Value {
    let recorded = stored["metadata"]["annotations"][LAST_APPLIED].as_str();
    recorded.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| {
        let managers = stored["metadata"]["managedFields"].as_array().into_iter().flatten();
        let mut fields = json!({});
        for manager in managers.filter(|it| it["operation"] == "Apply" && it["subresource"].is_null()) {
            merge(&mut fields, &field_names(&manager["fieldsV1"]), &Value::Null);
        }
        fields
    })
}

fn field_names(fields: &Value) -> Value {
    let members = fields.as_object().into_iter().flatten();
    let named: Map<_, _> =
        members.filter_map(|(name, inner)| Some((name.strip_prefix("f:")?.to_owned(), field_names(inner)))).collect();
    if named.is_empty() { true.into() } else { named.into() }
}

fn merge(stored: &mut Value, written: &Value, before: &Value) {
    let (Value::Object(members), Value::Object(wanted)) = (&mut *stored, written) else {
        return stored.clone_from(written);
    };
    members.retain(|name, _| wanted.contains_key(name) || before.get(name).is_none());
    for (name, value) in wanted {
        merge(members.entry(name).or_insert(Value::Null), value, &before[name]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_applied_before_goes_and_what_was_patched_in_stays() {
        let spec = json!({"a": {"old": 1, "list": [1, 2]}, "patched": true});
        let by_client = json!({"annotations": {LAST_APPLIED: json!({"spec": {"a": spec["a"]}}).to_string()}});
        let by_server = json!({"managedFields": [
            {"operation": "Apply", "fieldsV1": {"f:spec": {"f:a": {"f:old": {}, "f:list": {}}}}},
            {"operation": "Update", "fieldsV1": {"f:spec": {"f:patched": {}}}},
        ]});
        for metadata in [by_client, by_server] {
            let stored = json!({"metadata": metadata, "spec": spec, "status": "kept"});
            let merged = overlay(Some(&stored), &json!({"spec": {"a": {"list": [3]}}, "status": "stale"}));
            assert_eq!(merged["spec"], json!({"a": {"list": [3]}, "patched": true}));
            assert_eq!((&merged["status"], &merged["metadata"]["generation"]), (&json!("kept"), &json!(1)));
        }
    }
}
