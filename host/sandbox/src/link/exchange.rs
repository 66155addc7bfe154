//! A request and its reply, whatever the transport.

use linecard_intent::Scrubber;
use linecard_transport::Error;
use serde::{Deserialize, Serialize};

use super::NetconfRequest;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Request {
    Netconf(NetconfRequest),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Read,
    Write,
}

pub(crate) type Reply = Result<String, Fault>;

/// A failed request, as the provider hears of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fault {
    Refused(String),
    Busy(String),
    Unreachable(String),
    Failed(String),
}

impl Request {
    /// The payload in the device's own language.
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Netconf(request) => request.text(),
        }
    }

    pub(super) fn scrubbed(&self, scrubber: &Scrubber) -> Self {
        match self {
            Self::Netconf(request) => Self::Netconf(request.scrubbed(scrubber)),
        }
    }

    /// The answer of a device that carried out this write.
    pub(super) fn acknowledgement(&self) -> String {
        match self {
            Self::Netconf(request) => request.acknowledgement(),
        }
    }
}

impl Fault {
    pub(crate) fn no_device() -> Self {
        Self::Unreachable("there is no session to a device".into())
    }

    pub(crate) fn message(&self) -> &str {
        let (Self::Refused(text) | Self::Busy(text) | Self::Unreachable(text) | Self::Failed(text)) = self;
        text
    }

    pub(super) fn scrubbed(mut self, scrubber: &Scrubber) -> Self {
        let (Self::Refused(text) | Self::Busy(text) | Self::Unreachable(text) | Self::Failed(text)) = &mut self;
        *text = scrubber.scrub(text);
        self
    }
}

impl From<&Error> for Fault {
    fn from(error: &Error) -> Self {
        let text = error.to_string();
        match error {
            Error::Refused(_) => Self::Refused(text),
            Error::Busy(_) => Self::Busy(text),
            Error::Unreachable(_) | Error::Timeout { .. } | Error::Protocol(_) => Self::Unreachable(text),
            _ => Self::Failed(text),
        }
    }
}
