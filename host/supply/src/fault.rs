//! Why a version cannot be used.

use linecard_sandbox::source::SourceError;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    /// A fixed word, for a condition.
    pub reason: &'static str,
    pub message: String,
    /// It may pass with none of the objects changing.
    pub passing: bool,
}

impl Fault {
    pub fn new(reason: &'static str, message: impl ToString) -> Self {
        Self { reason, message: message.to_string(), passing: false }
    }

    pub fn passing(reason: &'static str, message: impl ToString) -> Self {
        Self { passing: true, ..Self::new(reason, message) }
    }

    /// What is wrong in a registry may be put right there, with no event to tell of it.
    pub fn of_source(source: impl std::fmt::Display, error: &SourceError) -> Self {
        use SourceError::{NotFound, Registry, Unauthorized, Unreachable, Unsigned, WrongDigest, WrongSignature};
        let passing = matches!(
            error,
            Unreachable(_)
                | Registry(_)
                | Unauthorized
                | NotFound
                | Unsigned { .. }
                | WrongSignature { .. }
                | WrongDigest { .. }
        );
        Self { passing, ..Self::new(error.reason(), format!("{source}: {error}")) }
    }
}
