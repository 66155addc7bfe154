//! What callers ask for and get. It leaves out timestamps, so that equal data compares equal.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Path {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub origin: String,
    pub elements: Vec<Element>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    pub name: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub keys: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scalar {
    Text(String),
    Signed(i64),
    Unsigned(u64),
    Boolean(bool),
    /// Written out, so that no digit of a decimal is lost.
    Decimal(String),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Value {
    JsonIetf(Box<RawValue>),
    Json(Box<RawValue>),
    Ascii(String),
    /// Also the text of a reply that the device calls JSON but is not.
    Scalar(Scalar),
    LeafList(Vec<Scalar>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Update {
    /// In a reply, the prefix is part of it.
    pub path: Path,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    JsonIetf,
    Json,
    Ascii,
    Proto,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DataType {
    All,
    Config,
    State,
    Operational,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    pub paths: Vec<Path>,
    pub encoding: Encoding,
}

/// One Set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deletes: Vec<Path>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<Update>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub updates: Vec<Update>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
}

/// The commit-confirmed extension. A device that does not know it commits for good.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Commit {
    Begin { id: String, seconds: u32 },
    Confirm { id: String },
    Cancel { id: String },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capabilities {
    pub version: String,
    pub encodings: Vec<Encoding>,
    pub models: Vec<Model>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub name: String,
    pub organization: String,
    pub version: String,
}

/// When a stream reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// With `updates_only`, the values that stand at the start are not sent.
    OnChange {
        updates_only: bool,
    },
    Every(Duration),
}

#[derive(Clone, Debug)]
pub enum Event {
    Changed {
        updates: Vec<Update>,
        deletes: Vec<Path>,
    },
    /// The values that stood at the start have all been sent.
    Synchronised,
}
