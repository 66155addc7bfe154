//! Reads the device and plans each family.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use linecard_intent::plan::{Aim, Decision, FamilyPlan, Observed, Party, Seat, Terms, Unread, await_rollout, restrain};
use linecard_intent::{Cause, Change, Checked, Failure, FailureKind, Fate, Goal, Ledger, State, Vault};
use linecard_sandbox::{CallError, ProviderError, Reads};
use serde_json::Value;

use super::agenda::record_of;
use super::{Agenda, NewIntent, Run, safeguards};
use crate::crew::{call, is_busy, provider_failure};
use crate::lineup::Family;
use crate::{Approval, LedgerStore, Provider};

/// As providers gave them, secrets and all.
pub(super) type States = BTreeMap<String, Result<State, Failure>>;

/// Plans of the last pass that still stand, by family.
pub(super) type Calm = BTreeMap<String, (FamilyPlan, Draft)>;

#[derive(Default)]
pub(crate) struct Survey {
    /// In dependency order.
    pub(crate) plans: Vec<FamilyPlan>,
    /// One for each plan.
    pub(super) drafts: Vec<Draft>,
    pub(super) unread: Unread,
    pub(crate) reads: Reads,
}

/// A family's goal, state and changes with their secrets in the open. They only go back to the provider.
pub(super) struct Draft {
    pub(super) goal: Goal,
    pub(super) observed: Value,
    pub(super) changes: Vec<Change>,
}

impl<S: LedgerStore> Run<'_, '_, S> {
    pub(super) async fn fetch(&mut self) -> Result<States, Failure> {
        let wanted = self.agenda.surveyed();
        let name_unmodelled = self.agenda.parties.iter().any(|party| party.minds_unmodelled(&self.books.ledger));
        let mut states = States::new();
        for provider in self.job.lineup.providers() {
            let is_wanted = |family: &str| wanted.contains(family);
            let (names, answers) =
                self.crew.fetch((self.job, &self.line.device), provider, is_wanted, name_unmodelled).await;
            states.extend(names.into_iter().zip(self.unless_fatal(provider, answers).await?));
        }
        Ok(states)
    }

    /// Fails if any of a provider's answers tells of a lost session.
    pub(super) async fn unless_fatal<T>(
        &mut self,
        provider: &Provider,
        answers: Vec<Result<T, CallError>>,
    ) -> Result<Vec<Result<T, Failure>>, Failure> {
        let answers: Vec<_> =
            answers.into_iter().map(|it| it.map_err(|error| provider_failure(provider, &error))).collect();
        for failure in answers.iter().filter_map(|answer| answer.as_ref().err().cloned()).collect::<Vec<_>>() {
            self.ensure_alive(&failure).await?;
        }
        Ok(answers)
    }

    pub(super) async fn survey(&mut self, states: &States, calm: Calm) -> Survey {
        let mut ledger = std::mem::take(&mut self.books.ledger);
        let survey = self.plan(self.agenda, states, calm, &mut ledger).await;
        self.books.ledger = ledger;
        Survey { reads: self.link.take_reads(), ..survey }
    }

    /// Plans as if the dry runs were real, on a copy of the ledger.
    pub(super) async fn rehearse(&mut self, states: &States) -> Survey {
        if !self.agenda.parties.iter().any(Party::is_rehearsing) {
            return Survey::default();
        }
        let mut claims = self.job.claims.clone();
        claims.iter_mut().for_each(|claim| claim.policy.dry_run = false);
        let checked: Vec<Checked> = self.agenda.parties.iter().map(|party| party.intent.clone()).collect();
        let mut ledger = self.books.ledger.clone();
        let agenda = Agenda::of(&claims, self.job, &checked, &mut ledger);
        self.plan(&agenda, states, Calm::new(), &mut ledger).await
    }

    async fn plan(&mut self, agenda: &Agenda<'_>, states: &States, mut calm: Calm, ledger: &mut Ledger) -> Survey {
        let mut survey = Survey { unread: vec![BTreeMap::new(); agenda.parties.len()], ..Survey::default() };
        for family in self.job.lineup.families() {
            if let Some((plan, draft)) = calm.remove(&family.name) {
                survey.plans.push(plan);
                survey.drafts.push(draft);
                continue;
            }
            let seats = agenda.seats_in(&family.name);
            let Some(state) = states.get(&family.name).filter(|_| !seats.is_empty()) else { continue };
            let (planned, failures) = match state {
                Ok(state) => self.plan_family(family, state, &agenda.parties, seats, ledger).await,
                Err(failure) => (None, seats.into_iter().map(|seat| (seat, failure.clone())).collect()),
            };
            for (seat, failure) in failures {
                survey.unread.get_mut(seat).map(|unread| unread.insert(family.name.clone(), failure));
            }
            let Some((mut plan, draft)) = planned else { continue };
            plan.note_findings(ledger.families.entry(family.name.clone()).or_default());
            self.tally.halt_repeats(&plan, &agenda.parties, ledger);
            for (seat, party) in agenda.parties.iter().enumerate() {
                if let Some(failure) = safeguards::refusal(party, self.line.abilities) {
                    plan.withhold(&Fate::Failed(failure), |decision| decision.writer == seat);
                }
            }
            survey.plans.push(plan);
            survey.drafts.push(draft);
        }
        restrain(&mut survey.plans, &survey.unread, &agenda.parties, ledger);
        if agenda.new_intent == NewIntent::Withheld {
            await_rollout(&mut survey.plans);
        }
        survey
    }

    /// Intent that the provider rejects fails its own claim, not the others in the family.
    async fn plan_family(
        &mut self,
        family: &Family,
        state: &State,
        parties: &[Party<'_>],
        mut seats: Vec<Seat>,
        ledger: &mut Ledger,
    ) -> (Option<(FamilyPlan, Draft)>, Vec<(Seat, Failure)>) {
        let mut failures = Vec::new();
        let mut planned = self.draft(family, state, parties, &seats, ledger).await;
        let rejected = |it: &Failure| matches!(it.kind, FailureKind::InvalidIntent | FailureKind::Unsupported);
        if seats.len() > 1 && planned.as_ref().is_err_and(rejected) {
            for seat in std::mem::take(&mut seats) {
                match self.draft(family, state, parties, &[seat], ledger).await {
                    Ok(_) => seats.push(seat),
                    Err(failure) => failures.push((seat, failure)),
                }
            }
            planned = self.draft(family, state, parties, &seats, ledger).await;
        }
        if let Err(failure) = &planned {
            failures.extend(seats.into_iter().map(|seat| (seat, failure.clone())));
        }
        (planned.ok(), failures)
    }

    /// Plans one family with only `seats` active.
    async fn draft(
        &mut self,
        family: &Family,
        state: &State,
        parties: &[Party<'_>],
        seats: &[Seat],
        ledger: &mut Ledger,
    ) -> Result<(FamilyPlan, Draft), Failure> {
        let Family { name, provider, shape, needs } = family;
        let parties: Vec<_> =
            parties.iter().enumerate().map(|(seat, it)| Party { active: seats.contains(&seat), ..*it }).collect();
        let record = ledger.families.entry(name.clone()).or_default();
        let observed = Observed::new(name, shape, state, &parties, record, self.vault);
        let aim = Aim::new(name, shape, &parties, record, observed);
        let goal = unseal(aim.goal(), self.vault)?;
        let changes = call!(self.crew, provider, diff(&self.line.device, &goal, &state.config))
            .map_err(|error| self.explain(family, &error))?;

        let sealed = changes.iter().map(|change| aim.observed().seal_change(shape, change, self.vault)).collect();
        let approved = match &self.job.approval {
            Approval::Any => true,
            Approval::Digests(digests) => digests.contains(provider.digest()),
        };
        let terms = Terms {
            shape,
            needs,
            holds: &self.job.holds,
            provider: provider.digest(),
            approved,
            now: Timestamp::now(),
        };
        let plan = FamilyPlan::new(aim, sealed, &parties, record, &terms).map_err(|stray| {
            Failure::new(FailureKind::ProviderFailed, format!("provider {}: {stray}", provider.name()))
        })?;
        Ok((plan, Draft { goal, observed: state.config.clone(), changes }))
    }

    /// A provider's error, with the leaf that it blames and the place where that was set.
    pub(super) fn explain(&mut self, family: &Family, error: &CallError) -> Failure {
        let CallError::Provider(ProviderError::InvalidIntent { path, message }) = error else {
            return provider_failure(&family.provider, error);
        };
        let mut path = path.clone();
        family.shape.seal_path(&mut path, self.vault);
        let mut intents = self.agenda.parties.iter().filter_map(|party| party.intent.families.get(&family.name));
        let message = match intents.find_map(|intent| intent.leaves.get(&path)) {
            Some(leaf) => leaf.source.problem(message).to_string(),
            None if path.0.is_empty() => message.clone(),
            None => format!("{path}: {message}"),
        };
        Failure::new(FailureKind::InvalidIntent, message)
    }
}

fn unseal(goal: Goal, vault: &Vault) -> Result<Goal, Failure> {
    let forgotten = |error| Failure::new(FailureKind::InvalidIntent, error);
    let removals =
        goal.removals.iter().map(|path| vault.unseal_path(path)).collect::<Result<_, _>>().map_err(forgotten)?;
    Ok(Goal { desired: vault.unseal(goal.desired).map_err(forgotten)?, removals, family: goal.family })
}

/// One answer for each of `count` families, whether the call failed as a whole or not.
pub(crate) fn for_each<T>(
    count: usize,
    answers: Result<Vec<Result<T, ProviderError>>, CallError>,
) -> Vec<Result<T, CallError>> {
    match answers {
        Ok(answers) => answers.into_iter().map(|answer| answer.map_err(CallError::from)).collect(),
        Err(error) => (0..count).map(|_| Err(error.clone())).collect(),
    }
}

pub(crate) fn any_busy<T>(answers: &[Result<T, CallError>]) -> bool {
    answers.iter().any(|answer| answer.as_ref().is_err_and(is_busy))
}

impl Survey {
    /// The plans that had nothing to do, of the families that read `now` as they did `then`.
    pub(super) fn into_calm(self, then: &States, now: &States) -> Calm {
        let stands = |(plan, _): &(FamilyPlan, Draft)| {
            let is_read = self.unread.iter().all(|failures| !failures.contains_key(plan.family()));
            is_read && plan.is_calm() && then.get(plan.family()) == now.get(plan.family())
        };
        self.plans.into_iter().zip(self.drafts).filter(stands).map(|it| (it.0.family().to_owned(), it)).collect()
    }

    pub(super) fn plan(&self, family: &str) -> Option<&FamilyPlan> {
        self.plans.iter().find(|plan| plan.family() == family)
    }

    pub(super) fn unread(&self, seat: Seat, family: &str) -> Option<&Failure> {
        self.unread.get(seat)?.get(family)
    }

    fn is_partly_unread(&self, seat: Seat) -> bool {
        self.unread.get(seat).is_some_and(|families| !families.is_empty())
    }

    pub(super) fn has_failed(&self, seat: Seat) -> bool {
        let mut decisions = self.plans.iter().flat_map(|plan| owned(plan, seat));
        self.is_partly_unread(seat) || decisions.any(|it| matches!(it.difference.fate, Fate::Failed(_)))
    }

    /// Whether the claim has nothing left to write, drift aside.
    fn has_written_all(&self, seat: Seat) -> bool {
        !self.is_partly_unread(seat) && self.plans.iter().all(|plan| only_drift(plan, seat))
    }

    pub(super) fn has_applied_all(&self, seat: Seat) -> bool {
        self.has_written_all(seat) && self.plans.iter().all(|plan| plan.conflicts(seat).next().is_none())
    }

    /// Notes in the ledger what the last survey of a run shows to be over and done.
    pub(crate) fn settle(&self, agenda: &Agenda, ledger: &mut Ledger) {
        let unfinished: BTreeSet<Seat> =
            (0..agenda.parties.len()).filter(|seat| !self.has_written_all(*seat)).collect();
        self.plans.iter().for_each(|plan| plan.note_retired(&agenda.parties, &unfinished, ledger));
        for (seat, party) in agenda.parties.iter().enumerate().filter(|(_, party)| party.active) {
            let record = record_of(party, ledger);
            record.applied.retain(|family, _| party.intent.families.contains_key(family));
            for plan in self.plans.iter().filter(|plan| self.unread(seat, plan.family()).is_none()) {
                if owned(plan, seat).next().is_none() {
                    record.halts.remove(plan.family());
                }
                let applied = only_drift(plan, seat) && plan.conflicts(seat).next().is_none();
                if let Some(intent) = party.intent.families.get(plan.family()).filter(|_| applied) {
                    record.applied.insert(plan.family().to_owned(), intent.digest.clone());
                }
            }
        }
    }
}

pub(super) fn owned(plan: &FamilyPlan, seat: Seat) -> impl Iterator<Item = &Decision> {
    plan.decisions.iter().filter(move |decision| decision.owners.contains(&seat))
}

fn only_drift(plan: &FamilyPlan, seat: Seat) -> bool {
    owned(plan, seat).all(|decision| decision.difference.cause == Cause::Drift)
}
