//! The engine, aimed at one device, with ledgers that live in memory.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use linecard_engine::{
    Absentees, Approval, Contact, DeviceId, Endpoint, Engine, Job, LedgerStore, Lineup, Login, Mode, Report,
    StoreError, Tape,
};
use linecard_intent::{
    Claim, Failure, FailureKind, Field, FingerprintKey, Layer, Leaves, ObjectName, Origin, Rank, Scrubber, Vault,
    flatten,
};
use serde_json::Value;

use crate::example::Families;
use crate::secrets::{Secrets, secrets_in};
use crate::{Check, Flaw};

/// The key of fingerprints, which orders the entries whose keys are secret.
pub(crate) type Seed = [u8; FingerprintKey::BYTES];

pub(crate) fn first_name([a, b, c, d, e, f, g, h, ..]: Seed) -> u64 {
    u64::from_be_bytes([a, b, c, d, e, f, g, h])
}

#[derive(Clone, Default)]
pub(crate) struct Ledger(Option<Vec<u8>>);

impl LedgerStore for Ledger {
    async fn load(&mut self) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.0.clone())
    }

    async fn store(&mut self, ledger: &[u8]) -> Result<(), StoreError> {
        self.0 = Some(ledger.to_vec());
        Ok(())
    }
}

/// `name` is the part of the example that it stands for.
pub(crate) fn claim(name: &str, families: &Families) -> Claim {
    let object = ObjectName::new("example", name);
    let origin = Origin { object: object.clone(), rank: Rank::Config, field: Field::default() };
    let edition = linecard_intent::digest([Value::from(families.clone()).to_string()]);
    Claim::native(object, edition, vec![Layer { origin, families: families.clone() }])
}

pub(crate) struct Bench {
    engine: Engine,
    job: Job,
    vault: Vault,
    /// Known once the device has been read.
    pub(crate) endpoint: Option<Endpoint>,
    /// Those of the login, and all that have been read.
    pub(crate) secrets: Secrets,
}

impl Bench {
    pub(crate) fn new(lineup: &Lineup, login: &Login, seed: Seed, tape: Option<Tape>) -> Self {
        let key = FingerprintKey::new(seed);
        let job = Job {
            device: DeviceId { created: Timestamp::UNIX_EPOCH, name: "the device under test".to_owned() },
            login: login.clone(),
            known_host_key: None,
            fence: Default::default(),
            expected: None,
            lineup: lineup.clone(),
            approval: Approval::Any,
            claims: Vec::new(),
            absentees: Absentees::Keep,
            secrets: linecard_intent::Secrets::default(),
            holds: Vec::new(),
            mode: Mode::Plan,
            attended: true,
        };
        Self {
            engine: tape.into_iter().fold(Engine::new(key.clone()), Engine::with_tape),
            job,
            vault: Vault::new(key, Scrubber::default()),
            endpoint: None,
            secrets: login.passwords().into_iter().map(str::to_owned).collect(),
        }
    }

    pub(crate) fn lineup(&self) -> &Lineup {
        &self.job.lineup
    }

    /// What is wrong with the claims on any device.
    pub(crate) async fn problems(&self, claims: &[Claim]) -> Vec<String> {
        let checked = self.engine.check(&self.job.lineup, claims, &self.job.secrets).await;
        checked.iter().flat_map(|it| &it.problems).map(ToString::to_string).collect()
    }

    /// Fails `check` if anything failed in the run.
    pub(crate) async fn run(
        &self,
        check: Check,
        mode: Mode,
        claims: Vec<Claim>,
        ledger: &mut Ledger,
    ) -> Result<Report, Flaw> {
        let report = self.engine.run(&Job { mode, claims, ..self.job.clone() }, ledger).await;
        let problems = report.claims.iter().flat_map(|claim| &claim.problems);
        Flaw::unless_empty(check, problems.map(ToString::to_string).collect())?;
        if let Contact::Failed(failure) = &report.contact {
            return Err(flaw(check, None, failure));
        }
        for claim in &report.claims {
            let families = claim.families.iter().filter_map(|it| Some((Some(&*it.family), it.failure.as_ref()?)));
            if let Some((family, failure)) = families.chain(claim.failure.iter().map(|it| (None, it))).next() {
                return Err(flaw(check, family, failure));
            }
        }
        Ok(report)
    }

    /// Each family's configuration, with its secrets in the open.
    pub(crate) async fn read(&mut self, check: Check, families: &BTreeSet<String>) -> Result<Families, Flaw> {
        let configs = self.read_each(check, families).await?;
        let config = |(family, config): (String, Result<Value, Failure>)| match config {
            Ok(config) => Ok((family, config)),
            Err(failure) => Err(flaw(check, Some(&family), &failure)),
        };
        configs.into_iter().map(config).collect()
    }

    /// Those of every family that the device can be asked for.
    pub(crate) async fn all_secrets(mut self) -> Result<Secrets, Flaw> {
        let families = self.lineup().schemas().map(|(family, _)| family.to_owned()).collect();
        let read = self.read_each(Check::Fits, &families).await;
        self.close().await;
        read.map(|_| self.secrets)
    }

    async fn read_each(
        &mut self,
        check: Check,
        families: &BTreeSet<String>,
    ) -> Result<BTreeMap<String, Result<Value, Failure>>, Flaw> {
        let reading = self.engine.read(&self.job, families).await.map_err(|failure| flaw(check, None, &failure))?;
        self.endpoint = Some(reading.endpoint);
        for (family, state) in &reading.states {
            self.secrets.extend(state.iter().flat_map(|state| secrets_in(&self.job.lineup, family, &state.config)));
        }
        Ok(reading.states.into_iter().map(|(family, state)| (family, state.map(|state| state.config))).collect())
    }

    /// A family's configuration in a form that can be compared and shown.
    pub(crate) fn sealed_leaves(&mut self, family: &str, config: Option<&Value>) -> Leaves {
        let Some((shape, mut config)) = self.job.lineup.shape_of(family).zip(config.cloned()) else {
            return Leaves::new();
        };
        shape.seal(&mut config, &mut self.vault);
        flatten(shape, &config)
    }

    pub(crate) async fn close(&self) {
        self.engine.close().await;
    }
}

fn flaw(check: Check, family: Option<&str>, failure: &Failure) -> Flaw {
    let check = if failure.kind == FailureKind::ProviderStopped { Check::BudgetsHold } else { check };
    Flaw::new(check, family.map_or_else(|| failure.to_string(), |family| format!("{family}: {failure}")))
}
