//! A folder of snapshots, one file to a device, and plans made from it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use linecard_engine::{DeviceSnapshot, Mode, Showing};

use crate::briefing::{Briefing, Options};
use crate::console::{self, counted};
use crate::fleet::{Fleet, Member};
use crate::plan::DevicePlan;
use crate::progress::Progress;
use crate::state::file_name;
use crate::versioned::Versioned;

impl Versioned for DeviceSnapshot {
    const KIND: &str = "Snapshot";
    const FORMAT: u32 = Self::FORMAT;
}

/// Not `json`, so that the folder may lie among the manifests.
const EXTENSION: &str = "snapshot";

pub(crate) fn path_of(member: &Member, folder: &Path) -> PathBuf {
    folder.join(file_name(member.device.namespace(), member.device.name(), EXTENSION))
}

pub(crate) async fn plan(
    fleet: &mut Fleet,
    folder: &Path,
    options: &Options,
    showing: Showing,
) -> anyhow::Result<Vec<DevicePlan>> {
    ensure!(folder.is_dir(), "{} is not a folder of snapshots", folder.display());
    // An empty plan would pass a review, though the change may reach every device of a cluster.
    ensure!(!fleet.members.is_empty(), "the input holds no Device; add their manifests with -f, or use --cluster");
    if !fleet.is_narrowed {
        warn_of_strangers(fleet, folder)?;
    }
    let briefing = Briefing::for_snapshots(fleet, options)?;
    let progress = Progress::new("Planning", fleet.members.len());
    let (mut plans, mut outdated) = (Vec::new(), 0);
    for mut member in std::mem::take(&mut fleet.members) {
        progress.step();
        if !briefing.has_work_for(&member) {
            continue;
        }
        if member.device.spec.paused {
            plans.push(DevicePlan::paused(&member));
            continue;
        }
        let snapshot = match open(&member, folder) {
            Ok(snapshot) => snapshot,
            Err(error) => {
                plans.push(DevicePlan::failed(fleet, &member, "metadata.name", format!("{error:#}")));
                continue;
            }
        };
        outdated += usize::from(!snapshot.was_read_by(&member.lineup));
        member.rank_claims(&snapshot.configs);
        let job = Arc::unwrap_or_clone(briefing.task(fleet, &member, DeviceSnapshot::no_login())?.job);
        let plan = DevicePlan::of(fleet, &member, snapshot.review(job, showing).await.map(Into::into), Mode::Plan);
        plans.push(DevicePlan { snapshot_taken: Some(snapshot.taken), ..plan });
    }
    if outdated > 0 {
        let outdated = counted(outdated, "snapshot");
        console::complain(&format!(
            "warning: {outdated} came from another version of a provider, so the plan may be off"
        ));
    }
    Ok(plans)
}

fn warn_of_strangers(fleet: &Fleet, folder: &Path) -> anyhow::Result<()> {
    let files = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let files = files.filter_map(|entry| Some(entry.ok()?.path()));
    let mut strangers: BTreeSet<_> = files.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)).collect();
    for member in &fleet.members {
        strangers.remove(&path_of(member, folder));
    }
    if let Some(first) = strangers.first() {
        let (count, first) = (counted(strangers.len(), "snapshot"), first.display());
        console::complain(&format!("warning: skipped {count} whose Device is not in the input, such as {first}"));
    }
    Ok(())
}

fn open(member: &Member, folder: &Path) -> anyhow::Result<DeviceSnapshot> {
    let path = path_of(member, folder);
    if !path.exists() {
        return Err(anyhow!("there is no {}; take it with linecard snapshot", path.display()));
    }
    let (snapshot, platform) = (DeviceSnapshot::read(&path)?, &member.device.spec.platform);
    ensure!(snapshot.platform == *platform, "{} is of platform {}, not {platform}", path.display(), snapshot.platform);
    Ok(snapshot)
}
