//! What became of each leaf, in the words that status and plans use.

use std::fmt;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Change, ObjectName, Path, display};

/// Why a leaf differs from the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// The intent is not what was last applied.
    Intent,
    /// The intent is what was last applied, so the device moved.
    Drift,
    /// The leaf left the intent. It is deleted, or goes back to what stood before.
    Removal,
}

/// What is done about a difference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    /// Written and verified in this run.
    Applied,
    /// To be written. In a report: it would be, were this not a plan or a dry run.
    Planned,
    /// Drift that the policy only shows.
    Reported,
    /// Drift that came back so often that Linecard stopped reverting it.
    Contested,
    Held {
        reason: Arc<str>,
        expires: Timestamp,
    },
    /// The family was in sync under another provider, and this one is not approved.
    AwaitingApproval {
        digest: Arc<str>,
    },
    AwaitingPrerequisite(ObjectName),
    /// New intent that a rollout has not let through.
    AwaitingRollout,
    Failed(Failure),
}

/// A few words to follow a change, such as `held until 2027-01-01T00:00:00Z: cabling`.
impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Applied => f.write_str("applied"),
            Self::Planned => f.write_str("planned"),
            Self::Reported => f.write_str("reported only"),
            Self::Contested => f.write_str("no longer reverted, as it keeps coming back; edit the intent or sync"),
            Self::Held { reason, expires } => write!(f, "held until {expires}: {reason}"),
            Self::AwaitingApproval { digest } => write!(f, "held until provider {digest} is approved"),
            Self::AwaitingPrerequisite(object) => write!(f, "waiting for {object}"),
            Self::AwaitingRollout => f.write_str("held for its rollout"),
            Self::Failed(failure) => write!(f, "failed: {failure}"),
        }
    }
}

/// A change, with its secrets sealed, and what became of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub change: Change,
    pub cause: Cause,
    pub fate: Fate,
}

/// Names are stored in ledgers and shown as the reasons of conditions, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FailureKind {
    InvalidIntent,
    Unsupported,
    Refused,
    Busy,
    Unreachable,
    LoginRejected,
    HostKeyChanged,
    UntrustedCertificate,
    /// An older Device is the same switch.
    DuplicateDevice,
    /// It is not the switch that the Device names.
    WrongSerial,
    LedgerUnavailable,
    ProviderFailed,
    /// The sandbox stopped the provider.
    ProviderStopped,
    DoesNotConverge,
    RolledBack,
    /// The rollback timer of an interrupted run may still be running.
    TimerRunning,
    Lockout,
    /// Something that had to go first, or with it, did not.
    Blocked,
    NoTransaction,
    SaveFailed,
}

impl FailureKind {
    pub fn reason(self) -> String {
        format!("{self:?}")
    }
}

/// Its message holds no secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: Arc<str>,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string().into() }
    }
}

/// A leaf that an older claim wants otherwise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conflict {
    pub path: Path,
    pub wanted: Value,
    pub winner: ObjectName,
    pub winning: Value,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, wanted, winner, winning } = self;
        write!(f, "{path} cannot be {}: {winner} is older and sets it to {}", display(wanted), display(winning))
    }
}

/// A leaf that left the intent and stays on the device.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftBehind {
    pub path: Path,
    pub why: WhyLeft,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhyLeft {
    ChangedByHand,
    /// The entry holds this, which is not Linecard's.
    Holds(String),
    /// What stood before held this, which the provider has no key for.
    EarlierValuePartial(String),
    EarlierValueSecret,
    EarlierValueUnknown,
    UnknownToProvider,
}

impl fmt::Display for LeftBehind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} stays on the device: ", self.path)?;
        match &self.why {
            WhyLeft::ChangedByHand => f.write_str("it was changed by hand"),
            WhyLeft::Holds(child) => write!(f, "it holds {child}, which Linecard does not own"),
            WhyLeft::EarlierValuePartial(name) => write!(f, "what stood before held {name}, which cannot be written"),
            WhyLeft::EarlierValueSecret => f.write_str("what stood before was a secret, and was not kept"),
            WhyLeft::EarlierValueUnknown => f.write_str("the ledger that knew what stood before was lost"),
            WhyLeft::UnknownToProvider => f.write_str("the current provider does not know it"),
        }
    }
}
