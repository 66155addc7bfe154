//! A NETCONF client (RFC 6241) over SSH (RFC 6242).

mod framing;
mod hello;
#[cfg(test)]
mod properties;
mod reply;
mod request;
mod session;
mod subscription;
mod transaction;
mod wire;
mod xml;

pub use self::hello::Abilities;
pub use self::request::{MAX_REQUEST_BYTES, RpcName, check_fragment};
pub use self::session::Session;
pub use self::subscription::{Notifications, Subscription};
pub use self::xml::{MAX_ATTRIBUTES, MAX_DEPTH};
pub use crate::{Credential, Deadlines, Target};

pub const BASE_NAMESPACE: &str = "urn:ietf:params:xml:ns:netconf:base:1.0";

/// The largest message that a device may send.
pub const MAX_REPLY_BYTES: usize = 64 << 20;
