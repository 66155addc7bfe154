//! What a run read, kept small enough to ask again whether anything changed.

use std::fmt;

use twox_hash::XxHash3_128;

use super::{Reply, Request};

/// Some read requests, and one hash of all their replies.
#[derive(Clone, PartialEq, Eq)]
pub struct Reads {
    pub(super) requests: Vec<Request>,
    pub(super) replies: u128,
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
        write!(f, "{} reads", self.requests.len())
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

/// It need not withstand forgery, as a device that would hide a change could as well send its old reply.
#[derive(Default)]
pub(super) struct ReplyHash(u128);

impl ReplyHash {
    pub(super) fn add(&mut self, reply: &Reply) {
        let text = reply.as_deref().unwrap_or_else(|fault| fault.message());
        let parts = [self.0, reply.is_ok().into(), XxHash3_128::oneshot(text.as_bytes())];
        self.0 = XxHash3_128::oneshot(parts.map(u128::to_le_bytes).as_flattened());
    }

    pub(super) fn finish(self) -> u128 {
        self.0
    }
}
