//! What is stored between plans.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::net::Ipv4Addr;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use linecard_api::Document;
use serde::{Deserialize, Serialize};

use crate::Id;
use crate::numbers::{Allocation, Pool, Space};

const VERSION: u32 = 1;
/// In base64 this is under the 1.5 MiB that etcd takes.
const MAX_STORED_BYTES: usize = 1 << 20;
const MAX_JSON_BYTES: u64 = 64 << 20;

/// The specs that are in force, and the numbers that they hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub(crate) objects: BTreeMap<Id, Entry>,
    /// The last number drawn from each pool.
    pub(crate) cursors: BTreeMap<Pool, u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) spec: Document,
    /// By what each is for.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) numbers: BTreeMap<String, Allocation>,
    /// The objects that it cannot do without.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) uses: BTreeSet<Id>,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("it has format {0}, and this version of Linecard knows {VERSION}")]
    Format(u32),
    #[error("it is larger than 1 MiB compressed, or 64 MiB uncompressed")]
    TooLarge,
    #[error("it is damaged: {0}")]
    Compression(#[from] io::Error),
    #[error("it is damaged: {0}")]
    Json(#[from] serde_json::Error),
}

#[derive(Serialize)]
struct Stamped<'a> {
    version: u32,
    #[serde(flatten)]
    record: &'a Record,
}

#[derive(Deserialize)]
struct Stamp {
    version: u32,
}

impl Record {
    pub fn decode(stored: &[u8]) -> Result<Self, RecordError> {
        let mut json = Vec::new();
        if GzDecoder::new(stored).take(MAX_JSON_BYTES + 1).read_to_end(&mut json)? as u64 > MAX_JSON_BYTES {
            return Err(RecordError::TooLarge);
        }
        match serde_json::from_slice(&json)? {
            Stamp { version: VERSION } => Ok(serde_json::from_slice(&json)?),
            Stamp { version } => Err(RecordError::Format(version)),
        }
    }

    pub fn encode(&self) -> Result<Vec<u8>, RecordError> {
        let json = serde_json::to_vec(&Stamped { version: VERSION, record: self })?;
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&json)?;
        let stored = encoder.finish()?;
        if stored.len() > MAX_STORED_BYTES || json.len() as u64 > MAX_JSON_BYTES {
            return Err(RecordError::TooLarge);
        }
        Ok(stored)
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.objects.keys()
    }

    pub fn has(&self, object: &Id) -> bool {
        self.objects.contains_key(object)
    }

    /// The objects that this one names.
    pub fn used_by(&self, object: &Id) -> impl Iterator<Item = &Id> {
        self.objects.get(object).into_iter().flat_map(|entry| &entry.uses)
    }

    /// What an object holds, as people write it.
    pub fn allocated(&self, object: &Id) -> BTreeMap<String, String> {
        let shown = |it: &Allocation| match it.pool.space() {
            Space::Address => format!("{}/{}", Ipv4Addr::from_bits(it.value), 32 - it.count.max(1).ilog2()),
            _ => it.value.to_string(),
        };
        let numbers = self.objects.get(object).into_iter().flat_map(|entry| &entry.numbers);
        numbers.map(|(purpose, allocation)| (purpose.clone(), shown(allocation))).collect()
    }
}
