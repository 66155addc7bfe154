//! What HTTPS and gNMI share: the target, whom to trust, and the connection.

mod dial;
mod health;
mod target;
mod verify;

pub(crate) use self::dial::{Dialer, Stream};
pub(crate) use self::health::Health;
pub use self::target::{Account, ClientCertificate, Pin, Target, Tls, Trust};
