//! The last answer, which stands for as long as the job, the ledger and the device's replies do.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;

use jiff::Timestamp;
use linecard_intent::Claim;
use linecard_sandbox::Reads;

use crate::{ClaimReport, FamilyReport, Gate, Job, Mode, Passage, Phase, Report};

/// A report with more differences than this is worked out again, not kept in memory.
const MAX_DIFFERENCES: usize = 256;

/// Keyed afresh in each process, since what it hashes includes secrets.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

pub(crate) fn fingerprint(value: &impl Hash) -> u64 {
    HASHER.hash_one(value)
}

pub(crate) struct Memo {
    pub(crate) reads: Reads,
    /// With a hash of what it answers. None if it is too large to keep, or the next run's cannot be told from it.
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
        (report, passage): (&Report, Option<&Passage>),
        until: Option<Timestamp>,
    ) -> Option<Self> {
        let families = || report.claims.iter().flat_map(|claim| &claim.families);
        let size: usize = families().map(|family| family.differences.len() + family.conflicts.len()).sum();
        let attempts = || report.claims.iter().filter_map(|claim| claim.attempt.as_ref());
        let has_failed =
            report.claims.iter().any(|it| it.failure.is_some()) || attempts().any(|it| it.failure.is_some());
        let answer = match attempts().next() {
            None => (size <= MAX_DIFFERENCES).then(|| (report.clone(), passage.cloned())),
            Some(_) => in_sync_again(report).filter(|_| passage.is_none()).map(|report| (report, None)),
        };
        (!has_failed && !reads.is_empty()).then(|| Self {
            reads,
            answer: answer.map(|answer| (question(asked, ledger), answer)),
            until,
        })
    }

    pub(crate) fn answer(
        &self,
        asked: (&Job, Option<&Gate>),
        ledger: Option<&[u8]>,
        now: Timestamp,
    ) -> Option<&Answer> {
        let (answered, answer) = self.answer.as_ref().filter(|_| self.until.is_none_or(|until| now < until))?;
        (*answered == question(asked, ledger)).then_some(answer)
    }
}

/// Leaves out what a job only carries in case the ledger is lost, since each run that writes changes that.
fn question((job, gate): (&Job, Option<&Gate>), ledger: Option<&[u8]>) -> u64 {
    let Job {
        device,
        login,
        known_host_key: _,
        expected,
        lineup,
        approval,
        claims,
        absentees,
        secrets,
        holds,
        mode,
        fence,
        attended,
    } = job;
    let claims = claims.iter().map(|claim| {
        let Claim {
            object,
            uid,
            edition,
            model,
            families,
            layers,
            problems,
            rests_on,
            policy,
            stage,
            prerequisite,
            retry,
            shown_applied,
        } = claim;
        // A plan leaves a lost ledger lost.
        let shown_applied = (*mode == Mode::Plan).then_some(shown_applied);
        (
            (object, uid, edition, model, families, layers),
            (problems, rests_on, policy, stage, prerequisite, retry, shown_applied),
        )
    });
    let terms = (lineup, approval, absentees, secrets, holds, mode, fence, attended);
    fingerprint(&(device, login, expected, terms, Vec::from_iter(claims), gate, ledger))
}

/// What the next run would report, if the writes of this one left every claim in sync and no family on its way out.
fn in_sync_again(report: &Report) -> Option<Report> {
    let is_settled = |claim: &ClaimReport| {
        claim.phase == Phase::InSync
            && claim.applied_digest.is_some()
            && claim.families.iter().all(|family| family.applied_digest.is_some())
    };
    let unwritten = |family: &FamilyReport| FamilyReport {
        family: family.family.clone(),
        phase: family.phase,
        provider_digest: family.provider_digest.clone(),
        failure: None,
        differences: Vec::new(),
        conflicts: Vec::new(),
        left_behind: family.left_behind.clone(),
        fields: BTreeMap::new(),
        sources: BTreeMap::new(),
        applied_digest: family.applied_digest.clone(),
    };
    let claims = report.claims.iter().map(|claim| {
        is_settled(claim).then(|| ClaimReport {
            object: claim.object.clone(),
            problems: Vec::new(),
            failure: None,
            families: claim.families.iter().map(unwritten).collect(),
            fallbacks: claim.fallbacks.clone(),
            attempt: None,
            applied_digest: claim.applied_digest.clone(),
            ..*claim
        })
    });
    Some(Report { contact: report.contact.clone(), claims: claims.collect::<Option<_>>()?, ..*report })
}
