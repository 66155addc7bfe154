//! One small file of intent, for the suite to try.

use std::collections::BTreeSet;

use linecard_engine::Lineup;
use linecard_intent::yaml;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::secrets::{Secrets, secrets_in};

/// Intent, by the name of its family.
pub(crate) type Families = Map<String, Value>;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with intent, and optionally given and update")]
pub struct Example {
    /// What `intent` needs. It is applied first and removed last.
    #[serde(default)]
    pub given: Families,
    pub intent: Families,
    /// A second version of `intent`, to apply over the first.
    pub update: Option<Families>,
}

#[derive(Debug, thiserror::Error)]
pub enum ExampleError {
    #[error("line {}: {}", .0.line, .0.message)]
    Yaml(yaml::Error),
    #[error(transparent)]
    Shape(#[from] serde_json::Error),
    #[error("intent names no family")]
    Empty,
}

impl Example {
    pub fn parse(text: &str) -> Result<Self, ExampleError> {
        let example = Self::deserialize(yaml::document(text).map_err(ExampleError::Yaml)?)?;
        if example.intent.is_empty() { Err(ExampleError::Empty) } else { Ok(example) }
    }

    /// The families that it is an example of.
    pub fn subjects(&self) -> BTreeSet<String> {
        self.intent.keys().cloned().collect()
    }

    pub(crate) fn families(&self) -> BTreeSet<String> {
        self.documents().map(|(family, _)| family.clone()).collect()
    }

    pub(crate) fn secrets(&self, lineup: &Lineup) -> Secrets {
        self.documents().flat_map(|(family, document)| secrets_in(lineup, family, document)).collect()
    }

    fn documents(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.given.iter().chain(&self.intent).chain(self.update.iter().flatten())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_is_named() {
        for (text, expected) in [
            ("intent: {}", "intent names no family"),
            ("given: {a: {}}", "missing field `intent`"),
            ("intent: {a: {}}\nupdates: {}", "unknown field `updates`"),
            ("7", "expected a map with intent"),
            ("intent:\n  a: [", "line "),
        ] {
            let error = Example::parse(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
