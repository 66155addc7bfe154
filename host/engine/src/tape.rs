//! Records an engine's session with one device, or plays a recording in the device's place.

use std::sync::atomic::{AtomicU64, Ordering};

use linecard_sandbox::{Abilities, Recorder, Replay};

pub struct Tape {
    pub(crate) side: Side,
    next_name: AtomicU64,
}

pub(crate) enum Side {
    Record(Recorder),
    Play(Replay, Endpoint),
}

/// What a transport tells of a device, outside any exchange with a provider.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub address: String,
    pub abilities: Abilities,
}

impl Tape {
    /// Transactions are numbered from `seed`, so that a replay names them alike.
    pub fn recording(recorder: Recorder, seed: u64) -> Self {
        Self { side: Side::Record(recorder), next_name: seed.into() }
    }

    /// No device is dialled, whatever a job's login says.
    pub fn playing(replay: Replay, endpoint: Endpoint, seed: u64) -> Self {
        Self { side: Side::Play(replay, endpoint), next_name: seed.into() }
    }

    pub(crate) fn next_name(&self) -> u64 {
        self.next_name.fetch_add(1, Ordering::Relaxed)
    }
}
