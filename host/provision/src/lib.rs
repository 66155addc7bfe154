//! First boot: takes a blank switch as far as its first login.
//!
//! ```text
//! DHCP -> script (TFTP or HTTP) -> hello: a token and the image -> config: once for each token -> report
//! ```
//!
//! [`record`] decides, from the Device alone, what a switch may have and what its request changes. The servers keep
//! nothing that a switch depends on, so any replica can answer and a restart loses nothing. Scripts and DHCP options
//! come from providers, and Devices come through a [`Fleet`].

mod day_zero;
mod desk;
pub mod dhcp;
mod error;
mod fleet;
mod http;
mod kits;
mod limit;
mod options;
mod password;
mod protocol;
pub mod record;
mod seats;
mod service;
mod strangers;
mod tftp;
mod url;

pub use day_zero::DayZero;
pub use error::Error;
pub use fleet::{Fleet, FleetError, Recorded};
pub use kits::Kits;
pub use options::Options;
pub use protocol::Identity;
pub use record::expectation;
pub use service::Service;
pub use url::{Host, ServerUrl};
