//! What `plan` and `apply` share: one run of the engine on every device.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use linecard_engine::{Approval, Contact, DeviceId, Engine, Job, Mode, Report};
use linecard_intent::{Absentees, Failure};
use linecard_resolver::object_name;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

use crate::fleet::{Fleet, Member, Needs};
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
    let fleet = Fleet::load(input, Needs::Logins).await?;
    let state = match mode {
        Mode::Plan => State::for_reading(&options.state)?,
        Mode::Apply => State::for_writing(&options.state)?,
    };
    let runner = Runner {
        engine: Arc::new(Engine::new(state.key())),
        slots: Arc::new(Semaphore::new(options.parallel.get().into())),
    };
    let retry = retry.then(|| Timestamp::now().to_string());

    // Every device is identified first, so that two Devices that are one switch are known before any write.
    let mut identifying = Vec::new();
    for member in &fleet.members {
        if member.device.spec.paused {
            console::say(&format!("{}: paused, so not contacted", member.name()));
        } else if !member.configs.is_empty() || options.release_missing {
            let task = Task::new(member, &state, options, mode, retry.as_ref())?;
            identifying.push((member, runner.identify(task.clone()), task));
        }
    }
    let mut identified = Vec::new();
    for (member, identity, task) in identifying {
        identified.push((member, identity.await?.map(|()| task)));
    }

    // A device that rejected the login is not asked twice.
    let running: Vec<_> =
        identified.into_iter().map(|(member, task)| (member, task.map(|it| runner.run(it)))).collect();
    let mut summary = Summary::new(mode);
    for (member, report) in running {
        match report {
            Ok(report) => summary.add(&fleet, member, &report.await?),
            Err(failure) => summary.add_device_failure(&fleet, member, &failure),
        }
    }
    runner.engine.close().await;
    console::say(&summary.to_string());
    Ok(summary)
}

#[derive(Clone)]
struct Task {
    job: Arc<Job>,
    ledger: LedgerFile,
}

impl Task {
    fn new(
        member: &Member,
        state: &State,
        options: &Options,
        mode: Mode,
        retry: Option<&String>,
    ) -> anyhow::Result<Self> {
        let Member { device, resolved, .. } = member;
        let ledger = state.ledger(device.namespace(), device.name());
        let mut claims = resolved.claims.clone();
        for claim in &mut claims {
            let spec = member.configs.iter().find(|config| object_name(config) == claim.object).map(|it| &it.spec);
            // A file stays the same claim whether or not it has been through a cluster.
            claim.uid.clear();
            claim.edition = state.keyed_digest(&serde_json::to_string(&spec)?);
            claim.retry = retry.cloned();
        }
        // Files have no age, so the Device that has been written before counts as the older.
        let created = if ledger.exists() { Timestamp::MIN } else { Timestamp::MAX };
        let job = Job {
            device: DeviceId { created, name: member.name() },
            login: resolved.login.clone()?,
            known_host_key: device.status.as_ref().and_then(|status| status.host_key.clone()),
            lineup: member.lineup.clone(),
            approval: Approval::Any,
            claims,
            absentees: if options.release_missing { Absentees::LetGo } else { Absentees::Keep },
            secrets: resolved.secrets.clone(),
            holds: resolved.holds.clone(),
            mode,
            attended: true,
        };
        Ok(Self { job: Arc::new(job), ledger })
    }
}

struct Runner {
    engine: Arc<Engine>,
    slots: Arc<Semaphore>,
}

impl Runner {
    fn identify(&self, Task { job, mut ledger }: Task) -> JoinHandle<Result<(), Failure>> {
        let engine = Arc::clone(&self.engine);
        self.spawn(async move {
            match engine.identify(&job, &mut ledger).await {
                Contact::Failed(failure) => Err(failure),
                Contact::Reached(_) | Contact::NotNeeded => Ok(()),
            }
        })
    }

    fn run(&self, Task { job, mut ledger }: Task) -> JoinHandle<Report> {
        let engine = Arc::clone(&self.engine);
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
