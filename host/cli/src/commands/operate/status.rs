//! `linecard status`

use std::collections::BTreeMap;

use jiff::Timestamp;
use linecard_api::{Device, DeviceConfig, DevicePhase, DeviceRolloutPhase, Phase};
use linecard_resolver::object_name;
use serde::Serialize;

use super::rollout::phase_cell;
use super::{ready, sighting};
use crate::commands::Exit;
use crate::console::{self, Tone};
use crate::output::{self, Cell, Table};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    sighting: sighting::Args,
    #[command(flatten)]
    output: output::Args,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    name: String,
    platform: String,
    device: DevicePhase,
    /// That of its worst config.
    intent: Option<Phase>,
    configs: usize,
    in_sync: usize,
    drifted_leaves: usize,
    rollout: Option<DeviceRolloutPhase>,
    holds: usize,
    /// What is most amiss.
    message: Option<String>,
}

pub(crate) async fn run(Args { sighting, output }: Args) -> anyhow::Result<Exit> {
    let now = Timestamp::now();
    let rows: Vec<_> =
        sighting.look().await?.devices.iter().map(|(device, configs)| row(device, configs, now)).collect();
    output.print(&rows, || table(&rows))?;
    let mut totals = BTreeMap::new();
    rows.iter().filter_map(|row| row.intent).for_each(|phase| *totals.entry(phase).or_insert(0) += 1);
    let totals = totals.iter().map(|(phase, count)| format!(", {count} {phase:?}"));
    console::complain(&format!("{}{}", console::counted(rows.len(), "device"), totals.collect::<String>()));
    Ok(Exit::Success)
}

/// A status that describes an earlier spec says nothing of this one.
fn phase_of(config: &DeviceConfig) -> Phase {
    let status = config.status.as_ref().filter(|status| status.observed_generation == config.metadata.generation);
    status.map_or(Phase::Pending, |status| status.phase)
}

fn row(device: &Device, configs: &[DeviceConfig], now: Timestamp) -> Row {
    let status = device.status.clone().unwrap_or_default();
    let worst = configs.iter().max_by_key(|config| phase_of(config));
    let of_device =
        ready(&status.conditions).filter(|_| status.phase != DevicePhase::Ready).map(|it| it.message.clone());
    let of_rollout =
        status.rollout.as_ref().filter(|it| it.phase < DeviceRolloutPhase::Waiting).map(|it| it.message.clone());
    let of_config = worst.filter(|config| phase_of(config) != Phase::InSync).and_then(|config| {
        Some(format!("{}: {}", object_name(config), ready(&config.status.as_ref()?.conditions)?.message))
    });
    Row {
        name: device.name().to_owned(),
        platform: device.spec.platform.clone(),
        device: status.phase,
        intent: worst.map(phase_of),
        configs: configs.len(),
        in_sync: configs.iter().filter(|config| phase_of(config) == Phase::InSync).count(),
        drifted_leaves: configs.iter().flat_map(|config| &config.status).map(|status| status.drift_count).sum(),
        rollout: status.rollout.as_ref().map(|it| it.phase),
        holds: device.spec.holds.iter().filter(|hold| hold.expires > now).count(),
        message: of_device.or(of_rollout).or(of_config),
    }
}

fn table(rows: &[Row]) -> Table {
    let mut table =
        Table::new(&["Name", "Platform", "Device", "Intent", "In sync", "Drift", "Rollout", "Holds", "Message"]);
    for row in rows {
        let device = match row.device {
            DevicePhase::Ready => Tone::Good,
            DevicePhase::Unreachable | DevicePhase::Failed => Tone::Bad,
            _ => Tone::Warning,
        };
        let intent = |phase| match phase {
            Phase::InSync => Tone::Good,
            Phase::Conflict | Phase::Failed => Tone::Bad,
            _ => Tone::Warning,
        };
        table.row([
            Cell::from(&row.name),
            Cell::from(&row.platform),
            Cell::new(device, format!("{:?}", row.device)),
            row.intent.map_or_else(|| "-".into(), |phase| Cell::new(intent(phase), format!("{phase:?}"))),
            format!("{}/{}", row.in_sync, row.configs).into(),
            row.drifted_leaves.to_string().into(),
            row.rollout.map_or_else(|| "-".into(), phase_cell),
            row.holds.to_string().into(),
            row.message.as_deref().unwrap_or_default().into(),
        ]);
    }
    table
}
