//! Sessions to network devices. Nothing here knows a vendor, and nothing a device sends is trusted.

mod backoff;
mod error;
pub mod netconf;
mod ssh;
mod target;

pub use error::{Deadline, Error, Reason, Refusal};
pub use ssh::HostKey;
pub use target::{Credential, Deadlines, Target};
