//! The last answer, which stands for as long as the job, the ledger and the device's replies do.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;

use jiff::Timestamp;
use linecard_sandbox::Reads;

use crate::{Gate, Job, Passage, Report};

/// A report with more differences than this is worked out again, not kept in memory.
const MAX_DIFFERENCES: usize = 256;

/// Keyed afresh in each process, since what it hashes includes secrets.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

pub(crate) fn fingerprint(value: &impl Hash) -> u64 {
    HASHER.hash_one(value)
}

pub(crate) struct Memo {
    pub(crate) reads: Reads,
    /// With a hash of what it answers. None if it is too large to keep, or tells of writes and so is not true twice.
    answer: Option<(u64, Answer)>,
    /// When a hold or a halt ends.
    pub(crate) until: Option<Timestamp>,
}

type Answer = (Report, Option<Passage>);

impl Memo {
    /// None for a run that read nothing, or in which something failed.
    pub(crate) fn of(
        asked: (&Job, Option<&Gate>),
        ledger: Option<&[u8]>,
        reads: Reads,
        answer @ (report, _): &Answer,
        until: Option<Timestamp>,
    ) -> Option<Self> {
        let families = || report.claims.iter().flat_map(|claim| &claim.families);
        let size: usize = families().map(|family| family.differences.len() + family.conflicts.len()).sum();
        let attempts = || report.claims.iter().filter_map(|claim| claim.attempt.as_ref());
        let has_failed =
            report.claims.iter().any(|it| it.failure.is_some()) || attempts().any(|it| it.failure.is_some());
        let is_kept = attempts().next().is_none() && size <= MAX_DIFFERENCES;
        (!has_failed && !reads.is_empty()).then(|| Self {
            reads,
            answer: is_kept.then(|| (fingerprint(&(asked, ledger)), answer.clone())),
            until,
        })
    }

    pub(crate) fn answer(
        &self,
        asked: (&Job, Option<&Gate>),
        ledger: Option<&[u8]>,
        now: Timestamp,
    ) -> Option<&Answer> {
        let (inputs, answer) = self.answer.as_ref().filter(|_| self.until.is_none_or(|until| now < until))?;
        (*inputs == fingerprint(&(asked, ledger))).then_some(answer)
    }
}
