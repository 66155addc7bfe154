//! The operator's picture of the cluster, and which work each change to it calls for.
//!
//! A change is filed before its reach is worked out, and a lookup is recorded before it is answered, so no device
//! misses a change to something that it read.

mod definitions;
mod growth;
mod reach;
mod shelf;
mod stored;
mod stub;
mod watch;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use futures::channel::mpsc::{UnboundedSender, unbounded};
use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use kube::api::DynamicObject;
use linecard_api::fabric::WrittenSpec;
use linecard_api::{
    BundleSpec, ConfigSpec, DefaultsSpec, Device, DeviceGroupSpec, DevicePhase, DeviceSpec, InterfaceGroupSpec, Kind,
    OperationSpec, ProviderSpec, Role, RolloutSpec, TemplateSpec,
};
use linecard_engine::Tidings;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};

pub(crate) use self::definitions::Definition;
use self::definitions::Definitions;
pub(crate) use self::reach::{Cached, Selects, Version, version};
use self::reach::{Reach, Watched};
pub(crate) use self::shelf::{Key, Shelf};
pub(crate) use self::stored::Stored;
pub(crate) use self::stub::Stub;
pub(crate) use self::watch::{Scope, watch};
use crate::queue::{Changes, Cue};
use crate::shard::Shard;

type Queue = UnboundedSender<(Key, Cue)>;

#[derive(Default)]
pub(crate) struct World {
    pub(crate) devices: Shelf<Stored<DeviceSpec>>,
    pub(crate) configs: Shelf<Stored<ConfigSpec>>,
    pub(crate) bundles: Shelf<Stored<BundleSpec>>,
    pub(crate) defaults: Shelf<Stored<DefaultsSpec>>,
    pub(crate) device_groups: Shelf<Stored<DeviceGroupSpec>>,
    pub(crate) interface_groups: Shelf<Stored<InterfaceGroupSpec>>,
    pub(crate) templates: Shelf<Stored<TemplateSpec>>,
    pub(crate) providers: Shelf<Stored<ProviderSpec>>,
    pub(crate) operations: Shelf<Stored<OperationSpec>>,
    pub(crate) rollouts: Shelf<Stored<RolloutSpec>>,
    /// The objects of every fabric kind.
    pub(crate) fabric: Shelf<Stored<WrittenSpec>>,
    pub(crate) config_maps: Shelf<ConfigMap>,
    pub(crate) secrets: Shelf<Secret>,
    /// Ledgers, revisions and apply logs.
    stubs: Shelf<Stub>,
    pub(crate) shard: Shard,
    pub(crate) definitions: Definitions,
    /// The configs aimed at each device, whether or not it exists.
    aimed: HashMap<Key, BTreeSet<Key>>,
    /// The objects that each device or provider asked for by name, whether or not they exist.
    lookups: HashMap<Key, HashSet<Key>>,
    /// The devices that a change has reached and no finished run has seen, each with a count of such changes.
    unvisited: HashMap<Key, u64>,
    /// Listings that the API server forbids, as it does once a watched namespace and its roles are deleted.
    forbidden: BTreeSet<Listing>,
    /// Deleted Providers as they last were, until their run has seen them.
    departed: HashMap<Key, Arc<linecard_api::Provider>>,
}

impl World {
    pub(crate) fn is_unvisited(&self, device: &Key) -> bool {
        self.unvisited.contains_key(device)
    }

    /// Once for each kind that may not be watched there.
    pub(crate) fn forbidden_namespaces(&self) -> impl Iterator<Item = &str> {
        self.forbidden.iter().filter_map(|listing| listing.namespace.as_deref())
    }

    pub(crate) fn configs_aimed_at(&self, device: &Key) -> Vec<Arc<Stored<ConfigSpec>>> {
        self.aimed.get(device).into_iter().flatten().filter_map(|config| self.configs.get(config)).collect()
    }
}

/// What one watch covers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Listing {
    kind: &'static str,
    /// None for the whole cluster.
    namespace: Option<String>,
    /// Whether other namespaces can be served without it.
    is_dispensable: bool,
}

impl Listing {
    fn everywhere(kind: &'static str) -> Self {
        Self { kind, namespace: None, is_dispensable: false }
    }

    fn covers(&self, key: &Key) -> bool {
        key.kind == self.kind && self.namespace.as_ref().is_none_or(|namespace| *namespace == key.namespace)
    }
}

/// Objects that need a run.
pub(crate) struct Work {
    pub(crate) devices: Changes<Key>,
    pub(crate) bundles: Changes<Key>,
    pub(crate) providers: Changes<Key>,
    pub(crate) operations: Changes<Key>,
    pub(crate) rollouts: Changes<Key>,
    pub(crate) fabrics: Changes<Key>,
    /// Devices whose state is to be read.
    pub(crate) observations: Changes<Key>,
}

pub(crate) struct Cache {
    world: RwLock<World>,
    /// The devices that nothing but their own word has woken since their last visit began.
    undisturbed: Mutex<HashSet<Key>>,
    unlisted: tokio::sync::watch::Sender<BTreeSet<Listing>>,
    devices: Queue,
    bundles: Queue,
    providers: Queue,
    operations: Queue,
    rollouts: Queue,
    fabrics: Queue,
    observations: Queue,
}

impl Cache {
    pub(crate) fn new() -> (Self, Work) {
        let [devices, bundles, providers, operations, rollouts, fabrics, observations] = [(); 7].map(|()| unbounded());
        let cache = Self {
            world: RwLock::default(),
            undisturbed: Mutex::default(),
            unlisted: Default::default(),
            devices: devices.0,
            bundles: bundles.0,
            providers: providers.0,
            operations: operations.0,
            rollouts: rollouts.0,
            fabrics: fabrics.0,
            observations: observations.0,
        };
        let (devices, bundles, providers) = (devices.1, bundles.1, providers.1);
        (
            cache,
            Work {
                devices,
                bundles,
                providers,
                operations: operations.1,
                rollouts: rollouts.1,
                fabrics: fabrics.1,
                observations: observations.1,
            },
        )
    }

    pub(crate) fn of_shard(self, shard: Shard) -> Self {
        self.world.write().shard = shard;
        self
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, World> {
        self.world.read()
    }

    /// Waits until every watched kind has been listed. With part of the picture, intent would seem to have gone.
    pub(crate) async fn synced(&self) {
        // The sender is a field of `self`, so the channel cannot close.
        let _ = self.unlisted.subscribe().wait_for(BTreeSet::is_empty).await;
    }

    /// Waits likewise, and says whether the picture of `namespace` is whole.
    pub(crate) async fn sees(&self, namespace: &str) -> bool {
        self.synced().await;
        !self.read().forbidden_namespaces().any(|it| it == namespace)
    }

    pub(crate) fn take_departed(&self, provider: &Key) -> Option<Arc<linecard_api::Provider>> {
        self.world.write().departed.remove(provider)
    }

    /// Has `device` run again when `object` is created, edited or deleted.
    pub(crate) fn record_lookup(&self, device: &Key, object: Key) {
        self.world.write().lookups.entry(device.clone()).or_default().insert(object);
    }

    /// Called as a run begins, as it will look up again whatever still matters.
    pub(crate) fn forget_lookups(&self, device: &Key) {
        self.world.write().lookups.remove(device);
    }

    /// Runs `visit`, and then counts the device as having seen the changes that came before it.
    pub(crate) async fn visiting<T>(&self, device: &Key, visit: impl Future<Output = T>) -> T {
        self.undisturbed.lock().insert(device.clone());
        let seen = self.read().unvisited.get(device).copied();
        let outcome = visit.await;
        let World { unvisited, devices, .. } = &mut *self.world.write();
        if devices.get(device).is_none() {
            self.undisturbed.lock().remove(device);
        }
        if unvisited.get(device) == seen.as_ref() {
            unvisited.remove(device);
        }
        outcome
    }

    pub(crate) fn is_undisturbed(&self, device: &Key) -> bool {
        self.undisturbed.lock().contains(device)
    }

    /// Files the answer to one of our own writes, so that the next run does not act on the state before it.
    pub(crate) fn refresh<S: Cached>(&self, kind: &'static Kind, written: DynamicObject) {
        let written = Stored::<S>::read(kind, written);
        let mut world = self.world.write();
        let key = Key::of(&written.object);
        // If the watch has since told of its deletion, it must not come back.
        if S::shelf(&mut world).get(&key).is_some_and(|known| known.object.uid() == written.object.uid()) {
            self.file_if_newer(&mut world, written);
        }
    }

    fn apply<T: Watched>(&self, object: T) {
        self.file_if_newer(&mut self.world.write(), object);
    }

    fn delete<T: Watched>(&self, object: &T) {
        self.file::<T>(&mut self.world.write(), object.key(), None);
    }

    /// Replaces all the objects of one watch, in one step.
    fn relist<T: Watched>(&self, listing: &Listing, objects: Vec<T>) {
        let mut world = self.world.write();
        let listed: HashSet<Key> = objects.iter().map(T::key).collect();
        let known = T::shelf(&mut world).keys().filter(|key| listing.covers(key) && !listed.contains(key));
        for key in known.cloned().collect::<Vec<_>>() {
            self.file::<T>(&mut world, key, None);
        }
        for object in objects {
            self.file(&mut world, object.key(), Some(object));
        }
        world.forbidden.remove(listing);
        self.set_listed(listing, true);
    }

    fn do_without(&self, listing: &Listing) {
        self.world.write().forbidden.insert(listing.clone());
        self.set_listed(listing, true);
    }

    fn set_listed(&self, listing: &Listing, listed: bool) {
        self.unlisted.send_if_modified(|all| if listed { all.remove(listing) } else { all.insert(listing.clone()) });
    }

    fn file_if_newer<T: Watched>(&self, world: &mut World, object: T) {
        let key = object.key();
        let known = T::shelf(world).get(&key).and_then(|known| known.version());
        if known.zip(object.version()).is_none_or(|(known, offered)| offered > known) {
            self.file(world, key, Some(object));
        }
    }

    fn file<T: Watched>(&self, world: &mut World, key: Key, object: Option<T>) {
        let new = object.map(Arc::new);
        let old = T::shelf(world).set(key, new.clone());
        // What is found at the start is no news, and must not hold up what is.
        let change = Reach { old: old.as_deref(), new: new.as_deref() };
        let cue = if self.unlisted.borrow().is_empty() { T::cue(world, &change) } else { Cue::Reminder };
        let mut reached = T::reach(world, change);
        reached.dedup();
        for key in reached {
            if key.kind == Role::Device.native().name {
                *world.unvisited.entry(key.clone()).or_default() += 1;
            }
            self.send(key, cue);
        }
    }

    /// Runs the chosen devices again.
    pub(crate) fn wake_devices(&self, chosen: impl Fn(&Device) -> bool) {
        let world = self.read();
        world
            .devices
            .all()
            .filter(|it| chosen(&it.object))
            .for_each(|it| self.send(Key::of(&it.object), Cue::Reminder));
    }

    /// For a new leader, which let every change pass while it stood by.
    pub(crate) fn wake_all(&self) {
        let mut world = self.world.write();
        let devices: BTreeSet<Key> = world.devices.keys().chain(world.aimed.keys()).cloned().collect();
        devices.iter().for_each(|device| *world.unvisited.entry(device.clone()).or_default() += 1);
        let World { bundles, providers, operations, rollouts, .. } = &*world;
        let others = bundles.keys().chain(providers.keys()).chain(operations.keys()).chain(rollouts.keys());
        let fabrics: BTreeSet<Key> = world.fabric.keys().map(|key| Key::fabric(&key.namespace)).collect();
        devices.iter().chain(others).chain(&fabrics).for_each(|key| self.send(key.clone(), Cue::Reminder));
    }

    pub(crate) fn observe(&self, device: Key) {
        // The queue is closed only when the operator is stopping.
        let _ = self.observations.unbounded_send((device, Cue::Change));
    }

    pub(crate) fn is_unreachable(&self, device: &Key) -> bool {
        let phase = self.read().devices.get(device).and_then(|it| Some(it.object.status.as_ref()?.phase));
        phase == Some(DevicePhase::Unreachable)
    }

    pub(crate) fn wake(&self, key: Key) {
        self.send(key, Cue::Change);
    }

    /// Like [`Self::wake`], but it does not go before drift checks. A whole site that dies must not hold up new intent.
    pub(crate) fn remind(&self, key: Key) {
        self.send(key, Cue::Reminder);
    }

    /// For news from a device. Nothing in the cluster has changed.
    pub(crate) fn alert(&self, device: Key, tidings: Tidings) {
        let cue = if tidings == Tidings::Change { Cue::Change } else { Cue::Reminder };
        // The queue is closed only when the operator is stopping.
        let _ = self.devices.unbounded_send((device, cue));
    }

    fn send(&self, key: Key, cue: Cue) {
        self.undisturbed.lock().remove(&key);
        let queue = match key.kind {
            kind if kind == Role::Device.native().name => &self.devices,
            kind if kind == Role::Provider.native().name => &self.providers,
            kind if kind == Role::Operation.native().name => &self.operations,
            kind if kind == Role::Rollout.native().name => &self.rollouts,
            kind if kind == Role::Fabric.native().name => &self.fabrics,
            _ => &self.bundles,
        };
        // A queue is closed only when the operator is stopping.
        let _ = queue.unbounded_send((key, cue));
    }
}

#[cfg(test)]
mod tests;
