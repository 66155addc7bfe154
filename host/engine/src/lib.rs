//! One device's run: fetch, diff, apply, verify, confirm, save.
//!
//! The operator and the command line are both fronts on [`Engine`]. What to write is decided in
//! `linecard_intent::plan`; this crate does the talking, to providers, devices and ledger stores.

mod books;
mod check;
mod connection;
mod crew;
mod engine;
mod job;
mod line;
mod lineup;
mod memo;
mod patience;
mod report;
mod run;
mod store;
mod twins;

pub use engine::Engine;
pub use job::{Approval, DeviceId, Job, Login, Mode};
pub use linecard_intent::{Absentees, Checked};
pub use lineup::{Lineup, LineupError, Provider};
pub use report::{Attempt, ClaimReport, Contact, Fallback, FamilyReport, Identity, Phase, Report};
pub use store::{LedgerStore, StoreError};
