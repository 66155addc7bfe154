//! Asking a device what it is doing.

use linecard_intent::{Failure, FailureKind, Ledger, Vault};
use linecard_sandbox::live::Snapshot;

use super::{Engine, Slot, scrubber_for};
use crate::Job;
use crate::check::check;
use crate::crew::{Crew, call, provider_failure};

impl Slot {
    pub(super) async fn observe(&self, job: &Job) -> Result<Snapshot, Failure> {
        let line = self.line.as_ref().ok_or_else(|| Failure::new(FailureKind::Unreachable, "there is no session"))?;
        let (mut crew, provider) = (Crew::new(Some(line.connection.link()), scrubber_for(job)), job.lineup.platform());
        call!(crew, provider, state()).map_err(|error| provider_failure(provider, &error))
    }
}

impl Engine {
    /// Reads state on the session that runs have left open. It never logs in, so it adds nothing to a device's troubles.
    #[tracing::instrument(name = "state", skip_all, fields(device = job.device.name))]
    pub async fn observe(&self, job: &Job) -> Result<Snapshot, Failure> {
        self.slot(&job.device).lock().await.observe(job).await
    }

    /// Puts one read-only question to the device. No secret of the job's claims is in the answer.
    #[tracing::instrument(name = "query", skip_all, fields(device = job.device.name))]
    pub async fn query(&self, job: &Job, question: &str) -> Result<String, Failure> {
        let mut vault = Vault::new(self.key_for(&job.device), scrubber_for(job));
        check(&job.lineup, &job.claims, &job.secrets, &mut vault).await;
        let (slot, provider) = (self.slot(&job.device), job.lineup.platform());
        let mut slot = slot.lock().await;
        let kept = slot.take_line(job).await;
        let (line, link) = self.reach(&mut slot, kept, job, &mut Ledger::default(), vault.scrubber()).await?;
        let mut crew = Crew::new(Some(link), vault.scrubber().clone());
        let answer = call!(crew, provider, query(question));
        slot.line = Some(line);
        answer.map_err(|error| provider_failure(provider, &error))
    }
}
