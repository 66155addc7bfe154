//! A device as it stood at one time, with no secret, and plans made from that alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use linecard_intent::{
    Checked, Claim, DriftPolicy, Failure, FailureKind, FingerprintKey, Ledger, ObjectName, Scrubber, SecretIndex,
    StandIns,
};
use linecard_sandbox::{Abilities, Device, Recorder, Replay};
use linecard_transport::{Deadlines, tls};
use serde::{Deserialize, Serialize};

use crate::check::check;
use crate::line::{Dialler, Line};
use crate::review::{Sighting, States};
use crate::{Endpoint, Job, Lineup, Login, Review, Showing, Tape};

/// This is a stored format. A field may be added with a default; anything more needs a new [`Self::FORMAT`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeviceSnapshot {
    pub taken: Timestamp,
    pub platform: String,
    /// The digests of those that read it.
    pub(crate) providers: BTreeSet<String>,
    /// Oldest first.
    pub configs: Vec<ObjectName>,
    pub(crate) device: Device,
    pub(crate) abilities: Abilities,
    pub(crate) secrets: SecretIndex,
    pub(crate) families: States,
    /// Without it a plan could tell neither drift from new intent, nor what is to be removed.
    pub(crate) ledger: Ledger,
}

impl DeviceSnapshot {
    pub const FORMAT: u32 = 1;

    pub fn was_read_by(&self, lineup: &Lineup) -> bool {
        lineup.providers().map(|provider| provider.digest().to_owned()).collect::<BTreeSet<_>>() == self.providers
    }

    /// The families that could not be read, but for those that the device does not have.
    pub fn failures(&self) -> impl Iterator<Item = (&str, &Failure)> {
        let failures = self.families.iter().filter_map(|(name, state)| Some((name.as_str(), state.as_ref().err()?)));
        failures.filter(|(_, failure)| failure.kind != FailureKind::Unsupported)
    }

    /// For the job of [`Self::review`], which dials nothing.
    pub fn no_login() -> Login {
        let deadlines = Deadlines::default();
        Login::Http(tls::Target { address: String::new(), port: 0, tls: None, account: None, deadlines })
    }

    /// Plans with no device. The values of the job's secrets are not looked at: each is taken to be what it was.
    pub async fn review(&self, mut job: Job, showing: Showing) -> Result<Review, Failure> {
        let vault = |stand_ins: &StandIns| stand_ins.vault(FingerprintKey::new(rand::random()));
        let mut stand_ins = StandIns::new(&self.secrets, &mut job.secrets, |reference, seed| {
            job.lineup.stand_in(&job.claims, reference, seed)
        });
        let mut trial = vault(&stand_ins);
        stand_ins.adopt(&check(&job.lineup, &job.claims, &job.secrets, &mut trial).await, &trial);
        let mut states = self.states_for(&job.lineup);
        states.values_mut().flatten().for_each(|state| stand_ins.fill(state));

        let mut vault = vault(&stand_ins);
        let checked = check(&job.lineup, &job.claims, &job.secrets, &mut vault).await;
        job.claims.iter_mut().zip(&checked).for_each(|(claim, intent)| self.recognise(claim, intent));
        let sighting = Sighting { checked, ledger: self.ledger.clone(), states, vault };
        let observed = sighting.digest(&job, &self.device, &self.families);
        sighting.review(&job, (&self.line(&job).await?, None), observed, showing).await
    }

    /// A family that is newer than the snapshot must not pass for one with nothing to change.
    fn states_for(&self, lineup: &Lineup) -> States {
        let absent = || Err(Failure::new(FailureKind::Unsupported, "it is not in the snapshot; take a new one"));
        let state = |name: &String| (name.clone(), self.families.get(name).cloned().unwrap_or_else(absent));
        lineup.families().map(|family| state(&family.name)).collect()
    }

    /// A config from a file is the one of its name in the ledger, whether that was kept by a cluster or a folder.
    fn recognise(&self, claim: &mut Claim, intent: &Checked) {
        let Some(record) = self.ledger.claims.get(&claim.object) else { return };
        record.uid().clone_into(&mut claim.uid);
        let digests = intent.families.iter().map(|(family, it)| (family, &it.digest));
        let is_unedited = claim.policy.drift == DriftPolicy::Pause && digests.eq(&record.applied);
        claim.edition = record.applied_edition.clone().filter(|_| is_unedited).unwrap_or_default();
    }

    /// A line on which a blank tape plays.
    async fn line(&self, job: &Job) -> Result<Line, Failure> {
        let scrubber = Scrubber::default();
        let blank = Replay::new(Recorder::default().finish(&scrubber), scrubber.clone());
        let endpoint = Endpoint { address: self.device.address.clone(), abilities: self.abilities };
        let tape = Arc::new(Tape::playing(blank, endpoint, 0));
        let mut line = Dialler::default().dial(job, None, Some(tape), &scrubber).await?;
        line.device = self.device.clone();
        Ok(line)
    }
}
