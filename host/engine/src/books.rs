//! A ledger in hand, and its stored form: gzip of `{"version": 1, "ledger": {...}}`.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use linecard_intent::{Failure, FailureKind, Ledger};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Job, LedgerStore, Mode, StoreError};

const VERSION: u32 = 1;
const MAX_UNPACKED_BYTES: u64 = 512 << 20;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    ledger: T,
}

pub(crate) struct Books<'a, S> {
    pub(crate) ledger: Ledger,
    /// As the store has it. Text is cheaper to keep and compare than a second tree.
    stored: Vec<u8>,
    /// What the store holds.
    pub(crate) bytes: Option<Vec<u8>>,
    store: &'a mut S,
    mode: Mode,
}

impl<'a, S: LedgerStore> Books<'a, S> {
    /// Loads the bytes only. Most runs get no further.
    pub(crate) async fn load(store: &'a mut S, mode: Mode) -> Result<Self, Failure> {
        let bytes = store.load().await.map_err(|cause| unavailable("read", &cause))?;
        Ok(Self { ledger: Ledger::default(), stored: Vec::new(), bytes, store, mode })
    }

    pub(crate) fn open(&mut self, job: &Job) -> Result<(), Failure> {
        if let Some(bytes) = &self.bytes {
            self.ledger = decode(bytes).map_err(|cause| unavailable("read", &cause))?;
        }
        self.stored = as_json(&self.ledger).map_err(|cause| unavailable("read", &cause))?;
        job.expected.iter().for_each(|expected| expected.renew(&mut self.ledger));
        Ok(())
    }

    /// Stores the ledger if it has changed, unless this is a plan.
    pub(crate) async fn keep(&mut self) -> Result<(), Failure> {
        if self.mode == Mode::Plan {
            return Ok(());
        }
        let json = as_json(&self.ledger).map_err(|cause| unavailable("stored", &cause))?;
        if json == self.stored {
            return Ok(());
        }
        let bytes = pack(&json).map_err(|cause| unavailable("stored", &cause))?;
        self.store.store(&bytes).await.map_err(|cause| unavailable("stored", &cause))?;
        (self.stored, self.bytes) = (json, Some(bytes));
        Ok(())
    }
}

fn unavailable(verb: &str, cause: &StoreError) -> Failure {
    Failure::new(FailureKind::LedgerUnavailable, format!("the device's ledger cannot be {verb}: {cause}"))
}

/// For a store whose writer may replace a ledger and not create one.
pub fn blank_ledger() -> Result<Vec<u8>, StoreError> {
    encode(&Ledger::default())
}

fn encode(ledger: &Ledger) -> Result<Vec<u8>, StoreError> {
    pack(&as_json(ledger)?)
}

fn as_json(ledger: &Ledger) -> Result<Vec<u8>, StoreError> {
    Ok(serde_json::to_vec(&Envelope { version: VERSION, ledger })?)
}

fn pack(json: &[u8]) -> Result<Vec<u8>, StoreError> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(json)?;
    Ok(packer.finish()?)
}

fn decode(bytes: &[u8]) -> Result<Ledger, StoreError> {
    let mut json = String::new();
    GzDecoder::new(bytes).take(MAX_UNPACKED_BYTES).read_to_string(&mut json)?;
    let envelope: Envelope<&RawValue> = serde_json::from_str(&json)?;
    if envelope.version != VERSION {
        return Err(format!("it has format {}, and this Linecard knows format {VERSION}", envelope.version).into());
    }
    Ok(serde_json::from_str(envelope.ledger.get())?)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn packed(json: &str) -> Vec<u8> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(json.as_bytes()).unwrap();
        packer.finish().unwrap()
    }

    #[test]
    fn a_ledger_of_format_1_opens_whole() {
        let stored = include_str!("../fixtures/ledger-1.json");
        let reopened = serde_json::to_value(decode(&encode(&decode(&packed(stored)).unwrap()).unwrap()).unwrap());
        assert_eq!(reopened.unwrap(), serde_json::from_str::<Value>(stored).unwrap()["ledger"]);
    }

    #[test]
    fn a_newer_or_damaged_ledger_is_an_error_not_an_empty_one() {
        let newer = decode(&packed(r#"{"version": 2, "ledger": []}"#)).unwrap_err();
        assert_eq!(newer.to_string(), "it has format 2, and this Linecard knows format 1");
        let whole = encode(&Ledger::default()).unwrap();
        assert!(decode(&whole[..whole.len() - 4]).is_err());
    }
}
