//! One device's run: fetch, diff, apply, verify, confirm, save.
//!
//! The operator and the command line are both fronts on [`Engine`]. What to write is decided in
//! `linecard_intent::plan`; this crate does the talking, to providers, devices and ledger stores.

mod books;
mod check;
mod connection;
mod crew;
mod engine;
mod expectation;
mod gate;
mod import;
mod job;
mod line;
mod lineup;
mod lookout;
mod lowering;
mod memo;
mod patience;
mod reading;
mod report;
mod review;
mod run;
mod snapshot;
mod store;
mod tape;
mod turnstile;
mod twins;

pub use books::blank_ledger;
pub use engine::{Engine, Ran};
pub use expectation::Expectation;
pub use gate::{Backlog, Errand, Gate, Passage, Passes, Progress, Trial};
pub use import::Imported;
pub use job::{Approval, DeviceId, Job, Mode};
pub use linecard_intent::{Absentees, Checked};
pub use linecard_transport::{Fence, Login};
pub use lineup::{Lineup, LineupError, Provider};
pub use lookout::{Alarm, Tidings, Watch};
pub use reading::Reading;
pub use report::{Attempt, ClaimReport, Contact, Fallback, FamilyReport, Identity, Phase, Report};
pub use review::{NativeRequests, Review, Showing};
pub use snapshot::DeviceSnapshot;
pub use store::{LedgerStore, StoreError};
pub use tape::{Endpoint, Tape};
