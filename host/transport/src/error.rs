use std::fmt;
use std::time::Duration;

/// Why talking to a device failed.
///
/// The text of [`Error::Busy`] and [`Error::Refused`] is the device's own and may echo secrets from the request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// No connection could be made, or it was lost.
    #[error("{0}")]
    Unreachable(String),

    /// The session is closed. If the request was a write, the device may have carried it out.
    #[error("the {deadline} timeout of {after:?} ran out")]
    Timeout { deadline: Deadline, after: Duration },

    /// Trying again soon may lock the account.
    #[error("the device rejected the login of user {username:?}")]
    LoginRejected { username: String },

    #[error("the device's host key is {found}, not the trusted {expected}; the credential was not sent")]
    HostKeyChanged { expected: String, found: String },

    #[error("the device's certificate, {found}, is not trusted: {reason}; the credential was not sent")]
    UntrustedCertificate { found: String, reason: String },

    #[error("no SSH {purpose} algorithm in common: the device offers {}; we offer {}", theirs.join(", "), ours.join(", "))]
    NoCommonAlgorithm { purpose: &'static str, ours: Vec<String>, theirs: Vec<String> },

    /// The device refused for a reason that passes, such as a lock held by someone else.
    #[error("the device is busy: {0}")]
    Busy(Refusal),

    #[error("the device refused the request: {0}")]
    Refused(Refusal),

    #[error("the rollback timer of {0:?} ran out before the commit was confirmed")]
    ConfirmedTooLate(Duration),

    /// The device lacks something that the request needs.
    #[error("the device does not offer {0}")]
    Unsupported(String),

    /// The device broke the protocol, and the session is closed.
    #[error("protocol error: {0}")]
    Protocol(String),

    #[error("the device's reply is larger than the limit of {limit} bytes")]
    TooLarge { limit: usize },

    /// The request was not sent.
    #[error("invalid request: {0}")]
    InvalidRequest(String),

    /// A key, a certificate or a pin cannot be used. The device was not contacted.
    #[error("{0}")]
    InvalidTarget(String),
}

/// Which of the [`Deadlines`](crate::Deadlines) ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deadline {
    Connect,
    Idle,
    Operation,
}

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Connect => "connect",
            Self::Idle => "idle",
            Self::Operation => "operation",
        })
    }
}

/// Everything a device said in refusing one request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub reasons: Vec<Reason>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reasons: Vec<_> = self.reasons.iter().map(Reason::to_string).collect();
        f.write_str(&reasons.join("; "))
    }
}

/// One error of a [`Refusal`]: in NETCONF, one `<rpc-error>`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reason {
    /// The protocol's own code, such as `invalid-value`.
    pub tag: String,
    pub message: Option<String>,
    /// The session that holds the lock in the way.
    pub holder: Option<u32>,
    /// Every other field by name, in the device's order.
    pub details: Vec<(String, String)>,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.tag.is_empty() { "error" } else { &self.tag })?;
        match self.holder {
            // RFC 6241, section 7.5, reserves zero for this.
            Some(0) => f.write_str(", held outside NETCONF")?,
            Some(session) => write!(f, ", held by session {session}")?,
            None => {}
        }
        if let Some(message) = &self.message {
            write!(f, ": {message}")?;
        }
        if !self.details.is_empty() {
            let details: Vec<_> = self.details.iter().map(|(name, text)| format!("{name}: {text}")).collect();
            write!(f, " ({})", details.join(", "))?;
        }
        Ok(())
    }
}
