//! Checks on the XML that callers hand in, and the envelope that it goes into.

use std::fmt;

use roxmltree::Document;

use super::framing::END_OF_MESSAGE;
use super::{BASE_NAMESPACE, xml};
use crate::Error;

/// The largest filter, config or operation that is sent.
pub const MAX_REQUEST_BYTES: usize = 64 << 20;

/// The base protocol, and the extensions that lock, edit or subscribe. The session keeps track of such things itself.
const PROTOCOL_NAMESPACES: &[&str] =
    &["urn:ietf:params:xml:ns:netconf:", "urn:ietf:params:xml:ns:yang:ietf-netconf-nmda"];

/// The name of an RPC. It displays as `{namespace}name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RpcName {
    pub namespace: String,
    pub name: String,
}

impl RpcName {
    /// Checks `operation` as [`check_fragment`] does, and that it is a single element.
    pub fn of(operation: &str) -> Result<Self, Error> {
        inspect(operation, |envelope| {
            let mut elements = envelope.children().filter(roxmltree::Node::is_element);
            let (Some(element), None) = (elements.next(), elements.next()) else {
                return Err(invalid("an RPC must be exactly one element"));
            };
            let name = element.tag_name();
            Ok(Self { namespace: name.namespace().unwrap_or_default().into(), name: name.name().into() })
        })
    }

    /// Whether this is an operation of NETCONF itself. Devices take a name in no namespace for one.
    pub fn is_protocol_operation(&self) -> bool {
        let namespace = self.namespace.trim();
        namespace.is_empty() || PROTOCOL_NAMESPACES.iter().any(|prefix| namespace.starts_with(prefix))
    }
}

impl fmt::Display for RpcName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}{}", self.namespace, self.name)
    }
}

/// Checks that `fragment` is a run of well-formed elements, which cannot close the element or the message around it.
pub fn check_fragment(fragment: &str) -> Result<(), Error> {
    inspect(fragment, |_| Ok(()))
}

fn inspect<T>(fragment: &str, read: impl FnOnce(roxmltree::Node<'_, '_>) -> Result<T, Error>) -> Result<T, Error> {
    if fragment.len() > MAX_REQUEST_BYTES {
        return Err(invalid(format_args!("it is larger than the limit of {MAX_REQUEST_BYTES} bytes")));
    }
    // Well-formed XML can hold the delimiter in an attribute or a comment.
    if fragment.contains(END_OF_MESSAGE) {
        return Err(invalid(format_args!("it contains the message delimiter {END_OF_MESSAGE}")));
    }
    // A fragment that closes its envelope leaves a second root or a stray end tag behind.
    let text = envelope(0, fragment);
    // The strict parser recurses, so the depth is checked first.
    xml::walk(&text, |_, _| {}).map_err(invalid)?;
    let document = Document::parse(&text).map_err(invalid)?;
    if document.descendants().any(|node| node.is_pi()) {
        return Err(invalid("it contains a processing instruction"));
    }
    let root = document.root_element();
    if root.children().any(|node| node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty())) {
        return Err(invalid("it has text outside any element"));
    }
    read(root)
}

pub(super) fn envelope(message_id: u64, operation: &str) -> String {
    format!(r#"<rpc message-id="{message_id}" xmlns="{BASE_NAMESPACE}" xmlns:nc="{BASE_NAMESPACE}">{operation}</rpc>"#)
}

fn invalid(cause: impl fmt::Display) -> Error {
    Error::InvalidRequest(cause.to_string())
}
