//! Rollouts.
//!
//! A policy's controller admits devices by listing them in the policy's status. Each device's own run reads that as
//! its [`orders`], and tells how it went in its own status. Both sides decide by pure functions of those two statuses
//! and the time, and write them before anyone acts, so a restart changes nothing.

mod advance;
mod describe;
mod fleet;
pub(crate) mod orders;
pub(crate) mod standing;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use jiff::Timestamp;
use linecard_api::{Device, RolloutSpec};

use self::fleet::Fleet;
use crate::cache::{Key, Stored, World};
use crate::cluster::Cluster;
use crate::queue::Next;
use crate::status::notices;

pub(crate) type Policy = Stored<RolloutSpec>;

/// The oldest that selects it.
pub(crate) fn policy_of(world: &World, device: &Device) -> Option<Arc<Policy>> {
    let selecting =
        world.rollouts.within(device.namespace()).filter(|it| it.object.spec.selector.matches(device.labels()));
    selecting.min_by_key(|it| (it.object.metadata.creation_timestamp.clone(), it.object.name())).cloned()
}

/// Runs for one policy at a time, so that two never admit the halves of one pair.
pub(crate) async fn reconcile(cluster: Cluster, key: Key) -> Next {
    let now = Timestamp::now();
    let Some(policy) = cluster.cache.read().rollouts.get(&key) else { return Ok(None) };
    let fleet = Fleet::of(&policy.object, &cluster.cache.read());
    let (status, next) = advance::advance(&policy, &fleet, now);
    cluster.set_status_unless_edited(&policy.object, &status).await?;
    cluster.announce(&policy.object, notices::for_rollout(&policy.object, &status)).await;
    Ok(next)
}
