//! What calls say about a device, beyond the changes and states of `linecard_intent`.

use linecard_intent::{Change, State};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The device that a call is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Device {
    /// The IP address on which the host reached it.
    pub address: String,
    pub username: String,
    pub facts: Facts,
}

/// What a provider learned when the session opened. It is handed back in later calls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Facts {
    pub release: Option<String>,
    pub model: Option<String>,
    pub serial: Option<String>,
    pub details: Details,
}

/// A document that only its provider reads. Every session keeps one, so it is held as text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct Details(pub(crate) Box<str>);

impl Default for Details {
    fn default() -> Self {
        Value::Null.into()
    }
}

impl From<Value> for Details {
    fn from(document: Value) -> Self {
        Self(document.to_string().into())
    }
}

impl From<Details> for Value {
    fn from(details: Details) -> Self {
        // It was written from a value that had been parsed.
        details.0.parse().unwrap_or_default()
    }
}

/// A family's state after a write, and what still differs from the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub state: State,
    pub remaining: Vec<Change>,
}

/// What a provider's own transactions can do on a device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Abilities {
    pub atomic: bool,
    pub rollback_timer: bool,
}
