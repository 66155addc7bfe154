//! Where the operator keeps each device's ledger.

use k8s_openapi::ByteString;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{NoStatus, Object, Role, Spec};

pub type DeviceLedger = Object<LedgerSpec>;
pub type DeviceLedgerChunk = Object<LedgerChunkSpec>;

/// What was applied to the Device of the same name, and what stood there before. The operator writes these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LedgerSpec {
    /// The version of this format.
    pub format: u32,
    /// The SHA-256 of the whole compressed ledger.
    pub digest: String,
    /// The start of the compressed ledger, which is all of a small one.
    #[schemars(with = "String", extend("format" = "byte"))]
    pub data: ByteString,
    /// The DeviceLedgerChunks that hold the rest, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chunks: Vec<String>,
}

impl LedgerSpec {
    /// The only format that this version reads and writes.
    pub const FORMAT: u32 = 1;
}

/// Part of a DeviceLedger that is too large for one object. The operator writes these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LedgerChunkSpec {
    /// A slice of the compressed ledger.
    #[schemars(with = "String", extend("format" = "byte"))]
    pub data: ByteString,
}

impl Spec for LedgerSpec {
    const ROLE: Role = Role::Ledger;
    type Status = NoStatus;
}

impl Spec for LedgerChunkSpec {
    const ROLE: Role = Role::LedgerChunk;
    type Status = NoStatus;
}
