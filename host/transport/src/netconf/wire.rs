//! Framed messages over SSH.

use super::MAX_REPLY_BYTES;
use super::framing::{Decoder, Framing};
use super::hello::{self, Hello};
use crate::ssh::{Peer, Pipe};
use crate::{Deadline, Deadlines, Error, Target};

pub(super) struct Wire {
    pipe: Pipe,
    framing: Framing,
    decoder: Decoder,
}

impl Wire {
    pub(super) async fn open(target: &Target) -> Result<(Self, Peer, Hello), Error> {
        let (pipe, peer) = Pipe::open(target, "netconf").await?;
        let mut wire = Self { pipe, framing: Framing::EndOfMessage, decoder: Decoder::new(MAX_REPLY_BYTES) };
        // Until the hellos are done, the connect deadline is the only one that counts.
        let deadlines = Deadlines { idle: target.deadlines.connect.saturating_mul(2), ..target.deadlines };
        let hello = Hello::parse(&wire.exchange(&hello::ours(), deadlines).await?)?;
        wire.framing = hello.framing()?;
        Ok((wire, peer, hello))
    }

    pub(super) fn is_open(&self) -> bool {
        self.pipe.is_open()
    }

    /// Sends one message and receives one, in whichever order they complete.
    pub(super) async fn exchange(&mut self, message: &str, deadlines: Deadlines) -> Result<String, Error> {
        let framed = self.framing.encode(message);
        let mut unsent = framed.as_bytes();
        let mut received = None;
        loop {
            if received.is_none() {
                received = self.decoder.next(self.framing)?;
            }
            if let Some(bytes) = received.take_if(|_| unsent.is_empty()) {
                return Ok(into_text(bytes));
            }
            let progress = self.pipe.advance(&mut unsent, |bytes| self.decoder.feed(bytes));
            deadlines.enforce(Deadline::Idle, progress).await?;
        }
    }

    pub(super) async fn close(self) {
        self.pipe.close().await;
    }
}

/// One description typed in Latin-1 years ago must not make the rest of a config unreadable.
fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
