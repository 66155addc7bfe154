//! A ledger in hand, and its stored form: gzip of `{"version": 1, "ledger": {...}}`.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use linecard_intent::{Failure, FailureKind, Ledger};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::{Job, LedgerStore, Mode, StoreError};

const VERSION: u32 = 1;
const MAX_UNPACKED_BYTES: u64 = 512 << 20;
/// Each write packs the ledger twice, so this leans towards speed.
const COMPRESSION: Compression = Compression::new(2);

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
        let unreadable = |cause| unavailable("read", &cause);
        self.stored = self.bytes.as_deref().map_or_else(|| as_json(&Ledger::default()), unpack).map_err(unreadable)?;
        self.ledger = from_json(&self.stored).map_err(unreadable)?;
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
    pack(&as_json(&Ledger::default())?)
}

fn as_json(ledger: &Ledger) -> Result<Vec<u8>, StoreError> {
    Ok(serde_json::to_vec(&Envelope { version: VERSION, ledger })?)
}

fn pack(json: &[u8]) -> Result<Vec<u8>, StoreError> {
    let mut packer = GzEncoder::new(Vec::new(), COMPRESSION);
    packer.write_all(json)?;
    Ok(packer.finish()?)
}

fn unpack(bytes: &[u8]) -> Result<Vec<u8>, StoreError> {
    let mut json = Vec::new();
    GzDecoder::new(bytes).take(MAX_UNPACKED_BYTES).read_to_end(&mut json)?;
    Ok(json)
}

fn from_json(json: &[u8]) -> Result<Ledger, StoreError> {
    let version = match serde_json::from_slice(json) {
        Ok(Envelope { version: VERSION, ledger }) => return Ok(ledger),
        Ok(Envelope { version, .. }) => version,
        // Another format need not look like this one.
        Err(error) => match serde_json::from_slice::<Envelope<IgnoredAny>>(json) {
            Ok(Envelope { version, .. }) if version != VERSION => version,
            _ => return Err(error.into()),
        },
    };
    Err(format!("it has format {version}, and this Linecard knows format {VERSION}").into())
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn decode(bytes: &[u8]) -> Result<Ledger, StoreError> {
        from_json(&unpack(bytes)?)
    }

    #[test]
    fn a_ledger_of_format_1_opens_whole() {
        let stored = include_bytes!("../fixtures/ledger-1.json");
        let rewritten = as_json(&decode(&pack(stored).unwrap()).unwrap()).unwrap();
        let [rewritten, stored] = [&rewritten[..], stored].map(|json| serde_json::from_slice::<Value>(json).unwrap());
        assert_eq!(rewritten, stored);
    }

    #[test]
    fn a_newer_or_damaged_ledger_is_an_error_not_an_empty_one() {
        for ledger in ["{}", "7"] {
            let newer = from_json(format!(r#"{{"version": 2, "ledger": {ledger}}}"#).as_bytes()).unwrap_err();
            assert_eq!(newer.to_string(), "it has format 2, and this Linecard knows format 1");
        }
        assert!(from_json(br#"{"version": 1, "ledger": 7}"#).is_err());
        let whole = blank_ledger().unwrap();
        assert!(decode(&whole[..whole.len() - 4]).is_err());
    }
}
