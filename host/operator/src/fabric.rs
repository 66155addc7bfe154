//! Plans each namespace's fabric, and keeps a config for each of its switches.
//!
//! The record is stored before any config is written, so a number never reaches a switch without being kept.

mod record;
mod vetting;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use linecard_api::fabric::{FabricObject, FabricStatus};
use linecard_api::{Device, DeviceConfig};
use linecard_engine::Engine;
use linecard_fabric::{Absent, Plan, Planner};
use linecard_intent::{FingerprintKey, Problem};

use self::record::Kept;
use crate::Error;
use crate::cache::{Key, World};
use crate::cluster::Cluster;
use crate::owned::{self, Step};
use crate::providers::Providers;
use crate::queue::Next;
use crate::status::fabric::{self as status, Hindrance, Outlook, Standing};

const WRITES_AT_ONCE: usize = 8;
/// No watch tells a fabric that a provider has learnt something, a name has come free or its record is back.
const RETRY_WHILE_HELD_UP: Duration = Duration::from_secs(30);
const RETRY_WHILE_LOADING: Duration = Duration::from_secs(1);

pub(crate) struct Fabrics {
    cluster: Cluster,
    providers: Arc<Providers>,
    /// Only checks intent, which holds no secrets.
    engine: Engine,
}

/// One namespace, at one moment.
struct Scene {
    objects: Vec<Arc<FabricObject>>,
    devices: BTreeMap<String, Arc<Device>>,
    configs: BTreeMap<Key, Arc<DeviceConfig>>,
}

/// Why a run ends before any config is written.
enum Halt {
    Hindrance(Hindrance),
    ProviderLoading,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Hindrance> for Halt {
    fn from(hindrance: Hindrance) -> Self {
        Self::Hindrance(hindrance)
    }
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Hindrance::Unplannable(problem).into()
    }
}

impl Scene {
    fn of(namespace: &str, world: &World) -> Option<Self> {
        let objects: Vec<_> = world.fabric.within(namespace).map(|it| it.object.clone()).collect();
        (!objects.is_empty()).then(|| Self {
            objects,
            devices: world.devices.within(namespace).map(|it| (it.object.name().into(), it.object.clone())).collect(),
            configs: world.configs.within(namespace).map(|it| (Key::of(&it.object), it.object.clone())).collect(),
        })
    }

    fn config(&self, wanted: &DeviceConfig) -> Option<&DeviceConfig> {
        self.configs.get(&Key::of(wanted)).map(Arc::as_ref)
    }

    fn configs_of<'a>(&'a self, fabric: &'a FabricObject) -> impl Iterator<Item = &'a DeviceConfig> {
        self.configs.values().map(Arc::as_ref).filter(|it| it.is_controlled_by(fabric) && !it.is_terminating())
    }
}

impl Fabrics {
    pub(crate) fn new(cluster: Cluster, providers: Arc<Providers>) -> Self {
        Self { cluster, providers, engine: Engine::new(FingerprintKey::new(rand::random())) }
    }

    pub(crate) async fn reconcile(self: Arc<Self>, key: Key) -> Next {
        let Some(scene) = Scene::of(&key.namespace, &self.cluster.cache.read()) else { return Ok(None) };
        match self.run(&key.namespace, &scene).await {
            Ok(next) => Ok(next),
            Err(Halt::ProviderLoading) => Ok(Some(RETRY_WHILE_LOADING)),
            Err(Halt::Failed(error)) => Err(error),
            Err(Halt::Hindrance(hindrance)) => {
                let now = Timestamp::now();
                self.publish(&scene, |object| status::hindered(object, &hindrance, now)).await?;
                Ok(Some(RETRY_WHILE_HELD_UP))
            }
        }
    }

    async fn run(&self, namespace: &str, scene: &Scene) -> Result<Option<Duration>, Halt> {
        let kept = Kept::load(&self.cluster, namespace).await?;
        let mut planner = Planner::new(scene.objects.iter().map(Arc::as_ref), &kept.record, Absent::Remove);
        let fabric = planner.fabric().ok_or(Hindrance::NoFabric)?;
        let definitions = kept.guard(&self.cluster, fabric, scene).await?;
        let plan = self.vetted(&mut planner, fabric, scene).await?;
        kept.store(&self.cluster, namespace, &plan.record, definitions).await?;

        let switches = self.keep_configs(&plan, fabric, scene).await?;
        let is_held_up = !plan.faults.is_empty() || switches.values().any(|it| matches!(it, Standing::Barred(_)));
        let (outlook, now) = (Outlook::new(&plan, switches, &scene.devices), Timestamp::now());
        self.publish(scene, |object| outlook.status(object, now)).await?;
        Ok(is_held_up.then_some(RETRY_WHILE_HELD_UP))
    }

    /// Gives how each switch stands. The config of one that has left is deleted, which leaves the device as it is.
    async fn keep_configs(
        &self,
        plan: &Plan,
        fabric: &FabricObject,
        scene: &Scene,
    ) -> Result<BTreeMap<String, Standing>, Error> {
        let wanted: BTreeMap<_, _> = plan.switches.iter().map(|(name, it)| (name, plan.config(fabric, it))).collect();
        let mut unwanted: BTreeMap<_, _> = scene.configs_of(fabric).map(|it| (it.name(), it)).collect();
        wanted.values().for_each(|config| _ = unwanted.remove(config.name()));
        for config in unwanted.into_values() {
            self.cluster.delete(config).await?;
        }
        let steps: Vec<_> =
            wanted.values().map(|config| self.keep_config(fabric, config, scene.config(config))).collect();
        let standings: Vec<_> = stream::iter(steps).buffered(WRITES_AT_ONCE).collect().await;
        Ok(wanted.into_keys().cloned().zip(standings).collect())
    }

    async fn keep_config(
        &self,
        fabric: &FabricObject,
        wanted: &DeviceConfig,
        existing: Option<&DeviceConfig>,
    ) -> Standing {
        let step = owned::step(fabric, wanted, existing);
        match (self.cluster.take(&step, wanted).await, step, existing) {
            (Err(error), ..) if !error.is_race() => Standing::Barred(error.to_string()),
            (_, Step::Taken, _) => Standing::Barred(owned::taken(wanted)),
            (_, Step::Keep, Some(existing)) => Standing::of(existing),
            _ => Standing::Awaited,
        }
    }

    async fn publish(
        &self,
        scene: &Scene,
        status: impl Fn(&FabricObject) -> Option<FabricStatus>,
    ) -> Result<(), Error> {
        let staying = scene.objects.iter().filter(|object| !object.is_terminating());
        let writes: Vec<_> = staying.filter_map(|object| Some(self.tell(object, status(object)?))).collect();
        stream::iter(writes).buffer_unordered(WRITES_AT_ONCE).try_collect().await
    }

    async fn tell(&self, object: &FabricObject, new: FabricStatus) -> Result<(), Error> {
        self.cluster.set_status(object, &new).await?;
        self.cluster.announce(object, status::notice(object, &new)).await;
        Ok(())
    }
}
