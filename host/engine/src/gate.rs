//! Keeping new intent from a device until a rollout lets it through.

use linecard_intent::{Cause, Checked, Failure, FailureKind, Fate, Health};
use serde::{Deserialize, Serialize};

use crate::{ClaimReport, Contact, FamilyReport, Phase, Report};

/// Intent is named by [`Passage::intent`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gate {
    pub passes: Passes,
    pub trial: Option<Trial>,
}

/// The intent that needs no admission.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Passes {
    Nothing,
    /// What the device has had in full, and is owed again if it is replaced.
    Only(String),
    AllBut(String),
}

/// The device's part in a rollout. Its checkpoint is kept for as long as gates have this.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trial {
    pub ticket: String,
    /// An earlier trial that the device has not recovered from. Its checkpoint is then the one to hold it against.
    pub follows: Option<String>,
    pub errand: Errand,
    pub reads_state: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Errand {
    /// Takes a checkpoint if it may, and applies this intent once it has one.
    Change {
        intent: String,
        may_begin: bool,
    },
    /// Goes back to the checkpoint.
    Restore,
    /// Compares the device's links and sessions with the checkpoint.
    Watch,
    Rest,
}

/// What a run behind a gate found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    /// A digest of all that the claims ask for. A claim with a fault counts as what it last asked.
    pub intent: String,
    pub backlog: Backlog,
    /// None unless the trial has a checkpoint.
    pub progress: Option<Progress>,
}

/// What lies between a device and its intent, drift aside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Backlog {
    /// Every claim has been given all that it asks for.
    Settled,
    /// There is nothing to write, though some claim may be at fault, paused or in conflict.
    Empty,
    Changes(usize),
    /// By a hold, or for a provider's approval.
    Held(String),
    Failed(String),
    Unknown(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// What is left of the errand.
    pub left: Backlog,
    /// None if the device was not asked, or not reached.
    pub health: Option<Health>,
}

impl Passes {
    pub(crate) fn lets_through(&self, intent: &str) -> bool {
        match self {
            Self::Nothing => false,
            Self::Only(only) => only == intent,
            Self::AllBut(barred) => barred != intent,
        }
    }
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Settled | Self::Empty)
    }

    pub(crate) fn of<'a>(report: &Report, claims: impl Iterator<Item = Option<&'a Checked>>) -> Self {
        if let Contact::Failed(failure) = &report.contact {
            return Self::Unknown(failure.to_string());
        }
        let (mut changes, mut held) = (0, None);
        for (claim, intent) in report.claims.iter().zip(claims).filter_map(|(claim, it)| Some((claim, it?))) {
            let failed = |failure: &Failure| Self::Failed(format!("{}: {failure}", claim.object));
            if let Some(failure) = claim.attempt.as_ref().and(claim.failure.as_ref()) {
                return failed(failure);
            }
            for family in &claim.families {
                let is_new = intent.families.get(&family.family).map(|it| &it.digest) != family.applied_digest.as_ref();
                if let Some(failure) = family.failure.as_ref().filter(|_| is_new && family.differences.is_empty()) {
                    return failed(failure);
                }
                for fate in unwritten(family).map(|it| &it.fate) {
                    match fate {
                        Fate::Failed(failure) if failure.kind == FailureKind::Busy => held = Some(failure.to_string()),
                        Fate::Failed(failure) => return failed(failure),
                        Fate::Planned | Fate::AwaitingRollout => changes += 1,
                        fate => held = Some(fate.to_string()),
                    }
                }
            }
        }
        held.map_or(if changes == 0 { Self::Empty } else { Self::Changes(changes) }, Self::Held)
    }
}

fn unwritten(family: &FamilyReport) -> impl Iterator<Item = &linecard_intent::Difference> {
    family.differences.iter().filter(|it| it.cause != Cause::Drift && it.fate != Fate::Applied)
}

impl Report {
    /// To a run on earlier intent, adds what a plan of the current intent found still to be done.
    pub(crate) fn with_backlog(mut self, plan: Report, is_recalled: impl Iterator<Item = bool>) -> Self {
        let claims = self.claims.iter_mut().zip(plan.claims).zip(is_recalled);
        claims.filter(|(_, is_recalled)| *is_recalled).for_each(|((claim, planned), _)| claim.add_backlog(planned));
        self
    }
}

impl ClaimReport {
    fn add_backlog(&mut self, planned: Self) {
        self.applied_digest = planned.applied_digest.filter(|_| self.applied_digest.is_some());
        self.problems = planned.problems;
        for mut planned in planned.families {
            let Some(family) = self.families.iter_mut().find(|it| it.family == planned.family) else { continue };
            let waiting: Vec<_> = unwritten(&planned).cloned().collect();
            if !waiting.is_empty() || planned.phase >= Phase::Conflict {
                family.phase = family.phase.max(planned.phase);
                family.failure = family.failure.take().or(planned.failure);
                self.phase = self.phase.max(family.phase);
            }
            family.differences.extend(waiting);
            family.conflicts = planned.conflicts;
            family.fields.append(&mut planned.fields);
        }
        if !self.problems.is_empty() {
            self.phase = Phase::Failed;
        }
    }
}
