//! What a run read, kept small enough to ask again whether anything changed.

use std::fmt;

use sha2::{Digest as _, Sha256};

use super::{Reply, Request};

/// Some read requests, and one hash of all their replies.
#[derive(Clone, PartialEq, Eq)]
pub struct Reads {
    pub(super) requests: Vec<Request>,
    pub(super) replies: [u8; 32],
}

impl Reads {
    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }
}

impl Default for Reads {
    fn default() -> Self {
        ReadLog::default().finish()
    }
}

/// A filter can name a list entry by a key that is a secret.
impl fmt::Debug for Reads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} reads with replies {}", self.requests.len(), hex::encode(self.replies))
    }
}

#[derive(Default)]
pub(super) struct ReadLog {
    requests: Vec<Request>,
    replies: ReplyHash,
}

impl ReadLog {
    pub(super) fn note(&mut self, request: Request, reply: &Reply) {
        self.replies.add(reply);
        self.requests.push(request);
    }

    pub(super) fn finish(mut self) -> Reads {
        self.requests.shrink_to_fit();
        Reads { requests: self.requests, replies: self.replies.finish() }
    }
}

#[derive(Default)]
pub(super) struct ReplyHash(Sha256);

impl ReplyHash {
    pub(super) fn add(&mut self, reply: &Reply) {
        let text = reply.as_deref().unwrap_or_else(|fault| fault.message());
        self.0.update([u8::from(reply.is_ok())]);
        self.0.update(text.len().to_le_bytes());
        self.0.update(text);
    }

    pub(super) fn finish(self) -> [u8; 32] {
        self.0.finalize().into()
    }
}
