//! What a provider is asked for, and what it answers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Path;

/// What a change may do to a network in service.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Impact {
    #[default]
    Routine,
    Disruptive,
    /// Linecard could lose its own access to the device.
    Lockout,
}

/// One leaf that differs. `None` stands for absent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub path: Path,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub impact: Impact,
    pub note: Option<String>,
}

/// What is wanted of one family.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub family: String,
    pub desired: Value,
    pub removals: Vec<Path>,
}

/// One family's configuration on a device, in the shape of intent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub config: Value,
    pub unmodelled: Vec<Unmodelled>,
}

/// Configuration that a family sees on the device and has no key for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unmodelled {
    /// The innermost list entry that holds it.
    pub within: Path,
    pub name: String,
}
