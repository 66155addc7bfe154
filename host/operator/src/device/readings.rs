//! What the operator has for its metrics.

use std::collections::BTreeMap;

use super::Devices;
use crate::cache::Key;
use crate::telemetry::Readings;

impl Devices {
    /// Only a leader counts its devices, so that the sum over all replicas is the fleet.
    pub(crate) fn readings(&self) -> Readings {
        let (charge, observations, runs) = (&self.cluster.charge, self.observations(), *self.runs.lock());
        let mut readings = Readings { is_leader: charge.is_leader(), runs, observations, ..Readings::default() };
        let count = |all: &mut BTreeMap<String, u64>, phase: String| *all.entry(phase).or_default() += 1;
        let world = self.cluster.cache.read();
        readings.forbidden_namespaces = world.forbidden_namespaces().map(str::to_owned).collect();
        for device in world.devices.all().map(|it| &it.object).filter(|it| charge.fence_for(&Key::of(it)).is_open()) {
            count(
                &mut readings.devices,
                format!("{:?}", device.status.as_ref().map(|it| it.phase).unwrap_or_default()),
            );
            for config in world.configs_aimed_at(&Key::of(device)) {
                let phase = config.object.status.as_ref().map(|it| it.phase).unwrap_or_default();
                count(&mut readings.configs, format!("{phase:?}"));
            }
        }
        readings
    }
}
