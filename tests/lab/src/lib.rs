//! Simulated devices and a throwaway Kubernetes control plane, all on loopback.
//!
//! The lab stands in for hardware, so it must be able to prove a provider wrong. It shares no code or tables with the
//! providers or the transports, and refuses what the vendor's model refuses.
//!
//! ```
//! use linecard_lab::iosxe::{Options, Switch};
//! use linecard_lab::{Device, Effect, Fault, Rule, Step};
//!
//! let switch = Switch::start("sw1", Options::default())?;
//! switch.fault(Fault::At(Rule::new(Step::Edit, Effect::Refuse).touching("banner")))?;
//! assert_eq!(switch.values("hostname"), ["sw1"]);
//! # Ok::<(), linecard_lab::Error>(())
//! ```

mod background;
mod blank;
mod calls;
mod chassis;
mod cluster;
mod device;
pub mod eos;
mod error;
mod fault;
mod https;
pub mod iosxe;
mod journal;
mod manifest;
mod netconf;
pub mod nxos;
pub mod sonic;
mod wiring;
mod yang;

use std::fs::{self, OpenOptions};
use std::io::Write as _;
use std::os::unix::fs::OpenOptionsExt as _;
use std::path::Path;

pub use blank::{Blank, Booted};
pub use cluster::Cluster;
pub use device::{ClientCertificate, Device, Identity, Login, Stats};
use error::Attempt as _;
pub use error::{Error, Result};
pub use fault::{Effect, Fault, Rule, Step};
pub use manifest::{blank_manifest, manifest};

/// Writes a file that holds credentials, with the permissions `mode`. It appears whole or not at all.
pub fn write_private(path: &Path, text: &str, mode: u32) -> Result<()> {
    let draft = path.with_extension("draft");
    let file = OpenOptions::new().write(true).create(true).truncate(true).mode(mode).open(&draft);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes())).and_then(|()| fs::rename(&draft, path));
    written.attempt(format!("write {}", path.display()))
}
