//! Status for objects that no operator looks after, so that the command line tells of files as of a cluster.

use std::sync::Arc;

use jiff::Timestamp;
use linecard_api::{ConfigStatus, Device, DeviceConfig};
use linecard_engine::Report;
use linecard_resolver::{Resolved, object_name};

use super::device::{Draft, PrerequisiteStage};
use super::{Obstacle, config, drift};

/// The objects with the status that `report` would give them, but with all their drift. A paused Device has no report.
pub fn as_reported(
    device: &Device,
    configs: &[Arc<DeviceConfig>],
    resolved: &Resolved,
    report: Option<&Report>,
) -> (Device, Vec<DeviceConfig>) {
    let (now, paused) = (Timestamp::now(), Obstacle::Paused(device.name().to_owned()));
    let with_status = |object: &Arc<DeviceConfig>| {
        let mut claims = resolved.claims.iter().zip(report.into_iter().flat_map(|report| &report.claims));
        let status = match claims.find(|(claim, _)| claim.object == object_name(object)) {
            Some((claim, its)) => ConfigStatus {
                layers: resolved.layers_behind(claim).map(ToString::to_string).collect(),
                drifted_leaves: drift::leaves(its).collect(),
                ..config::reported(object, its, now)
            },
            None => config::obstructed(object, &paused, now),
        };
        DeviceConfig { status: Some(status), ..DeviceConfig::clone(object) }
    };
    let draft = Draft::new(device, PrerequisiteStage::Absent, now);
    let status = match report {
        Some(report) => draft.contacted(&report.contact, None),
        None => draft.obstructed(&paused),
    };
    (Device { status: Some(status), ..device.clone() }, configs.iter().map(with_status).collect())
}
