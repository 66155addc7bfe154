//! Tells each claim how the run went for it.

use std::collections::BTreeSet;
use std::time::Duration;

use linecard_intent::plan::{Party, Seat};
use linecard_intent::{
    Cause, ClaimRecord, Difference, DriftPolicy, Failure, FailureKind, Fate, Ledger, LeftBehind, Model, Path, Step,
    WhyLeft,
};

use super::agenda::awaits_save;
use super::survey::{Survey, owned};
use super::{Agenda, Outcome, safeguards};
use crate::{ClaimReport, Contact, FamilyReport, Job, Phase, Report};

pub(crate) fn report(job: &Job, agenda: &Agenda, ledger: &Ledger, outcome: &Outcome) -> Report {
    let blank = ClaimRecord::default();
    let claims = agenda.parties.iter().zip(&agenda.families).enumerate().map(|(seat, (party, families))| {
        let record = ledger.claims.get(&party.claim.object).unwrap_or(&blank);
        let survey = if party.claim.policy.dry_run { &outcome.rehearsal } else { &outcome.survey };
        let fault = match &outcome.contact {
            Contact::Failed(failure) if failure.kind == FailureKind::LedgerUnavailable => Some(failure),
            Contact::Failed(failure) => Some(failure).filter(|_| agenda.seat_needs_device(seat, job, ledger)),
            Contact::NotNeeded | Contact::Reached(_) => None,
        };
        Account { job, seat, party, record, survey, outcome, fault }.claim(families, awaits_save(party, ledger))
    });
    Report { contact: outcome.contact.clone(), claims: claims.collect(), duration: Duration::ZERO, retry_after: None }
}

/// A run, as one claim saw it.
struct Account<'a> {
    job: &'a Job,
    seat: Seat,
    party: &'a Party<'a>,
    record: &'a ClaimRecord,
    survey: &'a Survey,
    outcome: &'a Outcome,
    /// What ended the run, if this claim depended on it.
    fault: Option<&'a Failure>,
}

impl Account<'_> {
    fn claim(&self, concerned: &BTreeSet<String>, awaits_save: bool) -> ClaimReport {
        let Party { claim, intent, active } = *self.party;
        let mut names: BTreeSet<&String> = concerned.iter().chain(self.record.left_behind.keys()).collect();
        if !intent.problems.is_empty() {
            names = claim.families.keys().collect();
        }
        let mut names: Vec<&String> = names.into_iter().collect();
        names.sort_by_key(|name| self.job.lineup.families().position(|family| family.name == **name));
        let families: Vec<_> = names.into_iter().map(|name| self.family(name)).collect();

        let save_failure = self.outcome.save_failure.as_ref().filter(|_| awaits_save);
        let worst = families.iter().map(|family| family.phase).chain(save_failure.map(|_| Phase::Failed)).max();
        let done = self.fault.is_none() && self.survey.has_applied_all(self.seat);
        // A claim with a problem is given nothing to do, which does not mean that it has nothing to take back.
        let is_stuck = !intent.problems.is_empty() && !concerned.is_empty();
        let mut attempt = self.outcome.tally.attempts.get(&self.seat).cloned();
        if let Some(attempt) = attempt.as_mut().filter(|attempt| attempt.failure.is_none()) {
            attempt.failure = save_failure.or(self.fault).cloned();
        }
        let fallbacks = self.outcome.abilities.map(|abilities| safeguards::fallbacks(self.party, abilities));
        ClaimReport {
            object: claim.object.clone(),
            phase: worst.unwrap_or(Phase::InSync).max(self.standing()),
            problems: intent.problems.clone(),
            failure: self.fault.or(save_failure).filter(|_| intent.problems.is_empty()).cloned(),
            families,
            fallbacks: fallbacks.unwrap_or_default(),
            attempt,
            applied_digest: (active && done && !self.party.is_removing()).then(|| intent.digest.clone()),
            released: self.party.is_removing() && (claim.policy.dry_run || (done && !awaits_save && !is_stuck)),
        }
    }

    /// The best phase that the claim can be in, whatever its families show.
    fn standing(&self) -> Phase {
        let claim = self.party.claim;
        let paused =
            claim.policy.drift == DriftPolicy::Pause && self.record.applied_edition.as_ref() == Some(&claim.edition);
        match self.fault {
            _ if !self.party.intent.problems.is_empty() => Phase::Failed,
            Some(fault) if fault.kind == FailureKind::DuplicateDevice => Phase::Conflict,
            Some(_) => Phase::Unknown,
            None if paused => Phase::Paused,
            None => Phase::InSync,
        }
    }

    fn family(&self, name: &str) -> FamilyReport {
        let plan = self.survey.plan(name);
        let standing = plan.into_iter().flat_map(|plan| owned(plan, self.seat)).map(|decision| &decision.difference);
        let applied = self.outcome.tally.applied.get(&(self.seat, name.to_owned())).into_iter().flatten();
        let differences: Vec<Difference> = applied.chain(standing).cloned().collect();
        let conflicts: Vec<_> = plan.into_iter().flat_map(|plan| plan.conflicts(self.seat)).cloned().collect();

        let failed =
            differences.iter().find_map(|it| if let Fate::Failed(failure) = &it.fate { Some(failure) } else { None });
        // With the device out of reach, a change that was given up on is still worth telling of.
        let halt = self.record.halts.get(name).filter(|halt| self.fault.is_some() && halt.until.is_none());
        let failure = self.survey.unread(self.seat, name).or(failed).or(halt.map(|halt| &halt.failure)).cloned();
        let phases = differences.iter().map(phase_of).chain(conflicts.first().map(|_| Phase::Conflict));
        let phase = phases.chain(failure.as_ref().map(|_| Phase::Failed)).fold(self.standing(), Phase::max);

        let provider = self.job.lineup.provider_of(name);
        let mut left_behind = self.record.left_behind.get(name).cloned().unwrap_or_default();
        if provider.is_none() && self.party.intent.problems.is_empty() {
            left_behind = vec![LeftBehind { path: Path(vec![Step::member(name)]), why: WhyLeft::UnknownToProvider }];
        }
        // A claim that cannot be checked may not be on record, and status must go on showing what it did.
        let shown = self.party.claim.shown_applied.get(name).filter(|_| self.standing() >= Phase::Unknown);
        let intent = self.party.intent.families.get(name).filter(|_| self.party.claim.model == Model::Common);
        let paths = differences.iter().map(|it| &it.change.path).chain(conflicts.iter().map(|it| &it.path));
        let field = |path: &Path| Some((path.clone(), intent?.leaves.get(path)?.source.field.clone()));
        let source =
            |path: &Path| Some((path.clone(), self.party.intent.families.get(name)?.leaves.get(path)?.source.clone()));
        let drifted = differences.iter().filter(|it| it.cause == Cause::Drift).map(|it| &it.change.path);
        FamilyReport {
            sources: drifted.filter_map(source).collect(),
            fields: paths.filter_map(field).collect(),
            family: name.to_owned(),
            phase,
            provider_digest: provider.map(|provider| provider.digest().to_owned()),
            failure,
            differences,
            conflicts,
            left_behind,
            applied_digest: self.record.applied.get(name).or(shown).cloned(),
        }
    }
}

fn phase_of(difference: &Difference) -> Phase {
    match &difference.fate {
        Fate::Applied => Phase::InSync,
        Fate::Failed(_) => Phase::Failed,
        Fate::Held { .. } | Fate::AwaitingApproval { .. } | Fate::AwaitingRollout => Phase::Held,
        Fate::Reported | Fate::Contested => Phase::Drifted,
        Fate::Planned | Fate::AwaitingPrerequisite(_) if difference.cause == Cause::Drift => Phase::Drifted,
        Fate::Planned | Fate::AwaitingPrerequisite(_) => Phase::Pending,
    }
}
