//! A device's side of its RolloutPolicy.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use linecard_api::{Device, DeviceRollout};
use linecard_engine::Gate;

use crate::cache::{Cache, Key, World};
use crate::rollout::orders::{Orders, gate_without_policy};
use crate::rollout::standing::{Found, without_policy};
use crate::rollout::{Policy, policy_of};

/// The policy as it stood when the visit began.
pub(super) struct Gatekeeper {
    pub(super) policy: Option<Arc<Policy>>,
    began: Timestamp,
}

impl Gatekeeper {
    pub(super) fn of(device: &Device, world: &World) -> Self {
        Self { policy: policy_of(world, device), began: Timestamp::now() }
    }

    pub(super) fn gate(&self, device: &Device) -> Option<Gate> {
        match &self.policy {
            Some(policy) => Some(Orders::new(policy, device, self.began).gate()),
            None => gate_without_policy(device),
        }
    }

    /// For the Device's status, with the time until the rollout needs another look at it.
    pub(super) fn standing(
        &self,
        device: &Device,
        found: &Found,
        cache: &Cache,
    ) -> (Option<DeviceRollout>, Option<Duration>) {
        let Some(policy) = &self.policy else { return (without_policy(device, found), None) };
        let latest = cache.read().rollouts.get(&Key::of(&policy.object));
        let latest_rollout = latest.and_then(|it| Some(it.object.status.as_ref()?.rollout)).unwrap_or_default();
        let (orders, now) = (Orders::new(policy, device, self.began), Timestamp::now());
        let standing = orders.standing(found, latest_rollout, now);
        let next = orders.next_look(&standing, now);
        (Some(standing), next)
    }
}
