//! A device's side of its RolloutPolicy.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use linecard_api::{Device, DeviceRollout};
use linecard_engine::Gate;
use linecard_intent::{Claim, Layer, SecretKeyRef};

use crate::cache::{Cache, Key, World};
use crate::rollout::orders::{Orders, gate_without_policy};
use crate::rollout::standing::{Found, without_policy};
use crate::rollout::{Policy, policy_of};

const MAX_SECRET_KEYS: usize = 128;

/// The keys that the device's earlier intent may refer to. Ledgers hold no secret, so it is read from them again.
pub(super) fn earlier_secrets(device: &Device) -> impl Iterator<Item = SecretKeyRef> {
    let keys = device.status.iter().flat_map(|status| &status.rollout).flat_map(|standing| &standing.secret_keys);
    keys.filter_map(|it| it.split_once('/')).map(|(name, key)| SecretKeyRef { name: name.into(), key: key.into() })
}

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
        (claims, found): (&[Claim], &Found),
        cache: &Cache,
    ) -> (Option<DeviceRollout>, Option<Duration>) {
        let Some(policy) = &self.policy else { return (without_policy(device, found), None) };
        let latest = cache.read().rollouts.get(&Key::of(&policy.object));
        let epoch = latest.and_then(|it| Some(it.object.status.as_ref()?.memory.epoch)).unwrap_or_default();
        let (orders, now) = (Orders::new(policy, device, self.began), Timestamp::now());
        let mut standing = orders.standing(found, epoch, now);
        let looks_back = found.is_err() || orders.looks_back(&standing);
        let earlier = standing.secret_keys.drain(..).filter(|_| looks_back);
        let current = claims.iter().flat_map(|claim| &claim.layers).flat_map(Layer::secret_refs);
        let keys: BTreeSet<_> = current.map(|it| format!("{}/{}", it.name, it.key)).chain(earlier).collect();
        standing.secret_keys = keys.into_iter().take(MAX_SECRET_KEYS).collect();
        let next = orders.next_look(&standing, now);
        (Some(standing), next)
    }
}
