//! Sends a batch, reads it back, and books the result.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use linecard_intent::plan::{Batch, Decision, FamilyPlan, Seat, Write};
use linecard_intent::{Failure, FailureKind, Halt};
use linecard_sandbox::Verdict;

use super::Run;
use super::agenda::record_of;
use super::survey::{Draft, Survey, any_busy, for_each};
use super::tally::{does_not_converge, owners};
use crate::crew::call;
use crate::lineup::Family;
use crate::patience::Patience;
use crate::{LedgerStore, Lineup};

/// How long a failed write rests. The cause may be put right on the device, so it is tried again.
const REST: SignedDuration = SignedDuration::from_secs(30);

/// One write of a batch, with all that belongs to it.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) family: &'a Family,
    pub(super) plan: &'a FamilyPlan,
    pub(super) draft: &'a Draft,
    pub(super) write: &'a Write,
}

impl<'a> Piece<'a> {
    fn of(write: &'a Write, survey: &'a Survey, lineup: &'a Lineup) -> Option<Self> {
        let (plan, draft) = survey.plans.get(write.plan).zip(survey.drafts.get(write.plan))?;
        Some(Self { family: lineup.family(plan.family())?, plan, draft, write })
    }

    pub(super) fn decisions(self) -> impl Iterator<Item = &'a Decision> + Clone {
        self.plan.select(self.write)
    }
}

/// Each family's read-back.
pub(super) type Verdicts = BTreeMap<String, Result<Verdict, Failure>>;

impl<S: LedgerStore> Run<'_, '_, S> {
    /// An error ends the run. Any other failure becomes a halt, which the next pass respects.
    pub(super) async fn write(&mut self, survey: &Survey, batch: &Batch) -> Result<(), Failure> {
        let pieces: Vec<Piece> = batch.writes.iter().filter_map(|it| Piece::of(it, survey, &self.job.lineup)).collect();
        let saved = self.saved_seats();
        for piece in &pieces {
            piece.plan.note_sending(piece.write, &self.agenda.parties, &mut self.books.ledger);
        }
        self.books.keep().await?;
        let landed = match batch.transaction.filter(|_| self.line.abilities.atomic) {
            Some(seat) => self.write_as_one(seat, &pieces).await?,
            None => self.write_one_by_one(&pieces).await?,
        };
        let touched = owners(pieces.iter().take(landed).flat_map(|piece| piece.decisions()));
        for party in saved.difference(&touched).filter_map(|seat| self.agenda.parties.get(*seat)) {
            record_of(party, &mut self.books.ledger).unsaved = false;
        }
        Ok(())
    }

    /// The active claims with nothing to save. A write that does not land leaves them so.
    fn saved_seats(&self) -> BTreeSet<Seat> {
        let saved = |object| self.books.ledger.claims.get(object).is_some_and(|record| !record.unsaved);
        let parties = self.agenda.parties.iter().enumerate();
        parties.filter(|(_, party)| party.active && saved(&party.claim.object)).map(|(seat, _)| seat).collect()
    }

    /// Stops at the first failure, so that the device is read before anything more is written.
    /// Returns how many pieces may have landed.
    async fn write_one_by_one(&mut self, pieces: &[Piece<'_>]) -> Result<usize, Failure> {
        let (mut taken, mut doubtful) = (Vec::new(), 0);
        for &piece in pieces {
            let Err(failure) = self.commit_alone(piece).await else {
                self.tally.note_sent(piece.plan, piece.write);
                taken.push(piece);
                continue;
            };
            doubtful = usize::from(failure.kind == FailureKind::ProviderStopped);
            self.take_refusal(&[piece], piece, &failure).await?;
            break;
        }
        let verdicts = self.verify(&taken).await.inspect_err(|failure| self.note_failed(&taken, failure))?;
        taken.iter().for_each(|&piece| self.book(piece, &verdicts));
        Ok(taken.len() + doubtful)
    }

    /// Decides what follows when `culprit`, one of `pieces` that were sent together, did not go through.
    pub(super) async fn take_refusal(
        &mut self,
        pieces: &[Piece<'_>],
        culprit: Piece<'_>,
        failure: &Failure,
    ) -> Result<(), Failure> {
        let alive = self.ensure_alive(failure).await;
        if alive.is_ok() {
            let limit = self.job.login.deadlines().lock;
            let writers: BTreeSet<Seat> = culprit.decisions().map(|decision| decision.writer).collect();
            if failure.kind == FailureKind::Busy {
                if self.patience.get_or_insert_with(|| Patience::new(limit)).wait().await {
                    return Ok(());
                }
            } else if writers.len() > 1 {
                self.apart.extend(writers);
                return Ok(());
            }
            self.halt_for_a_while(culprit.plan, culprit.decisions(), failure);
        }
        pieces.iter().for_each(|piece| self.tally.note_tried(piece.plan, piece.write));
        self.note_failed(pieces, failure);
        alive
    }

    pub(super) async fn apply(&mut self, piece: Piece<'_>, transaction: Option<&str>) -> Result<(), Failure> {
        let Draft { goal, observed, changes } = piece.draft;
        let chosen: Vec<_> =
            piece.plan.to_send(piece.write).into_iter().filter_map(|it| changes.get(it).cloned()).collect();
        tracing::debug!(family = piece.family.name, changes = chosen.len(), "applying");
        call!(self.crew, &piece.family.provider, apply(&self.line.device, goal, observed, &chosen, transaction))
            .map_err(|error| self.explain(piece.family, &error))
    }

    pub(super) async fn verify(&mut self, pieces: &[Piece<'_>]) -> Result<Verdicts, Failure> {
        let creates = |it: &Decision| it.path().is_entry() && it.difference.change.after.is_some();
        let name_unmodelled = pieces.iter().flat_map(|piece| piece.decisions()).any(creates);
        let mut verdicts = Verdicts::new();
        for provider in self.job.lineup.providers() {
            let served = pieces.iter().filter(|piece| piece.family.is_served_by(provider));
            let goals: BTreeMap<_, _> = served.map(|it| (it.family.name.clone(), it.draft.goal.clone())).collect();
            let (names, goals): (Vec<_>, Vec<_>) = goals.into_iter().unzip();
            if goals.is_empty() {
                continue;
            }
            let mut patience = Patience::new(self.job.login.deadlines().lock);
            let answers = loop {
                let answers = for_each(
                    goals.len(),
                    call!(self.crew, provider, verify(&self.line.device, &goals, name_unmodelled)),
                );
                if !any_busy(&answers) || !patience.wait().await {
                    break answers;
                }
            };
            verdicts.extend(names.into_iter().zip(self.unless_fatal(provider, answers).await?));
        }
        Ok(verdicts)
    }

    /// The changes of `piece` that the read-back still shows.
    pub(super) fn unconverged<'a>(&mut self, piece: Piece<'a>, verdict: &Verdict) -> Vec<&'a Decision> {
        let (shape, observed) = (&piece.family.shape, piece.plan.aim().observed());
        let remaining: Vec<_> =
            verdict.remaining.iter().map(|it| observed.seal_change(shape, it, self.vault)).collect();
        piece.plan.unconverged(piece.write, shape, &remaining)
    }

    /// Notes what the read-back bears out as applied, and halts the rest.
    pub(super) fn book(&mut self, piece: Piece<'_>, verdicts: &Verdicts) {
        let Piece { family, plan, .. } = piece;
        let verdict = match verdicts.get(&family.name) {
            Some(Ok(verdict)) => verdict,
            Some(Err(failure)) => return self.halt_for_a_while(plan, piece.decisions(), failure),
            None => return,
        };
        let unconverged = self.unconverged(piece, verdict);
        for decision in unconverged.iter().rev() {
            self.halt(plan, [*decision].into_iter(), &Halt { failure: does_not_converge(decision, ""), until: None });
        }
        let failed: BTreeSet<usize> = unconverged.iter().map(|decision| decision.position).collect();
        let verified = piece.decisions().filter(|decision| !failed.contains(&decision.position));
        let after = plan.aim().observed().then(&family.shape, &verdict.state, self.vault);
        let record = self.books.ledger.families.entry(family.name.clone()).or_default();
        plan.note_verified(verified.clone(), &family.shape, &after, record, Timestamp::now());
        self.tally.note_applied(&family.name, verified);
    }

    pub(super) fn note_failed(&mut self, pieces: &[Piece<'_>], failure: &Failure) {
        self.tally.note_failed(pieces.iter().flat_map(|piece| piece.decisions()), failure);
    }

    pub(super) fn halt_for_a_while<'a>(
        &mut self,
        plan: &FamilyPlan,
        decisions: impl Iterator<Item = &'a Decision> + Clone,
        failure: &Failure,
    ) {
        self.halt(plan, decisions, &Halt { failure: failure.clone(), until: Some(Timestamp::now() + REST) });
    }

    /// Keeps the writers of `decisions` from writing this family.
    pub(super) fn halt<'a>(
        &mut self,
        plan: &FamilyPlan,
        decisions: impl Iterator<Item = &'a Decision> + Clone,
        halt: &Halt,
    ) {
        let writers: BTreeSet<Seat> = decisions.clone().map(|decision| decision.writer).collect();
        for party in writers.into_iter().filter_map(|seat| self.agenda.parties.get(seat)) {
            record_of(party, &mut self.books.ledger).halts.insert(plan.family().to_owned(), halt.clone());
        }
        self.tally.note_failed(decisions, &halt.failure);
    }
}
