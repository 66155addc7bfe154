//! Which devices a process looks after, and when.
//!
//! Every replica watches the whole cluster and takes every key from its queues. Only while it holds its shard's Lease
//! does it act on them.

mod tenure;

use linecard_engine::Fence;
use parking_lot::RwLock;
use sha2::{Digest, Sha256};

pub(crate) use self::tenure::Tenure;
use crate::cache::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) index: u16,
    pub(crate) count: u16,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl Shard {
    /// The shard that scores highest has the device, so one more shard takes its part from the others and no other
    /// device moves. Replicas of two releases run side by side in an upgrade, so this never changes.
    pub(crate) fn has(self, device: &Key) -> bool {
        let score = |index: &u16| Sha256::digest(format!("{index}/{}/{}", device.namespace, device.name));
        self.count == 1 || (0..self.count).max_by_key(score) == Some(self.index)
    }
}

/// What this process may do now.
pub(crate) struct Charge {
    pub(crate) shard: Shard,
    fence: RwLock<Fence>,
}

impl Charge {
    pub(crate) fn new(shard: Shard, fence: Fence) -> Self {
        Self { shard, fence: RwLock::new(fence) }
    }

    pub(crate) fn is_leader(&self) -> bool {
        self.fence.read().is_open()
    }

    /// Whether bundles, fabrics, rollouts and providers are ours to decide on.
    pub(crate) fn leads_fleet(&self) -> bool {
        self.shard.index == 0 && self.is_leader()
    }

    /// Closed unless the device is ours.
    pub(crate) fn fence_for(&self, device: &Key) -> Fence {
        if self.shard.has(device) { self.fence.read().clone() } else { Fence::closed() }
    }

    fn begin(&self, fence: Fence) {
        *self.fence.write() = fence;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(count: u16) -> Vec<u16> {
        let owner = |number| {
            let device = Key::device("default", &format!("sw{number}"));
            let owners: Vec<_> = (0..count).filter(|&index| Shard { index, count }.has(&device)).collect();
            assert_eq!(owners.len(), 1);
            owners[0]
        };
        (0..600).map(owner).collect()
    }

    #[test]
    fn devices_are_shared_evenly_and_move_only_to_a_new_shard() {
        let (before, after) = (owners(2), owners(3));
        assert!(before.iter().zip(&after).all(|(before, after)| before == after || *after == 2));
        assert!((0..3).all(|index| (160..240).contains(&after.iter().filter(|it| **it == index).count())));
        assert_eq!(after[..8], [0, 1, 2, 2, 0, 2, 0, 1]);
    }
}
