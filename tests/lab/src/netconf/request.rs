//! What a client may ask.

use std::time::Duration;

use super::{BASE, ErrorTag, RpcError, SessionId};
use crate::yang::Node;
use crate::yang::edit::Operation;

const USUAL_TIMEOUT_SECONDS: u32 = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Store {
    Running,
    Candidate,
}

pub(crate) enum Request<'a> {
    Get {
        filter: Option<&'a Node>,
    },
    GetConfig {
        source: Store,
        filter: Option<&'a Node>,
    },
    Edit(Edit<'a>),
    Lock(Store),
    Unlock(Store),
    Validate(Store),
    Commit(Commit<'a>),
    CancelCommit {
        persist_id: Option<&'a str>,
    },
    Discard,
    Close,
    Kill(SessionId),
    /// An operation from outside the base namespace.
    Vendor(&'a Node),
}

pub(crate) struct Edit<'a> {
    pub target: Store,
    pub default: Operation,
    pub test_only: bool,
    pub config: &'a Node,
}

pub(crate) struct Commit<'a> {
    /// Present in a confirmed commit.
    pub timeout: Option<Duration>,
    pub persist: Option<&'a str>,
    pub persist_id: Option<&'a str>,
}

impl<'a> Request<'a> {
    pub(crate) fn read(rpc: &'a Node) -> Result<Self, RpcError> {
        let ([operation], "rpc", BASE) = (rpc.children.as_slice(), rpc.name.as_str(), &*rpc.namespace) else {
            return Err(RpcError::new(ErrorTag::MalformedMessage, "expected an rpc with one operation"));
        };
        if rpc.attribute("message-id").is_none() {
            return Err(RpcError::new(ErrorTag::MissingAttribute, "the rpc has no message-id"));
        }
        if *operation.namespace != *BASE {
            return Ok(Self::Vendor(operation));
        }
        let persist_id = word(operation, "persist-id");
        Ok(match operation.name.as_str() {
            "get" => Self::Get { filter: filter(operation)? },
            "get-config" => Self::GetConfig { source: store(operation, "source")?, filter: filter(operation)? },
            "edit-config" => Self::Edit(edit(operation)?),
            "lock" => Self::Lock(store(operation, "target")?),
            "unlock" => Self::Unlock(store(operation, "target")?),
            "validate" => Self::Validate(store(operation, "source")?),
            "commit" => {
                Self::Commit(Commit { timeout: timeout(operation)?, persist: word(operation, "persist"), persist_id })
            }
            "cancel-commit" => Self::CancelCommit { persist_id },
            "discard-changes" => Self::Discard,
            "close-session" => Self::Close,
            "kill-session" => Self::Kill(number(required(operation, "session-id")?)?),
            other => return Err(RpcError::unsupported(other)),
        })
    }
}

impl RpcError {
    pub(crate) fn unsupported(what: &str) -> Self {
        Self::new(ErrorTag::OperationNotSupported, format!("{what} is not supported"))
    }
}

fn word<'a>(operation: &'a Node, name: &str) -> Option<&'a str> {
    operation.text_at(name).map(str::trim)
}

fn required<'a>(operation: &'a Node, name: &str) -> Result<&'a Node, RpcError> {
    let missing = || RpcError::new(ErrorTag::MissingElement, format!("{name} is missing"));
    operation.child(name).ok_or_else(|| missing().with_info("bad-element", name))
}

fn number(leaf: &Node) -> Result<u32, RpcError> {
    let invalid = || RpcError::new(ErrorTag::InvalidValue, format!("{} cannot be \"{}\"", leaf.name, leaf.text));
    leaf.text.trim().parse().ok().filter(|number| *number > 0).ok_or_else(invalid)
}

fn store(operation: &Node, role: &str) -> Result<Store, RpcError> {
    match required(operation, role)?.children.first().map_or("", |store| &store.name) {
        "running" => Ok(Store::Running),
        "candidate" => Ok(Store::Candidate),
        other => Err(RpcError::unsupported(&format!("the {role} \"{other}\""))),
    }
}

fn filter(operation: &Node) -> Result<Option<&Node>, RpcError> {
    if let Some(mode) = word(operation, "with-defaults").filter(|mode| *mode != "explicit") {
        return Err(RpcError::unsupported(&format!("with-defaults {mode}")));
    }
    let filter = operation.child("filter");
    match filter.and_then(|filter| filter.attribute("type")) {
        None | Some("subtree") => Ok(filter),
        Some(other) => Err(RpcError::unsupported(&format!("a filter of type {other}"))),
    }
}

fn edit(operation: &Node) -> Result<Edit<'_>, RpcError> {
    let option = |name, allowed: &[&str]| match word(operation, name) {
        Some(value) if !allowed.contains(&value) => Err(RpcError::unsupported(&format!("{name} {value}"))),
        value => Ok(value),
    };
    option("error-option", &["stop-on-error", "rollback-on-error"])?;
    let test_only = option("test-option", &["test-then-set", "set", "test-only"])? == Some("test-only");
    let default = match option("default-operation", &["merge", "replace", "none"])? {
        Some("replace") => Operation::Replace,
        Some("none") => Operation::None,
        _ => Operation::Merge,
    };
    Ok(Edit { target: store(operation, "target")?, default, test_only, config: required(operation, "config")? })
}

fn timeout(commit: &Node) -> Result<Option<Duration>, RpcError> {
    let seconds = commit.child("confirm-timeout").map_or(Ok(USUAL_TIMEOUT_SECONDS), number)?;
    Ok(commit.has("confirmed").then(|| Duration::from_secs(seconds.into())))
}
