//! What `plan` and `apply` share: one run of the engine on every device.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use linecard_engine::{Approval, Contact, DeviceId, Engine, Job, Mode, Report};
use linecard_intent::{Absentees, Claim, Failure};
use linecard_resolver::object_name;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use crate::fleet::{Fleet, Member, Needs};
use crate::layer_log::LayerLog;
use crate::state::{LedgerFile, State};
use crate::summary::Summary;
use crate::{console, input};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder of ledgers, which record what Linecard owns on each device
    #[arg(long, value_name = "DIR", env = "LINECARD_STATE", default_value = ".linecard")]
    state: PathBuf,
    /// How many devices to work on at once
    #[arg(long, value_name = "N", default_value = "32")]
    parallel: NonZeroU16,
    /// Let go of the leaves of configs that are in a ledger and not in the input. They stay on the device
    #[arg(long)]
    release_missing: bool,
}

/// With `retry`, what was given up on is tried again.
pub(crate) async fn run(input: &input::Args, options: &Options, mode: Mode, retry: bool) -> anyhow::Result<Summary> {
    let mut fleet = Fleet::load(input, Needs::Logins).await?;
    let state = match mode {
        Mode::Plan => State::for_reading(&options.state)?,
        Mode::Apply => State::for_writing(&options.state)?,
    };
    for Member { device, resolved, checked, .. } in &mut fleet.members {
        let seniority = state.seniority(device.namespace(), device.name())?;
        resolved.claims.sort_by_key(|claim| seniority.rank(&claim.object));
        checked.sort_by_key(|checked| seniority.rank(&checked.object));
        if mode == Mode::Apply && !device.spec.paused {
            seniority.record(&resolved.claims, options.release_missing)?;
        }
    }
    let retry = retry.then(|| Timestamp::now().to_string());
    let tasks = Briefing { fleet: &fleet, state: &state, options, mode, retry }.tasks()?;
    let runner = Runner {
        engine: Arc::new(Engine::new(state.key())),
        slots: Arc::new(Semaphore::new(options.parallel.get().into())),
    };

    // Every device is identified first, so that two Devices that are one switch are known before any write.
    let identities = runner.identify_all(&tasks).await?;
    // A device that rejected the login is not asked twice.
    let reports: Vec<_> = tasks.iter().zip(identities).map(|(task, known)| known.map(|()| runner.run(task))).collect();

    let mut summary = Summary::new(mode);
    let mut recorded = Ok(());
    for (Task { member, layers, .. }, report) in tasks.into_iter().zip(reports) {
        match report {
            Ok(report) => {
                let report = report.await?;
                summary.add(&fleet, member, &report);
                if mode == Mode::Apply {
                    // Returning now would cut the other devices' runs short.
                    recorded = recorded.and(layers.record(&member.resolved, &report));
                }
            }
            Err(failure) => summary.add_device_failure(&fleet, member, &failure),
        }
    }
    runner.engine.close().await;
    console::say(&summary.to_string());
    recorded.map(|()| summary)
}

struct Task<'a> {
    member: &'a Member,
    job: Arc<Job>,
    ledger: LedgerFile,
    layers: LayerLog,
}

/// What all tasks have in common.
struct Briefing<'a> {
    fleet: &'a Fleet,
    state: &'a State,
    options: &'a Options,
    mode: Mode,
    retry: Option<String>,
}

impl<'a> Briefing<'a> {
    fn tasks(&self) -> anyhow::Result<Vec<Task<'a>>> {
        let mut tasks = Vec::new();
        for member in &self.fleet.members {
            if member.device.spec.paused {
                console::say(&format!("{}: paused, so not contacted", member.name()));
            } else if !member.configs.is_empty() || self.options.release_missing {
                tasks.push(self.task(member)?);
            }
        }
        Ok(tasks)
    }

    fn task(&self, member: &'a Member) -> anyhow::Result<Task<'a>> {
        let Member { device, resolved, .. } = member;
        let ledger = self.state.ledger(device.namespace(), device.name());
        let layers = self.state.layer_log(device.namespace(), device.name())?;
        // Files have no age, so the Device that has been written before counts as the older.
        let created = if ledger.exists() { Timestamp::MIN } else { Timestamp::MAX };
        let job = Job {
            device: DeviceId { created, name: member.name() },
            login: resolved.login.clone()?,
            known_host_key: device.status.as_ref().and_then(|status| status.host_key.clone()),
            lineup: member.lineup.clone(),
            approval: Approval::Any,
            claims: resolved.claims.iter().map(|it| self.claim(member, it, &layers)).collect::<anyhow::Result<_>>()?,
            absentees: if self.options.release_missing { Absentees::LetGo } else { Absentees::Keep },
            secrets: resolved.secrets.clone(),
            holds: resolved.holds.clone(),
            mode: self.mode,
            attended: true,
        };
        Ok(Task { member, job: Arc::new(job), ledger, layers })
    }

    /// Fills in what a cluster would know of a config.
    fn claim(&self, member: &Member, resolved: &Claim, layers: &LayerLog) -> anyhow::Result<Claim> {
        let mut claim = resolved.clone();
        let spec = member.configs.iter().find(|config| object_name(config) == claim.object).map(|config| &config.spec);
        // A file stays the same claim whether or not it has been through a cluster.
        claim.uid.clear();
        claim.edition = self.state.keyed_digest(&serde_json::to_string(&spec)?);
        claim.retry.clone_from(&self.retry);
        for lost in layers.behind(resolved).filter(|it| !self.fleet.inventory.has_layer(member.device.namespace(), it))
        {
            claim.policy.keep_relinquished = true;
            let config = format!("{}: {}", member.name(), claim.object);
            console::complain(&format!("warning: {config}: {lost} is no longer in the input, so nothing is removed"));
        }
        Ok(claim)
    }
}

struct Runner {
    engine: Arc<Engine>,
    slots: Arc<Semaphore>,
}

impl Runner {
    /// Older Devices go first. A newcomer that is not yet known to be a twin would get a ledger, and so an age.
    async fn identify_all(&self, tasks: &[Task<'_>]) -> anyhow::Result<Vec<Result<(), Failure>>> {
        let ages: BTreeSet<_> = tasks.iter().map(|task| task.job.device.created).collect();
        let mut identities = BTreeMap::new();
        for age in ages {
            let peers = tasks.iter().enumerate().filter(|(_, task)| task.job.device.created == age);
            for (index, identity) in peers.map(|(index, task)| (index, self.identify(task))).collect::<Vec<_>>() {
                identities.insert(index, identity.await?);
            }
        }
        Ok(identities.into_values().collect())
    }

    fn identify(&self, task: &Task<'_>) -> JoinHandle<Result<(), Failure>> {
        let (engine, job, mut ledger) = (Arc::clone(&self.engine), Arc::clone(&task.job), task.ledger.clone());
        self.spawn(async move {
            match engine.identify(&job, &mut ledger).await {
                Contact::Failed(failure) => Err(failure),
                Contact::Reached(_) | Contact::NotNeeded => Ok(()),
            }
        })
    }

    fn run(&self, task: &Task<'_>) -> JoinHandle<Report> {
        let (engine, job, mut ledger) = (Arc::clone(&self.engine), Arc::clone(&task.job), task.ledger.clone());
        self.spawn(async move { engine.run(&job, &mut ledger).await })
    }

    fn spawn<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
        let slots = Arc::clone(&self.slots);
        tokio::spawn(async move {
            let _slot = slots.acquire().await;
            work.await
        })
    }
}
