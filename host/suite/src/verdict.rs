//! What is asked of an example, and how it did.

use std::fmt;

/// In the order in which they are made. The first that fails ends the trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// The example is valid, differs from the device, and replaces nothing that could not be put back.
    Fits,
    Converges,
    SecondApplyIsEmpty,
    FetchedStatePlansNothing,
    DriftIsFound,
    /// Only for an example with an `update`.
    UpdateConverges,
    RemovalRestores,
    /// It fails in place of whichever check the sandbox stopped the provider in.
    BudgetsHold,
    /// Only for a recording.
    Replays,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fits => "fits the device",
            Self::Converges => "converges",
            Self::SecondApplyIsEmpty => "second apply is empty",
            Self::FetchedStatePlansNothing => "fetched state as intent plans nothing",
            Self::DriftIsFound => "drift is found and reverted",
            Self::UpdateConverges => "update converges",
            Self::RemovalRestores => "removal restores",
            Self::BudgetsHold => "budgets hold",
            Self::Replays => "follows the recording",
        })
    }
}

/// Its reasons hold no secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{check}: {}", reasons.join("; "))]
pub struct Flaw {
    pub check: Check,
    pub reasons: Vec<String>,
}

impl Flaw {
    pub(crate) fn new(check: Check, reason: impl ToString) -> Self {
        Self { check, reasons: vec![reason.to_string()] }
    }

    pub(crate) fn unless_empty(check: Check, reasons: Vec<String>) -> Result<(), Self> {
        if reasons.is_empty() { Ok(()) } else { Err(Self { check, reasons }) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    pub passed: Vec<Check>,
    pub flaw: Option<Flaw>,
    /// How the device now differs from what it was, or why that cannot be told.
    pub not_restored: Vec<String>,
    /// No session could be had, so nothing was tried.
    pub unreached: bool,
}

impl Verdict {
    pub(crate) fn failed(flaw: Flaw) -> Self {
        Self { flaw: Some(flaw), ..Self::default() }
    }

    pub(crate) fn unreached(flaw: Flaw) -> Self {
        Self { unreached: true, ..Self::failed(flaw) }
    }

    pub fn is_pass(&self) -> bool {
        self.flaw.is_none()
    }

    /// False when a person should look at the device before another example is tried on it.
    pub fn may_go_on(&self) -> bool {
        !self.unreached && self.not_restored.is_empty()
    }
}
