//! A request and its reply, whatever the transport.

use std::borrow::Cow;

use linecard_intent::Scrubber;
use linecard_transport::{Error, Transport, https};
use serde::{Deserialize, Serialize};

use super::{GnmiRequest, NetconfRequest, gnmi, http};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Request {
    Netconf(NetconfRequest),
    Http(https::Request),
    Gnmi(GnmiRequest),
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
    pub(crate) fn transport(&self) -> Transport {
        match self {
            Self::Netconf(_) => Transport::Netconf,
            Self::Http(_) => Transport::Http,
            Self::Gnmi(_) => Transport::Gnmi,
        }
    }

    /// The payload in the device's own language.
    pub(crate) fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Netconf(request) => request.text().into(),
            Self::Http(request) => http::text(request).into(),
            Self::Gnmi(request) => request.text().into(),
        }
    }

    pub(super) fn scrubbed(&self, scrubber: &Scrubber) -> Self {
        match self {
            Self::Netconf(request) => Self::Netconf(request.scrubbed(scrubber)),
            Self::Http(request) => Self::Http(http::scrubbed(request, scrubber)),
            Self::Gnmi(request) => Self::Gnmi(request.scrubbed(scrubber)),
        }
    }

    /// The answer of a device that carried out this write.
    pub(super) fn acknowledgement(&self) -> String {
        match self {
            Self::Netconf(request) => request.acknowledgement(),
            Self::Http(_) => http::ACKNOWLEDGEMENT.into(),
            Self::Gnmi(_) => gnmi::ACKNOWLEDGEMENT.into(),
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
            Error::Unreachable(_)
            | Error::Timeout { .. }
            | Error::Protocol(_)
            | Error::LoginRejected { .. }
            | Error::UntrustedCertificate { .. } => Self::Unreachable(text),
            _ => Self::Failed(text),
        }
    }
}
