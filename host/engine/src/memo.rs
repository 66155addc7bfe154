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
    inputs: u64,
    pub(crate) reads: Reads,
    pub(crate) answer: (Report, Option<Passage>),
    /// When a hold or a halt ends.
    pub(crate) until: Option<Timestamp>,
}

impl Memo {
    /// None for a run that is not worth keeping, or whose report is not true a second time.
    pub(crate) fn of(
        asked: (&Job, Option<&Gate>),
        ledger: Option<&[u8]>,
        reads: Reads,
        answer @ (report, _): &(Report, Option<Passage>),
        until: Option<Timestamp>,
    ) -> Option<Self> {
        let families = || report.claims.iter().flat_map(|claim| &claim.families);
        let size: usize = families().map(|family| family.differences.len() + family.conflicts.len()).sum();
        let eventful = report.claims.iter().any(|claim| claim.attempt.is_some() || claim.failure.is_some());
        (!eventful && !reads.is_empty() && size <= MAX_DIFFERENCES).then(|| Self {
            inputs: fingerprint(&(asked, ledger)),
            reads,
            answer: answer.clone(),
            until,
        })
    }

    pub(crate) fn answers(&self, asked: (&Job, Option<&Gate>), ledger: Option<&[u8]>, now: Timestamp) -> bool {
        self.until.is_none_or(|until| now < until) && self.inputs == fingerprint(&(asked, ledger))
    }
}
