//! The exchange of capabilities that opens a session.

use super::framing::Framing;
use super::{BASE_NAMESPACE, xml};
use crate::Error;

const BASE_1_0: &str = "urn:ietf:params:netconf:base:1.0";
const BASE_1_1: &str = "urn:ietf:params:netconf:base:1.1";

/// What a device can do to make a change safe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abilities {
    /// Edits are staged in a candidate datastore and take effect together.
    pub atomic: bool,
    /// A commit can undo itself unless it is confirmed in time.
    pub rollback_timer: bool,
}

pub(super) fn ours() -> String {
    let capabilities = format!("<capability>{BASE_1_0}</capability><capability>{BASE_1_1}</capability>");
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><hello xmlns="{BASE_NAMESPACE}"><capabilities>{capabilities}</capabilities></hello>"#
    )
}

/// The device's hello.
#[derive(Debug)]
pub(super) struct Hello {
    pub(super) capabilities: Vec<String>,
}

impl Hello {
    pub(super) fn parse(document: &str) -> Result<Self, Error> {
        let mut capabilities = Vec::new();
        let root = xml::walk(document, |_, element| {
            if element.name() == "capability" {
                capabilities.extend(element.text(document));
            }
        })
        .map_err(|cause| Error::Protocol(format!("the device's hello is not acceptable XML: {cause}")))?;
        if root.name() != "hello" {
            return Err(Error::Protocol("the device did not begin with a hello".into()));
        }
        Ok(Self { capabilities })
    }

    pub(super) fn framing(&self) -> Result<Framing, Error> {
        if self.lists(BASE_1_1) {
            Ok(Framing::Chunked)
        } else if self.lists(BASE_1_0) {
            Ok(Framing::EndOfMessage)
        } else {
            Err(Error::Unsupported("NETCONF 1.0 or 1.1".into()))
        }
    }

    pub(super) fn abilities(&self) -> Abilities {
        let atomic = self.offers("candidate:1.0");
        let confirms = self.offers("confirmed-commit:1.0") || self.cancels_commits();
        Abilities { atomic, rollback_timer: atomic && confirms }
    }

    pub(super) fn cancels_commits(&self) -> bool {
        self.offers("confirmed-commit:1.1")
    }

    pub(super) fn interleaves_notifications(&self) -> bool {
        self.offers("notification:1.0") && self.offers("interleave:1.0")
    }

    pub(super) fn writes_running(&self) -> bool {
        self.offers("writable-running:1.0")
    }

    pub(super) fn rolls_back_on_error(&self) -> bool {
        self.offers("rollback-on-error:1.0")
    }

    fn offers(&self, capability: &str) -> bool {
        self.lists(&format!("urn:ietf:params:netconf:capability:{capability}"))
    }

    fn lists(&self, uri: &str) -> bool {
        self.capabilities.iter().any(|listed| listed.split('?').next() == Some(uri))
    }
}
