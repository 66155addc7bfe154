//! Intent as pure data: layers, templates, leaves, ownership and redaction.
//!
//! Nothing here does I/O, reads a clock, or knows Kubernetes, WebAssembly or a vendor.

mod change;
mod claim;
mod marker;
mod path;
mod problem;
mod scrub;
pub mod template;
mod vault;
pub mod yaml;

pub use change::{Change, Goal, Impact, State, Unmodelled};
pub use claim::{Claim, DriftPolicy, Hold, Layer, Origin, Policy, Rank, SecretKeyRef, Secrets, Stage};
pub use path::{Key, Path, PathSyntaxError, Step};
pub use problem::{Field, ObjectName, Problem, ProblemKind, Segment, did_you_mean};
pub use scrub::Scrubber;
pub use vault::{Fingerprint, FingerprintKey, Forgotten, Vault, display};
