//! From a device and its claims to a job for the engine, with the ledger that goes with it.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use jiff::Timestamp;
use linecard_api::Device;
use linecard_engine::{Approval, DeviceId, Job, LedgerStore, Login, Mode, StoreError};
use linecard_intent::{Absentees, Claim, FingerprintKey, holds_secret};
use linecard_resolver::object_name;

use crate::cluster::Cluster;
use crate::console;
use crate::fleet::{Fleet, Member};
use crate::input;
use crate::layer_log::LayerLog;
use crate::state::{self, LedgerFile, State};

/// For every command that contacts devices.
#[derive(clap::Args)]
pub(crate) struct Access {
    /// On files, the folder of ledgers, which record what Linecard owns [default: $LINECARD_STATE, or .linecard]
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// How many devices to work on at once
    #[arg(long, value_name = "N", default_value = "32")]
    pub(crate) concurrency: NonZeroU16,
}

impl Access {
    fn state(&self) -> PathBuf {
        state::folder(self.state.as_deref())
    }

    pub(crate) fn inform(&self, input: &mut input::Args) {
        input.state.clone_from(&self.state);
    }
}

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    pub(crate) access: Access,
    /// Let go of the leaves of configs that are in a ledger and not in the input. They stay on the device
    #[arg(long)]
    pub(crate) release_missing: bool,
    /// On files, take the VPCs and other objects of a fabric that are no longer in the input off the switches
    #[arg(long)]
    pub(crate) prune: bool,
}

impl Options {
    pub(crate) fn plain(access: Access) -> Self {
        Self { access, release_missing: false, prune: false }
    }

    pub(crate) fn inform(&self, input: &mut input::Args) {
        self.access.inform(input);
        input.prune = self.prune;
    }

    pub(crate) fn refuse_in_cluster(&self) -> anyhow::Result<()> {
        let is_given = self.access.state.is_some() || self.release_missing || self.prune;
        ensure!(
            !is_given,
            "--state, --release-missing and --prune are for files alone, as a cluster has its own ledgers; add --local"
        );
        Ok(())
    }
}

/// What all tasks have in common.
pub(crate) struct Briefing {
    /// None in a cluster.
    state: Option<State>,
    pub(crate) key: FingerprintKey,
    mode: Mode,
    release_missing: bool,
    /// A new value asks for another try at what was given up on.
    pub(crate) retry: Option<String>,
}

pub(crate) struct Task<'a> {
    pub(crate) member: &'a Member,
    pub(crate) job: Arc<Job>,
    pub(crate) ledger: Ledger,
    pub(crate) layers: Option<LayerLog>,
}

impl Briefing {
    /// Also puts each device's claims in their order of seniority.
    pub(crate) fn new(fleet: &mut Fleet, options: &Options, mode: Mode) -> anyhow::Result<Self> {
        if fleet.remote.as_ref().is_some_and(|remote| remote.operator.is_none())
            && fleet.members.iter().any(has_secrets)
        {
            console::complain(
                "warning: the operator's fingerprint key cannot be read, so secrets may show as changed; see --operator-namespace",
            );
        }
        let briefing = Self::open(fleet, options, mode)?;
        let Some(state) = &briefing.state else { return Ok(briefing) };
        if mode == Mode::Apply {
            fleet.fabrics.iter().try_for_each(|fabric| state.keep_fabric(fabric))?;
        }
        for member in &mut fleet.members {
            let seniority = state.seniority(member.device.namespace(), member.device.name())?;
            member.rank_claims(seniority.oldest_first());
            if mode == Mode::Apply && !member.device.spec.paused {
                seniority.record(&member.resolved.claims, options.release_missing)?;
            }
        }
        Ok(briefing)
    }

    /// A snapshot brings its own ledger, fingerprints and order of claims.
    pub(crate) fn for_snapshots(fleet: &Fleet, options: &Options) -> anyhow::Result<Self> {
        Self::open(fleet, options, Mode::Plan)
    }

    fn open(fleet: &Fleet, options: &Options, mode: Mode) -> anyhow::Result<Self> {
        let state = match (&fleet.remote, mode) {
            (Some(_), _) => options.refuse_in_cluster().map(|()| None)?,
            (None, Mode::Plan) => Some(State::for_reading(&options.access.state())?),
            (None, Mode::Apply) => Some(State::for_writing(&options.access.state())?),
        };
        let operator = fleet.remote.as_ref().and_then(|remote| remote.operator.as_ref());
        let key = state.as_ref().map(State::key).or(operator.map(|home| home.key.clone()));
        let key = key.unwrap_or_else(|| FingerprintKey::new(rand::random()));
        Ok(Self { state, key, mode, release_missing: options.release_missing, retry: None })
    }

    pub(crate) fn has_work_for(&self, member: &Member) -> bool {
        !member.configs.is_empty() || self.release_missing || member.device.spec.paused
    }

    pub(crate) fn task<'a>(&self, fleet: &Fleet, member: &'a Member, login: Login) -> anyhow::Result<Task<'a>> {
        let Member { device, resolved, .. } = member;
        let mut claims = resolved.claims.clone();
        let (ledger, layers, created) = match (&self.state, &fleet.remote) {
            (Some(state), _) => {
                let (ledger, layers) = (
                    state.ledger(device.namespace(), device.name()),
                    state.layer_log(device.namespace(), device.name())?,
                );
                claims.iter_mut().try_for_each(|claim| self.complete(claim, (fleet, member), state, &layers))?;
                // Files have no age, so the Device that has been written before counts as the older.
                let created = if ledger.exists() { Timestamp::MIN } else { Timestamp::MAX };
                (Ledger::File(ledger), Some(layers), created)
            }
            (None, Some(remote)) => {
                for config in member.configs.iter().filter(|config| fleet.inventory.has_lost_a_layer(config)) {
                    let own = claims.iter_mut().filter(|claim| claim.object == object_name(config));
                    own.for_each(|claim| claim.policy.keep_relinquished = true);
                }
                let created = device.metadata.creation_timestamp.as_ref().map_or(Timestamp::MAX, |time| time.0);
                (Ledger::Operators(Box::new(remote.cluster.clone()), Arc::clone(device)), None, created)
            }
            (None, None) => anyhow::bail!("there is neither a state folder nor a cluster"),
        };
        let job = Job {
            device: DeviceId { created, name: member.name() },
            login,
            known_host_key: device.status.as_ref().and_then(|status| status.host_key.clone()),
            fence: Default::default(),
            expected: linecard_provision::expectation(device),
            lineup: member.lineup.clone(),
            approval: Approval::Any,
            claims,
            absentees: if self.release_missing || self.state.is_none() { Absentees::LetGo } else { Absentees::Keep },
            secrets: resolved.secrets.clone(),
            holds: resolved.holds.clone(),
            mode: self.mode,
            attended: true,
        };
        Ok(Task { member, job: Arc::new(job), ledger, layers })
    }

    /// Fills in what a cluster would know of a config.
    fn complete(
        &self,
        claim: &mut Claim,
        (fleet, member): (&Fleet, &Member),
        state: &State,
        layers: &LayerLog,
    ) -> anyhow::Result<()> {
        let spec = member.configs.iter().find(|config| object_name(config) == claim.object).map(|config| &config.spec);
        // A file stays the same claim whether or not it has been through a cluster.
        claim.uid.clear();
        claim.edition = state.keyed_digest(&serde_json::to_string(&spec)?);
        claim.retry.clone_from(&self.retry);
        let lost: Vec<_> = layers
            .behind(claim)
            .filter(|it| !fleet.inventory.has_layer(member.device.namespace(), it))
            .cloned()
            .collect();
        for layer in lost {
            claim.policy.keep_relinquished = true;
            let config = format!("{}: {}", member.name(), claim.object);
            console::complain(&format!("warning: {config}: {layer} is no longer in the input, so nothing is removed"));
        }
        Ok(())
    }
}

fn has_secrets(member: &Member) -> bool {
    member.checked.iter().flat_map(|checked| checked.families.values()).any(|intent| holds_secret(&intent.document))
}

#[derive(Clone)]
pub(crate) enum Ledger {
    File(LedgerFile),
    Operators(Box<Cluster>, Arc<Device>),
}

impl LedgerStore for Ledger {
    async fn load(&mut self) -> Result<Option<Vec<u8>>, StoreError> {
        match self {
            Self::File(file) => file.load().await,
            Self::Operators(cluster, device) => {
                cluster.ledger(device).await.map_err(|error| format!("{error:#}").into())
            }
        }
    }

    async fn store(&mut self, ledger: &[u8]) -> Result<(), StoreError> {
        match self {
            Self::File(file) => file.store(ledger).await,
            Self::Operators(..) => Err("only the operator writes the ledgers of a cluster".into()),
        }
    }
}
