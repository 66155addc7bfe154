//! Pure: what the operator and an agent tell each other, as a format number and then gzip of CBOR.
//!
//! Orders hold the device's login and secrets. An answer holds no secret. Both are made anew when they differ, so a
//! format is never migrated: a side that cannot read one leaves the device alone, and says so.

use std::io::Read;
use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use linecard_api::Device;
use linecard_engine::{Approval, DeviceId, Expectation, Fence, Gate, Job, Lineup, Login, Mode};
use linecard_intent::{Absentees, Claim, FingerprintKey, Hold, Secrets};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::device::Findings;
use crate::status::live::Observation;

const FORMAT: u8 = 1;
/// In base64 this fits the 1 MiB of a ConfigMap.
const MAX_PACKED_BYTES: usize = 750 << 10;
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MailError {
    #[error("the format is {0}, and this release knows {FORMAT}; run the same release as operator and as agent")]
    Format(u8),
    #[error("it is over the limit of {MAX_PACKED_BYTES} bytes, compressed")]
    TooLarge,
    // The decoder's own words could quote a secret.
    #[error("it is damaged")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Orders {
    /// Of the Device that they were made from.
    pub(crate) edition: String,
    pub(crate) platform: String,
    pub(crate) key: [u8; FingerprintKey::BYTES],
    pub(crate) gate: Option<Gate>,
    pub(crate) pacing: Pacing,
    /// Nothing is written, as the switch may yet turn out to be another Device's.
    only_looks: bool,
    pub(crate) device: DeviceId,
    login: Login,
    known_host_key: Option<String>,
    expected: Option<Expectation>,
    approval: Approval,
    claims: Vec<Claim>,
    secrets: Secrets,
    holds: Vec<Hold>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Pacing {
    /// None for a device with no configs.
    pub(crate) drift: Option<Duration>,
    /// None if state is not read.
    pub(crate) state: Option<Duration>,
}

impl Orders {
    pub(crate) fn new(of: &Device, job: Job, gate: Option<Gate>, key: &FingerprintKey, pacing: Pacing) -> Self {
        let Job { device, login, known_host_key, expected, approval, claims, secrets, holds, mode, .. } = job;
        let (edition, platform, key) = (edition(of), of.spec.platform.clone(), key.expose());
        Self {
            edition,
            platform,
            key,
            gate,
            pacing,
            only_looks: mode == Mode::Plan,
            device,
            login,
            known_host_key,
            expected,
            approval,
            claims,
            secrets,
            holds,
        }
    }

    pub(super) fn into_job(self, lineup: Lineup, fence: Fence) -> Job {
        let Self { device, login, known_host_key, expected, approval, claims, secrets, holds, only_looks, .. } = self;
        let (absentees, mode, attended) = (Absentees::LetGo, if only_looks { Mode::Plan } else { Mode::Apply }, false);
        Job {
            device,
            login,
            known_host_key,
            expected,
            lineup,
            approval,
            claims,
            absentees,
            secrets,
            holds,
            mode,
            fence,
            attended,
        }
    }
}

/// None if state is not read.
pub(crate) type State = Option<Result<Observation, String>>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Answer {
    /// The digest of the orders that it answers.
    pub(crate) orders: String,
    /// Of the agent's Lease. What an earlier term found may no longer be so.
    pub(crate) term: i32,
    pub(crate) findings: Result<(Findings, State), String>,
}

impl Answer {
    pub(super) fn into_text(self) -> String {
        let sealed = seal(&self).or_else(|error| seal(&Self { findings: Err(error.to_string()), ..self }));
        BASE64_STANDARD.encode(sealed.unwrap_or_default())
    }

    pub(crate) fn from_text(text: &str) -> Result<Self, MailError> {
        open(&BASE64_STANDARD.decode(text).map_err(|_| MailError::Damaged)?)
    }
}

pub(super) fn edition(device: &Device) -> String {
    format!("{}/{}", device.uid(), device.metadata.generation.unwrap_or_default())
}

/// That of orders gives no secret away, as they hold a random key too.
pub(crate) fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub(crate) fn seal(message: &impl Serialize) -> Result<Vec<u8>, MailError> {
    let mut plain = Vec::new();
    ciborium::into_writer(message, &mut plain).map_err(|_| MailError::Damaged)?;
    let mut packer = GzEncoder::new(vec![FORMAT], Compression::default());
    let packed = std::io::Write::write_all(&mut packer, &plain).and_then(|()| packer.finish());
    let packed = packed.map_err(|_| MailError::Damaged)?;
    let fits = packed.len() <= MAX_PACKED_BYTES && plain.len() as u64 <= MAX_UNPACKED_BYTES;
    fits.then_some(packed).ok_or(MailError::TooLarge)
}

pub(super) fn open<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, MailError> {
    match bytes.split_first().ok_or(MailError::Damaged)? {
        (&FORMAT, packed) => {
            let plain = std::io::BufReader::new(GzDecoder::new(packed).take(MAX_UNPACKED_BYTES));
            ciborium::from_reader(plain).map_err(|_| MailError::Damaged)
        }
        (&other, _) => Err(MailError::Format(other)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mail_that_is_newer_cut_short_or_too_large_is_refused_by_its_cause() {
        let mut sealed = seal(&"planted".repeat(100)).unwrap();
        assert_eq!(open::<String>(&sealed).unwrap(), "planted".repeat(100));
        assert_eq!(open::<u8>(&sealed).unwrap_err().to_string(), "it is damaged");
        assert!(matches!(open::<String>(&sealed[..sealed.len() / 2]), Err(MailError::Damaged)));
        sealed[0] = 2;
        assert!(matches!(open::<String>(&sealed), Err(MailError::Format(2))));

        let noise: String = (0..30_000_u32).map(|number| digest(&number.to_be_bytes())).collect();
        let answer = Answer { orders: "a".into(), term: 1, findings: Err(noise) };
        let findings = Answer::from_text(&answer.into_text()).unwrap().findings;
        assert_eq!(findings.err(), Some(MailError::TooLarge.to_string()));
    }
}
