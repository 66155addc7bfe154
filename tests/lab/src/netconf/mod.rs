//! The server's side of NETCONF (RFC 6241 and 6242), as far as it is the same for every vendor.

mod datastores;
mod error;
mod request;
mod wire;

pub(crate) use datastores::{Datastores, SessionId};
pub(crate) use error::{ErrorTag, RpcError};
pub(crate) use request::{Commit, Edit, Request, Store};
pub(crate) use wire::Wire;

pub(crate) const BASE: &str = "urn:ietf:params:xml:ns:netconf:base:1.0";
pub(crate) const BASE_1_0: &str = "urn:ietf:params:netconf:base:1.0";
pub(crate) const BASE_1_1: &str = "urn:ietf:params:netconf:base:1.1";
