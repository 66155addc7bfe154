//! An HTTP client for one device, which logs in as a [`Scheme`] says.

mod client;
mod grant;
mod location;
mod message;
mod scheme;
mod session;

pub use self::grant::ReadGrant;
pub use self::location::Location;
pub use self::message::{Method, Request, Response};
pub use self::scheme::{Carrier, EnableSlot, LoginRequest, Scheme, TokenLogin, TokenRequest};
pub use self::session::Session;

/// The largest body that a device may send.
pub const MAX_REPLY_BYTES: usize = 64 << 20;

#[cfg(test)]
mod properties;
