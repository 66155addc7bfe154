//! Reading a device once, for a review or a snapshot. Neither writes the device or its ledger.

use jiff::Timestamp;
use linecard_intent::{Failure, FailureKind, SecretIndex, Vault};
use linecard_sandbox::Link;

use super::{Engine, Slot, scrubber_for};
use crate::books::Books;
use crate::check::check;
use crate::crew::{Crew, provider_failure};
use crate::line::Line;
use crate::review::{Sighting, States};
use crate::{DeviceSnapshot, Job, LedgerStore, Mode, Review, Showing};

impl Engine {
    pub async fn review(&self, job: &Job, store: &mut impl LedgerStore, showing: Showing) -> Result<Review, Failure> {
        let slot = self.slot(&job.device);
        let mut slot = slot.lock().await;
        let (mut sighting, line, link) = self.sight(&mut slot, job, store).await?;
        let concealed = sighting.concealed(job);
        let observed = sighting.digest(job, &line.device, &concealed);
        let review = sighting.review(job, (&line, Some(&link)), observed, showing).await;
        slot.line = Some(line);
        review
    }

    /// The job's claims only tell which further leaves are secret.
    pub async fn take_snapshot(&self, job: &Job, store: &mut impl LedgerStore) -> Result<DeviceSnapshot, Failure> {
        let slot = self.slot(&job.device);
        let mut slot = slot.lock().await;
        let taken = Timestamp::now();
        let (mut sighting, line, _) = self.sight(&mut slot, job, store).await?;
        let line = slot.line.insert(line);
        Ok(DeviceSnapshot {
            taken,
            platform: job.lineup.platform().component().description().platform.clone(),
            providers: job.lineup.providers().map(|provider| provider.digest().to_owned()).collect(),
            configs: job.claims.iter().map(|claim| claim.object.clone()).collect(),
            device: line.device.clone(),
            abilities: line.abilities,
            secrets: SecretIndex::of(&job.secrets, &sighting.checked, &mut sighting.vault),
            families: sighting.concealed(job),
            ledger: sighting.ledger,
        })
    }

    /// Reads every family, as a secret in one may be quoted in another. A review and a snapshot so hide the same texts.
    async fn sight(
        &self,
        slot: &mut Slot,
        job: &Job,
        store: &mut impl LedgerStore,
    ) -> Result<(Sighting, Line, Link), Failure> {
        let mut books = Books::load(store, Mode::Plan).await?;
        books.open(job)?;
        let mut vault = Vault::new(self.key_for(&job.device), scrubber_for(job));
        let checked = check(&job.lineup, &job.claims, &job.secrets, &mut vault).await;
        let kept = slot.take_line(job).await;
        let (line, link) = self.reach(slot, kept, job, &mut books.ledger, vault.scrubber()).await?;

        let (mut crew, mut states) = (Crew::new(Some(link.clone()), vault.scrubber().clone()), States::new());
        for provider in job.lineup.providers() {
            let (names, answers) = crew.fetch((job, &line.device), provider, |_| true, true).await;
            let answers = answers.into_iter().map(|it| it.map_err(|error| provider_failure(provider, &error)));
            states.extend(names.into_iter().zip(answers));
        }
        slot.dialler.check(job, &line, vault.scrubber())?;
        let mut failures = states.values().filter_map(|state| state.as_ref().err());
        match failures.find(|failure| failure.kind == FailureKind::Unreachable) {
            Some(lost) => Err(lost.clone()),
            None => Ok((Sighting { checked, ledger: books.ledger, states, vault }, line, link)),
        }
    }
}
