//! Intent as pure data: layers, templates, leaves, ownership and redaction.
//!
//! Nothing here does I/O, reads a clock, or knows Kubernetes, WebAssembly or a vendor.

mod admit;
mod change;
mod claim;
pub mod common;
mod conceal;
mod leaves;
mod ledger;
mod marker;
mod merge;
mod outcome;
mod path;
pub mod plan;
mod problem;
mod quotation;
mod scrub;
mod shape;
mod stand_in;
pub mod template;
mod validate;
mod vault;
mod vitals;
pub mod yaml;

pub use admit::admit;
pub use change::{Change, Goal, Impact, State, Unmodelled};
pub use claim::{Claim, DriftPolicy, Hold, Layer, Model, Origin, Policy, Rank, SecretKeyRef, Secrets, Stage};
pub use conceal::{Concealer, masked, masked_path};
pub use leaves::{DEVICE_DEFAULTS, Leaves, assemble, flatten, locate};
pub use ledger::{Checkpoint, ClaimRecord, FamilyRecord, Halt, Ledger, Standing};
pub use merge::{FamilyIntent, Leaf, Source, digest, merge};
pub use outcome::{Cause, Conflict, Difference, Failure, FailureKind, Fate, LeftBehind, WhyLeft};
pub use path::{Key, Path, PathSyntaxError, Step};
pub use plan::{Absentees, Checked};
pub use problem::{Field, ObjectName, Problem, ProblemKind, Segment, did_you_mean};
pub use scrub::Scrubber;
pub use shape::{SchemaError, Shape};
pub use stand_in::{SecretIndex, StandIns};
pub use vault::{Fingerprint, FingerprintKey, Forgotten, Vault, display, holds_secret, redacted};
pub use vitals::{Health, Sign, Vitals};
