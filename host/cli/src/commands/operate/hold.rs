//! `linecard hold`

use anyhow::{Context, anyhow, ensure};
use jiff::{SignedDuration, Timestamp};
use linecard_api::{Device, DeviceConfig, Hold, Interval};
use linecard_intent::Path;
use serde::Serialize;
use serde_json::json;

use super::{devices_with_configs, patch};
use crate::commands::Exit;
use crate::output::{self, Table};
use crate::providers::{self, Providers};
use crate::{cluster, console};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The Devices. With neither --reason nor --release, their holds are listed
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Hold them, and tell whoever finds the hold why
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// How long, such as 30m or 2h
    #[arg(long = "for", value_name = "TIME", default_value = "1h", requires = "reason")]
    #[arg(value_parser = |text: &str| Interval::try_from(text.to_owned()))]
    length: Interval,
    /// Only this part, as family.list[key=value].leaf or any beginning of that
    #[arg(long, value_name = "PATH")]
    path: Option<String>,
    /// End the hold on --path, or else all of their holds
    #[arg(long, conflicts_with = "reason")]
    release: bool,
    #[command(flatten)]
    cluster: cluster::Args,
    #[command(flatten)]
    output: output::Args,
}

#[derive(Serialize)]
struct Row<'a> {
    device: &'a str,
    #[serde(flatten)]
    hold: &'a Hold,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let (cluster, now) = (args.cluster.connect().await?, Timestamp::now());
    let fleet = devices_with_configs(&cluster, &args.names).await?;
    if args.reason.is_none() && !args.release {
        return list(&fleet, &args, now);
    }
    ensure!(!args.names.is_empty() || args.cluster.selector.is_some(), "name the Devices, or select them with -l");
    ensure!(!fleet.is_empty(), "no Device is selected");
    let expires = Timestamp::from_second(now.as_second())? + SignedDuration::try_from(args.length.get())?;
    let new = args.reason.map(|reason| Hold { path: args.path.clone(), reason, expires });
    if let Some(path) = new.as_ref().and_then(|hold| hold.path.as_deref()) {
        check_path(path, &fleet).await?;
    }
    for (device, _) in &fleet {
        let is_replaced = |hold: &Hold| hold.path == args.path || (args.release && args.path.is_none());
        let (ended, kept): (Vec<_>, Vec<_>) = in_force(device, now).partition(|hold| is_replaced(hold));
        let holds: Vec<_> = kept.into_iter().chain(&new).collect();
        // The list is replaced whole, so it must be the one that was read.
        let version = &device.metadata.resource_version;
        patch(&cluster, device, &json!({"metadata": {"resourceVersion": version}, "spec": {"holds": holds}})).await?;
        let done = new
            .as_ref()
            .map_or_else(|| console::counted(ended.len(), "hold") + " released", |_| format!("held until {expires}"));
        console::say(&format!("Device/{}: {done}", device.name()));
    }
    Ok(Exit::Success)
}

fn in_force(device: &Device, now: Timestamp) -> impl Iterator<Item = &Hold> {
    device.spec.holds.iter().filter(move |hold| hold.expires > now)
}

fn list(fleet: &[(Device, Vec<DeviceConfig>)], args: &Args, now: Timestamp) -> anyhow::Result<Exit> {
    let rows =
        fleet.iter().flat_map(|(device, _)| in_force(device, now).map(|hold| Row { device: device.name(), hold }));
    let rows: Vec<_> = rows.filter(|row| args.path.is_none() || row.hold.path == args.path).collect();
    args.output.print(&rows, || {
        let mut table = Table::new(&["Device", "Path", "Expires", "Reason"]);
        for Row { device, hold } in &rows {
            table.row([device, hold.path.as_deref().unwrap_or("(all)"), &hold.expires.to_string(), &hold.reason]);
        }
        table
    })?;
    Ok(Exit::Success)
}

/// A hold that the operator cannot read stops all work on its device, so it is checked before any is set.
async fn check_path(text: &str, fleet: &[(Device, Vec<DeviceConfig>)]) -> anyhow::Result<()> {
    let path: Path = text.parse().context("--path")?;
    let family = path.0.first().map(|step| step.name.as_str()).unwrap_or_default();
    let mut providers = Providers::new(&providers::Args::default()).await?;
    for (device, configs) in fleet {
        let mut managed = configs.iter().flat_map(|config| &config.status).flat_map(|status| &status.family_statuses);
        let Some(lineup) = providers.lineup(&device.spec.platform).await? else { continue };
        // A provider in the cluster may add families that none here knows.
        if lineup.provider_of(family).is_some() || managed.all(|status| status.family != family) {
            let checked = linecard_resolver::held_path(text, &lineup.schemas().collect());
            checked.map_err(|why| anyhow!("--path: Device/{}: {why}", device.name()))?;
        }
    }
    Ok(())
}
