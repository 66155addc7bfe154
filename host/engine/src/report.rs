//! What a run found and did. Nothing here holds a secret, and no list here is capped.

use std::collections::BTreeMap;
use std::time::Duration;

use linecard_intent::{
    Cause, Conflict, Difference, Failure, Fate, Field, LeftBehind, ObjectName, Path, Problem, Source,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub contact: Contact,
    /// In the order of the job's claims.
    pub claims: Vec<ClaimReport>,
    pub duration: Duration,
    /// When to run again, if that should be sooner than the claims' own intervals.
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Contact {
    /// No claim had anything to read or write.
    NotNeeded,
    Reached(Identity),
    /// The run could not start or finish. Each claim that needed the device has this failure too.
    Failed(Failure),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub host_key: Option<String>,
    pub release: Option<String>,
    pub model: Option<String>,
    pub serial: Option<String>,
}

/// Ordered from best to worst, so a claim is in the worst phase of its families.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Phase {
    InSync,
    Paused,
    Drifted,
    /// There is intent to write, and the run is a plan, or it waits for prerequisites.
    Pending,
    /// A hold, a rollout or a provider that awaits approval keeps changes back.
    Held,
    Conflict,
    /// The device could not be read.
    Unknown,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClaimReport {
    pub object: ObjectName,
    pub phase: Phase,
    /// Faults in what the user wrote. With any, nothing was done for this claim.
    pub problems: Vec<Problem>,
    /// What went wrong beyond any one family, such as a lost session or a failed save.
    pub failure: Option<Failure>,
    /// In dependency order. Includes a family that left the claim while it has anything to tell.
    pub families: Vec<FamilyReport>,
    /// Guarantees that the claim asks for and that this device cannot give.
    pub fallbacks: Vec<Fallback>,
    /// Present when this run tried to write for the claim.
    pub attempt: Option<Attempt>,
    /// The `Checked::digest` of the intent, when all of it has been applied. It may have drifted since.
    pub applied_digest: Option<String>,
    /// The claim is being deleted and has nothing left to do, so its finalizer may go.
    pub released: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FamilyReport {
    pub family: String,
    pub phase: Phase,
    pub provider_digest: Option<String>,
    pub failure: Option<Failure>,
    /// What this run applied, then what still differs.
    pub differences: Vec<Difference>,
    pub conflicts: Vec<Conflict>,
    pub left_behind: Vec<LeftBehind>,
    /// For a claim in the common model, the field behind each leaf that differs or is in conflict.
    pub fields: BTreeMap<Path, Field>,
    /// Where each leaf that has drifted was set.
    pub sources: BTreeMap<Path, Source>,
    /// The family's intent as last applied in full. Give it back in `Claim::shown_applied`.
    pub applied_digest: Option<String>,
}

impl FamilyReport {
    /// The drift that is still on the device.
    pub fn drift(&self) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(|it| it.cause == Cause::Drift && it.fate != Fate::Applied)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fallback {
    /// Families are written one by one.
    Transaction,
    /// Nothing rolls a bad change back.
    RollbackTimer,
    /// A revision is brought back write by write, and may stop part of the way.
    AtomicRollback,
}

/// The writes of one run for one claim, for the audit trail.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub families: Vec<String>,
    /// The changes sent. An entry that is created or removed counts once, with all that is in it.
    pub operations: usize,
    /// The first thing that went wrong. None when everything was applied.
    pub failure: Option<Failure>,
}
