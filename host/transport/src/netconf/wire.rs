//! Framed messages over SSH.

use std::time::Duration;
use std::{iter, mem};

use tokio::sync::watch;

use super::MAX_REPLY_BYTES;
use super::framing::{Decoder, Framing};
use super::hello::{self, Hello};
use crate::ssh::{Peer, Pipe};
use crate::{Deadline, Deadlines, Error, Target};

const NUDGE_AFTER: Duration = Duration::from_secs(1);

/// A server that reads our hello and first request in one go may set the request aside, as the framing is about to
/// change, and not look at it until more input comes. netconfd does. So if the first request meets silence, the line
/// feed that begins the next chunk header is sent early. The bytes on the wire stay the same.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nudge {
    IfSilent,
    Sent,
    Needless,
}

pub(super) struct Wire {
    pipe: Pipe,
    framing: Framing,
    decoder: Decoder,
    nudge: Nudge,
}

impl Wire {
    pub(super) async fn open(target: &Target) -> Result<(Self, Peer, Hello), Error> {
        let (pipe, peer) = Pipe::open(target, "netconf").await?;
        let mut wire = Self {
            pipe,
            framing: Framing::EndOfMessage,
            decoder: Decoder::new(MAX_REPLY_BYTES),
            nudge: Nudge::Needless,
        };
        // Until the hellos are done, the connect deadline is the only one that counts.
        let deadlines = Deadlines { idle: target.deadlines.connect.saturating_mul(2), ..target.deadlines };
        let hello = Hello::parse(&wire.exchange(&hello::ours(), deadlines).await?)?;
        wire.framing = hello.framing()?;
        if wire.framing == Framing::Chunked {
            wire.nudge = Nudge::IfSilent;
        }
        Ok((wire, peer, hello))
    }

    pub(super) fn is_open(&self) -> bool {
        self.pipe.is_open()
    }

    /// Sends one message and receives one, in whichever order they complete.
    pub(super) async fn exchange(&mut self, message: &str, deadlines: Deadlines) -> Result<String, Error> {
        let framed = self.framing.encode(message);
        let nudge = mem::replace(&mut self.nudge, Nudge::Needless);
        let mut unsent = framed.as_bytes().get(usize::from(nudge == Nudge::Sent)..).unwrap_or_default();
        let mut received = None;
        loop {
            if received.is_none() {
                received = self.decoder.next(self.framing)?;
            }
            if let Some(bytes) = received.take_if(|_| unsent.is_empty()) {
                return Ok(into_text(bytes));
            }
            let may_nudge = nudge == Nudge::IfSilent && self.nudge != Nudge::Sent && unsent.is_empty();
            let progress = self.pipe.advance(&mut unsent, |bytes| self.decoder.feed(bytes));
            let progress = deadlines.enforce(Deadline::Idle, progress);
            if !may_nudge {
                progress.await?;
            } else if let Ok(outcome) = tokio::time::timeout(NUDGE_AFTER, progress).await {
                outcome?;
            } else {
                (unsent, self.nudge) = (b"\n", Nudge::Sent);
            }
        }
    }

    pub(super) async fn receive(&mut self, deadlines: Deadlines) -> Result<String, Error> {
        loop {
            if let Some(bytes) = self.decoder.next(self.framing)? {
                return Ok(into_text(bytes));
            }
            deadlines
                .enforce(Deadline::Idle, self.pipe.advance(&mut &[][..], |bytes| self.decoder.feed(bytes)))
                .await?;
        }
    }

    pub(super) fn arrivals(&self) -> watch::Receiver<()> {
        self.pipe.arrivals()
    }

    /// The whole messages that are here already.
    pub(super) fn arrived(&mut self) -> Result<Vec<String>, Error> {
        self.pipe.drain(|bytes| self.decoder.feed(bytes))?;
        iter::from_fn(|| self.decoder.next(self.framing).transpose()).map(|bytes| bytes.map(into_text)).collect()
    }

    pub(super) async fn close(self) {
        self.pipe.close().await;
    }
}

/// One description typed in Latin-1 years ago must not make the rest of a config unreadable.
fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
