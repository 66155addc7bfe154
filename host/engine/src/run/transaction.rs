//! Commits: of one write by itself, or of a whole claim under the device's rollback timer.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use linecard_intent::plan::Seat;
use linecard_intent::{Failure, FailureKind, Halt};

use super::agenda::record_of;
use super::tally::{WAITS, does_not_converge};
use super::write::{Piece, Verdicts};
use super::{Run, safeguards};
use crate::LedgerStore;
use crate::connection::{Step, transport_failure};
use crate::crew::{call, provider_failure};

/// Allows for the device's clock, and for the time that it takes to roll back.
const TIMER_MARGIN: Duration = Duration::from_secs(10);

/// The name of the provider's own transaction. None where the transport's steps are all there is.
type Name = Option<String>;

impl<S: LedgerStore> Run<'_, '_, S> {
    pub(super) async fn commit_alone(&mut self, piece: Piece<'_>) -> Result<(), Failure> {
        let name = self.begin().await?;
        let mut outcome = self.apply(piece, name.as_deref()).await;
        if outcome.is_ok() {
            outcome = self.commit(&name, None).await;
        }
        if outcome.is_err() {
            self.abort(&name).await;
        }
        outcome
    }

    /// Returns how many pieces may have landed: all or none.
    pub(super) async fn write_as_one(&mut self, seat: Seat, pieces: &[Piece<'_>]) -> Result<usize, Failure> {
        let (Some(party), Some(&first)) = (self.agenda.parties.get(seat), pieces.first()) else { return Ok(0) };
        let name = match self.begin().await {
            Ok(name) => name,
            Err(failure) => return self.take_refusal(pieces, first, &failure).await.map(|()| 0),
        };
        for &piece in pieces {
            if let Err(failure) = self.apply(piece, name.as_deref()).await {
                self.abort(&name).await;
                return self.take_refusal(pieces, piece, &failure).await.map(|()| 0);
            }
        }
        let changes = pieces.iter().map(|piece| piece.write.decisions.len()).sum();
        let timer = safeguards::timer(party, self.line.abilities, changes);
        if let Some(timer) = timer {
            // Stored first: if this change cuts us off, or we crash, nobody will be there to note it.
            self.presume_rolled_back(seat, pieces, Some(timer));
            if let Err(failure) = self.books.keep().await {
                self.abort(&name).await;
                self.presume_rolled_back(seat, pieces, None);
                return Err(failure);
            }
        }
        let sent = Instant::now();
        let committed = self.commit(&name, timer).await;
        let doubtful = |it: &Failure| matches!(it.kind, FailureKind::Unreachable | FailureKind::ProviderStopped);
        match (committed, timer) {
            (Err(failure), Some(_)) if doubtful(&failure) => {
                pieces.iter().for_each(|piece| self.tally.note_sent(piece.plan, piece.write));
                self.roll_back(&name, pieces, rolled_back(&failure)).await
            }
            (Err(failure), _) => {
                self.abort(&name).await;
                self.presume_rolled_back(seat, pieces, None);
                self.take_refusal(pieces, first, &failure)
                    .await
                    .map(|()| usize::from(doubtful(&failure)) * pieces.len())
            }
            (Ok(()), timer) => {
                pieces.iter().for_each(|piece| self.tally.note_sent(piece.plan, piece.write));
                self.see_through(seat, &name, pieces, timer, sent).await
            }
        }
    }

    /// Verifies a commit and, if it is under a timer, confirms it or rolls it back.
    async fn see_through(
        &mut self,
        seat: Seat,
        name: &Name,
        pieces: &[Piece<'_>],
        timer: Option<Duration>,
        sent: Instant,
    ) -> Result<usize, Failure> {
        let verdicts = match timer {
            None => self.verify(pieces).await.inspect_err(|failure| self.note_failed(pieces, failure))?,
            Some(timer) => {
                self.books.ledger.timer = Some(end_of(timer));
                let late =
                    || rolled_back(&format!("the device did not answer within the {timer:?} of its rollback timer"));
                let proven = tokio::time::timeout(timer, self.prove(pieces)).await.unwrap_or_else(|_| Err(late()));
                let confirmed = match proven {
                    Ok(verdicts) => self.confirm(name).await.map(|()| verdicts).map_err(|it| rolled_back(&it)),
                    // The device's timer started before ours, so the read-back may have shown its rollback.
                    Err(failure) if failure.kind == FailureKind::DoesNotConverge && sent.elapsed() >= timer => {
                        Err(late())
                    }
                    Err(failure) => Err(failure),
                };
                match confirmed {
                    Ok(verdicts) => verdicts,
                    Err(failure) => return self.roll_back(name, pieces, failure).await,
                }
            }
        };
        self.presume_rolled_back(seat, pieces, None);
        pieces.iter().for_each(|&piece| self.book(piece, &verdicts));
        self.books.keep().await.map(|()| pieces.len())
    }

    /// Shows that the change is in place and that we can still log in. A session that is already
    /// open proves nothing: it may outlive the path or the account that it came by.
    async fn prove(&mut self, pieces: &[Piece<'_>]) -> Result<Verdicts, Failure> {
        let verdicts = self.verify(pieces).await.map_err(|failure| rolled_back(&failure))?;
        for &piece in pieces {
            let Some(verdict) = verdicts.get(&piece.family.name) else { continue };
            let verdict = verdict.as_ref().map_err(rolled_back)?;
            if let Some(decision) = self.unconverged(piece, verdict).first() {
                return Err(does_not_converge(decision, ", so all of it was rolled back"));
            }
        }
        match self.line.connection.another(self.job).await {
            Ok(fresh) => fresh.close().await,
            Err(error) => {
                let failure = transport_failure(&error, self.vault.scrubber());
                return Err(rolled_back(&format!("a fresh login failed after it: {failure}")));
            }
        }
        Ok(verdicts)
    }

    /// If the device cannot be told to, its timer does the same.
    async fn roll_back(&mut self, name: &Name, pieces: &[Piece<'_>], failure: Failure) -> Result<usize, Failure> {
        let halt = Halt { failure, until: None };
        pieces.iter().for_each(|piece| self.halt(piece.plan, piece.decisions(), &halt));
        if !self.abort(name).await {
            return Err(Failure::new(FailureKind::Unreachable, "the session was lost while a rollback timer ran"));
        }
        self.books.ledger.timer = None;
        self.books.keep().await.map(|()| 0)
    }

    /// Notes that the timer is about to run and that, for all we will know, it undid the change. None takes that back.
    fn presume_rolled_back(&mut self, seat: Seat, pieces: &[Piece<'_>], timer: Option<Duration>) {
        self.books.ledger.timer = timer.map(end_of);
        let Some(party) = self.agenda.parties.get(seat) else { return };
        let halts = &mut record_of(party, &mut self.books.ledger).halts;
        let halt = Halt { failure: rolled_back(&"its run ended before it was confirmed"), until: None };
        for family in pieces.iter().map(|piece| piece.family.name.clone()) {
            match timer {
                Some(_) => halts.insert(family, halt.clone()),
                None => halts.remove(&family),
            };
        }
    }

    async fn begin(&mut self) -> Result<Name, Failure> {
        let provider = self.job.lineup.platform();
        if !provider.component().exports().transaction {
            return Ok(None);
        }
        let unique = self.line.connection.unique_name();
        call!(self.crew, provider, begin(&self.line.device, &unique))
            .map(Some)
            .map_err(|it| provider_failure(provider, &it))
    }

    async fn commit(&mut self, name: &Name, timer: Option<Duration>) -> Result<(), Failure> {
        let Some(name) = name else { return self.step(Step::Commit(timer)).await };
        self.step(Step::Commit(None)).await?;
        let provider = self.job.lineup.platform();
        call!(self.crew, provider, commit(&self.line.device, name, timer)).map_err(|it| provider_failure(provider, &it))
    }

    async fn confirm(&mut self, name: &Name) -> Result<(), Failure> {
        let Some(name) = name else { return self.step(Step::Confirm).await };
        let provider = self.job.lineup.platform();
        call!(self.crew, provider, confirm(&self.line.device, name)).map_err(|it| provider_failure(provider, &it))
    }

    /// Whether the device acknowledged it.
    async fn abort(&mut self, name: &Name) -> bool {
        let provider = self.job.lineup.platform();
        let by_provider = match name {
            Some(name) => {
                call!(self.crew, provider, abort(&self.line.device, name)).map_err(|it| provider_failure(provider, &it))
            }
            None => Ok(()),
        };
        let aborted = self.step(Step::Abort).await.and(by_provider);
        aborted.inspect_err(|failure| tracing::warn!(%failure, "a change could not be aborted")).is_ok()
    }
}

fn end_of(timer: Duration) -> Timestamp {
    Timestamp::now().saturating_add(timer + TIMER_MARGIN).unwrap_or(Timestamp::MAX)
}

fn rolled_back(cause: &(impl std::fmt::Display + ?Sized)) -> Failure {
    Failure::new(FailureKind::RolledBack, format!("the change was rolled back: {cause}. {WAITS}"))
}
