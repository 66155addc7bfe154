//! Files, which lie outside the configuration and its sessions.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

/// Each place for files, with what a file there must hold.
const STORES: [(&str, &str); 3] =
    [("file:/tmp/", ""), ("certificate:", "-----BEGIN CERTIFICATE-----"), ("sslkey:", "PRIVATE KEY-----")];

/// By URL.
#[derive(Default)]
pub(super) struct Files(pub BTreeMap<String, String>);

impl Files {
    pub(super) fn copy(&mut self, source: &str, target: &str, typed: &[String]) -> Result<(), String> {
        let text = match source {
            "terminal:" => typed.join("\n"),
            _ => self.0.get(source).ok_or_else(|| missing(source))?.clone(),
        };
        let (_, mark) = STORES.iter().find(|(store, _)| target.starts_with(store)).ok_or_else(|| missing(target))?;
        if !text.contains(mark) {
            return Err(format!("Error copying {source} to {target} (Invalid PEM)"));
        }
        self.0.insert(target.to_owned(), text);
        Ok(())
    }

    pub(super) fn delete(&mut self, url: &str) -> Result<(), String> {
        self.0.remove(url).map(drop).ok_or_else(|| missing(url))
    }

    /// Nothing is parsed, so a digest of the file stands in for all that a certificate says.
    pub(super) fn certificates(&self) -> Value {
        let describe = |(url, text): (&String, &String)| {
            let about = json!({"subject": {"commonName": hex::encode(Sha256::digest(text))}});
            Some((url.strip_prefix("certificate:")?.to_owned(), about))
        };
        json!({"certificates": self.0.iter().filter_map(describe).collect::<serde_json::Map<_, _>>()})
    }
}

fn missing(url: &str) -> String {
    format!("No such file or directory: {url}")
}
