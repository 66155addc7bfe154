//! Sessions to network devices. Nothing here knows a vendor, and nothing a device sends is trusted.

mod backoff;
mod error;
mod fence;
pub mod gnmi;
pub mod https;
mod login;
pub mod netconf;
mod ssh;
mod target;
pub mod tls;

pub use error::{Deadline, Error, Reason, Refusal};
pub use fence::Fence;
pub use login::{Login, Transport};
pub use ssh::HostKey;
pub use target::{Credential, Deadlines, Target};

#[cfg(test)]
mod properties;
