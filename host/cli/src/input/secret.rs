//! The data of Secrets and ConfigMaps. No message here quotes a value.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use linecard_intent::Field;
use linecard_resolver::SecretData;
use serde_json::Value;

use super::manifest::{Fault, unknown_members};

pub(super) fn secret_data(manifest: &Value) -> Result<SecretData, Fault> {
    if manifest.get("sops").is_some() {
        return Err(Fault::new(Field::dotted("sops"), "it is still encrypted"));
    }
    check_members(manifest, &["apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData"])?;
    let mut data = decoded(manifest, "data")?;
    data.extend(texts(manifest, "stringData")?.into_iter().map(|(key, text)| (key, text.into_bytes())));
    Ok(data)
}

pub(super) fn config_map_data(manifest: &Value) -> Result<BTreeMap<String, String>, Fault> {
    check_members(manifest, &["apiVersion", "kind", "metadata", "immutable", "data", "binaryData"])?;
    texts(manifest, "data")
}

pub(super) fn decoded(manifest: &Value, member: &str) -> Result<SecretData, Fault> {
    let advice = if member == "data" { "; plain text goes in stringData" } else { "" };
    let decode = |(key, text): (String, String)| match BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")) {
        Ok(bytes) => Ok((key, bytes)),
        Err(_) => Err(Fault::new(Field::dotted(member).member(key), format!("this is not base64{advice}"))),
    };
    texts(manifest, member)?.into_iter().map(decode).collect()
}

fn check_members(manifest: &Value, known: &[&str]) -> Result<(), Fault> {
    unknown_members(manifest, known, &Field::default()).into_iter().next().map_or(Ok(()), Err)
}

fn texts(manifest: &Value, member: &str) -> Result<BTreeMap<String, String>, Fault> {
    let Some(value) = manifest.get(member) else { return Ok(BTreeMap::new()) };
    let field = Field::dotted(member);
    let members = value.as_object().ok_or_else(|| Fault::new(field.clone(), "expected a map"))?;
    let entry = |(key, value): (&String, &Value)| match value {
        Value::String(text) => Ok((key.clone(), text.clone())),
        _ => Err(Fault::new(field.member(key), "expected text; quote it, or start it with |")),
    };
    members.iter().map(entry).collect()
}
