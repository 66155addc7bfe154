//! `rpc-error`.

use std::fmt;

use super::BASE;
use crate::yang::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorTag {
    BadAttribute,
    BadElement,
    DataExists,
    DataMissing,
    InUse,
    InvalidValue,
    LockDenied,
    MalformedMessage,
    MissingAttribute,
    MissingElement,
    OperationFailed,
    OperationNotSupported,
    ResourceDenied,
    UnknownAttribute,
    UnknownElement,
}

impl ErrorTag {
    /// The `error-type` and the `error-tag`.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::BadAttribute => ("protocol", "bad-attribute"),
            Self::BadElement => ("application", "bad-element"),
            Self::DataExists => ("application", "data-exists"),
            Self::DataMissing => ("application", "data-missing"),
            Self::InUse => ("protocol", "in-use"),
            Self::InvalidValue => ("application", "invalid-value"),
            Self::LockDenied => ("protocol", "lock-denied"),
            Self::MalformedMessage => ("rpc", "malformed-message"),
            Self::MissingAttribute => ("rpc", "missing-attribute"),
            Self::MissingElement => ("application", "missing-element"),
            Self::OperationFailed => ("application", "operation-failed"),
            Self::OperationNotSupported => ("protocol", "operation-not-supported"),
            Self::ResourceDenied => ("application", "resource-denied"),
            Self::UnknownAttribute => ("protocol", "unknown-attribute"),
            Self::UnknownElement => ("application", "unknown-element"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RpcError {
    tag: ErrorTag,
    message: String,
    path: String,
    info: Vec<Node>,
}

impl RpcError {
    pub(crate) fn new(tag: ErrorTag, message: impl Into<String>) -> Self {
        Self { tag, message: message.into(), path: String::new(), info: Vec::new() }
    }

    /// Puts a step in front of the path, as the error travels up the tree.
    pub(crate) fn below(mut self, step: &str) -> Self {
        self.path = format!("/{step}{}", self.path);
        self
    }

    pub(crate) fn with_info(self, name: &str, text: impl ToString) -> Self {
        self.with_detail(Node { text: text.to_string(), ..Node::new(BASE, name) })
    }

    pub(crate) fn with_detail(mut self, detail: Node) -> Self {
        self.info.push(detail);
        self
    }

    pub(crate) fn into_node(self) -> Node {
        let (layer, tag) = self.tag.names();
        let mut node = Node::new(BASE, "rpc-error")
            .with_leaf("error-type", layer)
            .with_leaf("error-tag", tag)
            .with_leaf("error-severity", "error");
        if !self.path.is_empty() {
            node = node.with_leaf("error-path", self.path);
        }
        node = node.with_leaf("error-message", self.message);
        if self.info.is_empty() {
            return node;
        }
        node.with(self.info.into_iter().fold(Node::new(BASE, "error-info"), Node::with))
    }
}

impl fmt::Display for RpcError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        write!(out, "{} ({})", self.message, self.tag.names().1)?;
        let mut details = self.info.iter().flat_map(|info| info.select("*/*"));
        details.try_for_each(|detail| write!(out, "; {}: {}", detail.name, detail.text))
    }
}

impl From<RpcError> for crate::Error {
    fn from(error: RpcError) -> Self {
        Self::Refused(error.to_string())
    }
}
