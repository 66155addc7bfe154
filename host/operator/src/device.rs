//! The unit of work: one device, with every config that is aimed at it.
//!
//! A [`Visit`] first settles what needs no device (finalizers, prerequisites), then gathers the claims, hands them to
//! the engine, and tells each object how it went.

mod catalog;
mod delegate;
mod findings;
mod first_boot;
mod gate;
mod gather;
mod history;
mod lull;
mod observe;
mod operation;
pub(crate) mod pace;
mod prerequisites;
mod publish;
mod readings;
mod removal;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use linecard_api::{ConfigSpec, Device, DeviceConfig, names};
use linecard_engine::{Approval, Contact, DeviceId, Engine, Fence, Gate, Job, Lineup, Mode, Report};
use linecard_intent::{ObjectName, Problem};
use parking_lot::Mutex;

use self::delegate::Pulse;
pub(crate) use self::findings::Findings;
pub(crate) use self::first_boot::{ClusterFleet, FirstBoot};
use self::gate::Gatekeeper;
use self::gather::Gathered;
use self::lull::{Lull, Surroundings};
use self::observe::Post;
use self::prerequisites::Prerequisites;
use crate::Error;
use crate::cache::{Key, Stored};
use crate::cluster::Cluster;
use crate::ledger::ClusterLedger;
use crate::providers::Providers;
use crate::queue::Next;
use crate::rollout::standing::NoPassage;
use crate::status::live::Live;
use crate::status::{self, Obstacle, notices};
use crate::telemetry::RunTotals;

/// For obstacles whose end no watch tells this device of.
const RETRY_WHILE_WAITING: Duration = Duration::from_secs(5);

pub(crate) struct Devices {
    cluster: Cluster,
    engine: Engine,
    providers: Arc<Providers>,
    first_boot: FirstBoot,
    known: Mutex<HashMap<Key, Known>>,
    posts: Mutex<HashMap<Key, Post>>,
    pulses: Mutex<HashMap<Key, Pulse>>,
    runs: Mutex<RunTotals>,
}

/// What is remembered of a device between runs.
struct Known {
    device: Arc<Device>,
    /// The configs and layers behind its last run. None before the first.
    inputs: Option<BTreeSet<ObjectName>>,
    lull: Option<Arc<Lull>>,
}

impl Devices {
    pub(crate) fn new(cluster: Cluster, engine: Engine, providers: Arc<Providers>, first_boot: FirstBoot) -> Self {
        let (known, posts, pulses, runs) = Default::default();
        Self { cluster, engine, providers, first_boot, known, posts, pulses, runs }
    }

    /// Before a new leader's first run, so that of two Devices that are one switch the newer is not written even if it
    /// runs first.
    pub(crate) fn note_serials(&self) {
        let devices: Vec<_> = self.cluster.cache.read().devices.all().map(|it| it.object.clone()).collect();
        for device in devices {
            self.note_serial(&device);
            self.known.lock().entry(Key::of(&device)).or_insert(Known { device, inputs: None, lull: None }).inputs =
                None;
        }
    }

    fn note_serial(&self, device: &Device) {
        if let Some(serial) = device.status.as_ref().and_then(|status| status.facts.as_ref()?.serial.as_ref()) {
            self.engine.note_serial(&device_id(device), &device.spec.platform, serial);
        }
    }

    /// Closes the session, and ends the readings.
    async fn stand_back(&self, key: &Key, device: &DeviceId) {
        self.posts.lock().remove(key);
        self.engine.hang_up(device).await;
    }

    pub(crate) fn has_begun_writing(&self, key: &Key) -> bool {
        self.known.lock().get(key).is_some_and(|known| self.engine.has_begun_writing(&device_id(&known.device)))
    }

    pub(crate) async fn close(&self) {
        self.engine.close().await;
    }

    pub(crate) async fn reconcile(self: Arc<Self>, key: Key) -> Next {
        if let Some(next) = self.glance(&key).await {
            return Ok(Some(next));
        }
        // Boxed, or every glance would pay for the size of a visit.
        self.cluster.cache.visiting(&key.clone(), Box::pin(self.visit(key))).await
    }

    async fn visit(&self, key: Key) -> Next {
        let cache = &self.cluster.cache;
        cache.forget_lookups(&key);
        let (device, configs) = {
            let world = cache.read();
            (world.devices.get(&key).filter(|it| !it.object.is_terminating()), world.configs_aimed_at(&key))
        };
        self.remember(&key, device.as_ref().map(|it| &it.object)).await;
        let is_ours = self.cluster.charge.fence_for(&key).is_open();
        // Whoever else reads the device, its status is how we learn which switch it is.
        device.iter().filter(|it| !is_ours || it.object.spec.agent).for_each(|it| self.note_serial(&it.object));
        if !is_ours {
            self.pulses.lock().remove(&key);
            if let Some(device) = device {
                self.stand_back(&key, &device_id(&device.object)).await;
            }
            return Ok(None);
        }
        let configs = self.settle_finalizers(configs).await?;
        let Some(device) = device else { return self.without_device(&key, &configs).await };

        let visit = Visit::new(self, &device.object, configs);
        match visit.run(device.fault.as_ref()).await {
            Ok(next) => Ok(Some(next)),
            Err(Halt::Superseded) => Ok(Some(RETRY_WHILE_WAITING)),
            Err(Halt::Failed(error)) => Err(error),
            Err(Halt::Obstacle(obstacle)) => {
                self.stand_back(&key, &device_id(&device.object)).await;
                if !matches!(obstacle, Obstacle::Agent(_)) {
                    self.withdraw_orders(&key).await?;
                }
                visit.report_obstacle(&obstacle).await
            }
        }
    }

    /// What a run with `lineup` would do, writing nothing. None if the device's objects allow no run.
    pub(crate) async fn plan(&self, device: &Arc<Device>, lineup: Lineup) -> Option<Report> {
        self.cluster.cache.sees(device.namespace()).await.then_some(())?;
        let configs = self.cluster.cache.read().configs_aimed_at(&Key::of(device));
        let visit = Some(Visit::new(self, device, configs)).filter(|_| !device.spec.agent)?;
        let job = visit.gather_for(lineup).await.ok()?.job;
        let job = Job { mode: Mode::Plan, approval: Approval::Any, ..job };
        let report = self.engine.run(&job, &mut ClusterLedger::new(&self.cluster, device)).await;
        if !job.fence.is_open() {
            self.engine.hang_up(&job.device).await;
        }
        Some(report)
    }

    /// Also lets go of a Device that has been deleted, or replaced by another of its name.
    async fn remember(&self, key: &Key, device: Option<&Arc<Device>>) {
        let last = self.known.lock().remove(key);
        let (same, gone) = match last {
            Some(last) if device.is_some_and(|device| device.uid() == last.device.uid()) => (Some(last), None),
            last => (None, last),
        };
        if let Some(Known { device: gone, .. }) = gone {
            self.posts.lock().remove(key);
            self.pulses.lock().remove(key);
            self.engine.forget(&device_id(&gone)).await;
            if self.cluster.charge.fence_for(key).is_open() {
                self.cluster.announce(&gone, notices::for_deleted_device(&gone)).await;
            }
        }
        if let Some(device) = device {
            // A sync reaches the engine through the claims, and a Device may have none.
            let sync = |device: &Device| device.annotation(names::SYNC_ANNOTATION).map(str::to_owned);
            if same.as_ref().is_some_and(|same| sync(&same.device) != sync(device)) {
                self.engine.forgive(&device_id(device)).await;
            }
            let known = Known { device: device.clone(), inputs: same.and_then(|same| same.inputs), lull: None };
            self.known.lock().insert(key.clone(), known);
        }
    }

    /// Gives each config the finalizer that its policy calls for, and returns those that still have a claim.
    async fn settle_finalizers(&self, configs: Vec<Config>) -> Result<Vec<Config>, Error> {
        let mut claiming = Vec::new();
        for config in configs {
            let is_held = removal::needs_finalizer(&config.object);
            self.cluster.set_finalizer(&config.object, is_held).await?;
            if is_held || !config.object.is_terminating() {
                claiming.push(config);
            }
        }
        Ok(claiming)
    }

    async fn without_device(&self, key: &Key, configs: &[Config]) -> Next {
        self.withdraw_orders(key).await?;
        for Stored { object: config, .. } in configs.iter().map(Arc::as_ref) {
            if config.is_terminating() {
                self.cluster.set_finalizer(config, false).await?;
                continue;
            }
            let missing = |_| Obstacle::NoDevice(key.name.clone());
            let obstacle = linecard_resolver::device_name(config).map_or_else(Obstacle::Problem, missing);
            self.cluster.publish(config, status::config::obstructed(config, &obstacle, Timestamp::now()), None).await?;
        }
        Ok(None)
    }
}

type Config = Arc<Stored<ConfigSpec>>;

/// Why a visit ends before the engine is asked.
enum Halt {
    Obstacle(Obstacle),
    /// One of the device's configs was just written, or its provider is being loaded, so another visit is coming.
    Superseded,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Obstacle> for Halt {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstacle(obstacle)
    }
}

struct Visit<'a> {
    devices: &'a Devices,
    device: &'a Arc<Device>,
    configs: Vec<Config>,
    prerequisites: Prerequisites,
    keeper: Gatekeeper,
    surroundings: Surroundings,
    /// As it stood when the visit began, so that a visit never runs on into a later term.
    fence: Fence,
}

impl<'a> Visit<'a> {
    fn new(devices: &'a Devices, device: &'a Arc<Device>, configs: Vec<Config>) -> Self {
        let world = devices.cluster.cache.read();
        let (prerequisites, keeper) = (Prerequisites::of(device, &world), Gatekeeper::of(device, &world));
        let fence = devices.cluster.charge.fence_for(&Key::of(device));
        Self { devices, device, configs, prerequisites, keeper, surroundings: Surroundings::of(device, &world), fence }
    }

    fn cluster(&self) -> &Cluster {
        &self.devices.cluster
    }

    fn configs(&self) -> Vec<&DeviceConfig> {
        self.configs.iter().map(|config| config.object.as_ref()).collect()
    }

    async fn run(&self, fault: Option<&Problem>) -> Result<Duration, Halt> {
        let cluster = self.cluster();
        self.release_abandoned().await?;
        if let Some(kind) = cluster.cache.read().definitions.lost() {
            return Err(Obstacle::Dismantled(format!("CustomResourceDefinition/{}", kind.crd_name())).into());
        }
        if let Some(problem) = fault {
            return Err(Obstacle::Problem(problem.clone()).into());
        }
        self.settle_prerequisites().await?;
        if self.device.spec.paused {
            return Err(Obstacle::Paused(self.device.name().to_owned()).into());
        }
        self.settle_first_boot().await?;

        let is_first = self.devices.known.lock().get(&Key::of(self.device)).is_none_or(|it| it.inputs.is_none());
        let mut gathered = self.gather().await?;
        let gate = self.keeper.gate(self.device);
        let mut ledger = ClusterLedger::new(cluster, self.device);
        let (Findings { mut report, passage, watch }, live, receipt) = match self.device.spec.agent {
            true => self.delegate(&gathered, gate).await?,
            false => self.run_here(&mut gathered, gate, &mut ledger).await.map(|(found, live)| (found, live, None))?,
        };
        for problem in report.claims.iter_mut().flat_map(|claim| &mut claim.problems) {
            *problem = gathered.trail.restate(problem.clone());
        }
        let found = passage.as_ref().ok_or_else(|| {
            NoPassage::Unrecorded(match &report.contact {
                Contact::Failed(failure) => failure.to_string(),
                _ => "its ledger is unavailable".to_owned(),
            })
        });
        let (standing, next_look) = self.keeper.standing(self.device, (&gathered.job.claims, &found), &cluster.cache);
        let shown = self.report(&gathered, &report, (&watch, &live, standing)).await?;
        self.acknowledge(receipt).await?;
        if let (Some(shown), Some(ledger), None) = (shown, ledger.version(), next_look) {
            self.begin_lull(&report, shown, ledger);
        }
        let next_run = pace::after(pace::shortest(&self.configs()), &report, is_first, rand::random());
        Ok(next_look.into_iter().fold(next_run, Duration::min))
    }

    async fn run_here(
        &self,
        Gathered { job, checked, .. }: &mut Gathered,
        gate: Option<Gate>,
        ledger: &mut ClusterLedger<'_>,
    ) -> Result<(Findings, Live), Halt> {
        self.recall_agent().await?;
        let Devices { cluster, engine, runs, .. } = self.devices;
        let (cache, key) = (cluster.cache.clone(), Key::of(self.device));
        let alarm =
            (!self.device.spec.poll_only).then(|| Arc::new(move |tidings| cache.alert(key.clone(), tidings)) as _);
        let findings;
        (findings, *checked) = Findings::of_a_run(engine, (job, gate.as_ref()), ledger, alarm).await;
        runs.lock().count(&findings.report);
        let live = self.keep_observing(job, &findings.report);
        Ok((findings, live))
    }

    /// Lets go of deleted configs whose namespace, CRD or Device is going too, leaving the device as it is.
    async fn release_abandoned(&self) -> Result<(), Halt> {
        let mut released_any = false;
        for config in self.configs().into_iter().filter(|config| config.is_terminating()) {
            if self.cluster().dismantled(self.device, removal::supporting_kinds(config)).await?.is_some() {
                self.cluster().set_finalizer(config, false).await?;
                released_any = true;
            }
        }
        if released_any { Err(Halt::Superseded) } else { Ok(()) }
    }
}

fn device_id(device: &Device) -> DeviceId {
    let created = device.metadata.creation_timestamp.as_ref().map(|time| time.0).unwrap_or_default();
    DeviceId { created, name: format!("{}/{}", device.namespace(), device.name()) }
}
