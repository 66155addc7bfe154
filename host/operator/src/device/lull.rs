//! Drift checks for a device whose objects are as its last visit left them.
//!
//! Such a check only asks the device whether its replies are the same. It gathers nothing, reads no ledger and works
//! out no status. Whatever else it finds, a whole visit follows.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use linecard_engine::{DeviceId, Fence, Phase, Report};

use super::{Devices, Visit, device_id, pace};
use crate::cache::{Key, Version, World, version};
use crate::rollout::policy_of;

/// Of a Device and its configs.
pub(super) type Versions = BTreeMap<Key, Version>;

pub(super) struct Lull {
    device: DeviceId,
    fence: Fence,
    interval: Duration,
    shown: Versions,
    surroundings: Surroundings,
    ledger: Version,
}

/// The versions of the policy and the Providers, whose status counts for a visit without always calling for one.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Surroundings(Vec<Option<Version>>);

impl Surroundings {
    pub(super) fn of(device: &linecard_api::Device, world: &World) -> Self {
        let policy = policy_of(world, device).map(|it| version(&it.object.metadata));
        Self(world.providers.all().map(|it| version(&it.object.metadata)).chain(policy).collect())
    }
}

impl Lull {
    fn holds(&self, key: &Key, world: &World) -> bool {
        let Some(device) = world.devices.get(key) else { return false };
        let latest = |object: &Key| match object == key {
            true => version(&device.object.metadata),
            false => version(&world.configs.get(object)?.object.metadata),
        };
        self.fence.is_open()
            && self.shown.iter().all(|(object, shown)| latest(object) == Some(*shown))
            && world.ledger_version(key) == Some(self.ledger)
            && Surroundings::of(&device.object, world) == self.surroundings
            && world.definitions.lost().is_none()
    }
}

impl Devices {
    /// The time until the next check, if this one found the lull to go on.
    pub(super) async fn glance(&self, key: &Key) -> Option<Duration> {
        let (cache, started) = (&self.cluster.cache, Instant::now());
        let lull = self.known.lock().get(key)?.lull.clone()?;
        let stands = cache.is_undisturbed(key) && lull.holds(key, &cache.read());
        if !stands || !self.engine.is_as_left(&lull.device).await {
            return None;
        }
        self.runs.lock().count_read(started.elapsed());
        Some(pace::shortened(lull.interval, false, rand::random()))
    }
}

impl Visit<'_> {
    /// Begins one if the next visit, with the same objects and replies, would do nothing.
    pub(super) fn begin_lull(&self, report: &Report, shown: Versions, ledger: Version) {
        let is_settled = report.retry_after.is_none()
            && report.claims.iter().all(|it| matches!(it.phase, Phase::InSync | Phase::Drifted | Phase::Paused))
            && self.configs().iter().all(|it| !it.is_terminating() && it.spec.rollback_to.is_none());
        let Some(interval) = pace::shortest(&self.configs()).filter(|_| is_settled) else { return };
        if self.acts_on_its_status() && shown != self.versions_at_start() {
            return;
        }
        let (fence, surroundings) = (self.fence.clone(), self.surroundings.clone());
        let lull = Lull { device: device_id(self.device), fence, interval, shown, surroundings, ledger };
        self.devices.known.lock().entry(Key::of(self.device)).and_modify(|known| known.lull = Some(Arc::new(lull)));
    }

    /// Whether what one visit writes to status may change what the next does.
    fn acts_on_its_status(&self) -> bool {
        let spec = &self.device.spec;
        self.keeper.gate(self.device).is_some() || spec.config_prereqs.is_some() || spec.provisioning.is_some()
    }

    fn versions_at_start(&self) -> Versions {
        let configs = self.configs().into_iter().map(|config| (Key::of(config), &config.metadata));
        let all = configs.chain([(Key::of(self.device), &self.device.metadata)]);
        all.filter_map(|(key, metadata)| Some((key, version(metadata)?))).collect()
    }
}
