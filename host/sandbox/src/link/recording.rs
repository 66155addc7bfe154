//! Records what providers exchange with a device, and plays it back in the device's place.

use std::collections::VecDeque;
use std::sync::Arc;

use linecard_intent::Scrubber;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Fault, Reply, Request};
use crate::text::printable;

const FORMAT: u32 = 1;
const MAX_BYTES: usize = 256 << 20;

/// A session's exchanges in order, with known secrets masked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    format: u32,
    exchanges: Vec<Exchange>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Exchange {
    request: Request,
    #[serde(with = "ReplyInFile")]
    reply: Reply,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Result", rename_all = "lowercase")]
enum ReplyInFile<T, E> {
    Ok(T),
    #[serde(rename = "error")]
    Err(E),
}

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("the recording is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the recording has format {0}, and this version reads format {FORMAT}")]
    Format(u32),
    #[error("this is not a recording: {0}")]
    Malformed(#[from] serde_json::Error),
}

impl Recording {
    pub fn parse(json: &[u8]) -> Result<Self, RecordingError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        if json.len() > MAX_BYTES {
            return Err(RecordingError::TooLarge);
        }
        match serde_json::from_slice::<Header>(json)?.format {
            FORMAT => Ok(serde_json::from_slice(json)?),
            other => Err(RecordingError::Format(other)),
        }
    }

    pub fn to_json(&self) -> String {
        // Strings and numbers always serialise.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

/// Gathers the exchanges of any number of links. Clones share them.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Vec<Exchange>>>);

impl Recorder {
    pub(super) fn note(&self, request: &Request, reply: &Reply) {
        self.0.lock().push(Exchange { request: request.clone(), reply: reply.clone() });
    }

    /// Scrubs only now, since a secret may be learned after it was first read.
    pub fn finish(&self, scrubber: &Scrubber) -> Recording {
        let scrub = |Exchange { request, reply }: &Exchange| Exchange {
            request: request.scrubbed(scrubber),
            reply: reply.as_ref().map(|text| scrubber.scrub(text)).map_err(|fault| fault.clone().scrubbed(scrubber)),
        };
        Recording { format: FORMAT, exchanges: self.0.lock().iter().map(scrub).collect() }
    }
}

/// A recording being played. Requests must come as they did then, and in that order.
///
/// Replies hold the mask where a secret stood, so intent has to say the same in order to be in sync.
#[derive(Clone)]
pub struct Replay(Arc<Mutex<Player>>);

struct Player {
    ahead: VecDeque<Exchange>,
    played: usize,
    scrubber: Scrubber,
    divergence: Option<Divergence>,
}

/// Where a provider left the recorded session. Requests are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Divergence {
    #[error("request {number} is {sent}, but the recording has {recorded}")]
    Differs { number: usize, sent: String, recorded: String },
    #[error("request {number} is {sent}, but the recording ends before it")]
    Extra { number: usize, sent: String },
    #[error("request {number} of the recording was never made: {recorded}")]
    Missing { number: usize, recorded: String },
}

impl Replay {
    /// Requests are scrubbed with `scrubber` before they are compared.
    pub fn new(recording: Recording, scrubber: Scrubber) -> Self {
        Self(Arc::new(Mutex::new(Player { ahead: recording.exchanges.into(), played: 0, scrubber, divergence: None })))
    }

    /// Whether all of the recording was played and nothing else, even if the provider ignored an error.
    pub fn finish(&self) -> Result<(), Divergence> {
        let player = self.0.lock();
        let missing =
            |next: &Exchange| Divergence::Missing { number: player.played + 1, recorded: show(&next.request) };
        player.divergence.clone().or_else(|| player.ahead.front().map(missing)).map_or(Ok(()), Err)
    }

    pub(super) fn answer(&self, request: &Request) -> Reply {
        let mut player = self.0.lock();
        player
            .next(request)
            .unwrap_or_else(|divergence| Err(Fault::Failed(player.divergence.get_or_insert(divergence).to_string())))
    }
}

impl Player {
    fn next(&mut self, request: &Request) -> Result<Reply, Divergence> {
        let (number, request) = (self.played + 1, request.scrubbed(&self.scrubber));
        if let Some(exchange) = self.ahead.pop_front_if(|next| next.request == request) {
            self.played = number;
            return Ok(exchange.reply);
        }
        let sent = show(&request);
        Err(match self.ahead.front() {
            Some(next) => Divergence::Differs { number, sent, recorded: show(&next.request) },
            None => Divergence::Extra { number, sent },
        })
    }
}

fn show(request: &Request) -> String {
    printable(&serde_json::to_string(request).unwrap_or_default())
}
