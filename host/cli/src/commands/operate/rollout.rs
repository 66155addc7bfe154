//! `linecard rollout`

use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use linecard_api::{
    ConfigBundle, Device, DeviceConfig, DeviceRolloutPhase, RolloutPhase, RolloutPolicy, RolloutStage, RolloutStatus,
    names,
};
use linecard_intent::did_you_mean;
use serde::Serialize;
use serde_json::json;

use super::{patch, ready};
use crate::cluster::{self, Cluster};
use crate::commands::Exit;
use crate::console::{self, Tone};
use crate::output::{self, Cell, Table};

const WATCH_INTERVAL: Duration = Duration::from_secs(1);
const STILL_LOOKS: u32 = 5;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Show where a rollout stands, and the devices that are not yet through it
    Status {
        #[command(flatten)]
        target: Target,
        /// Follow it until it ends or needs a person. Exits 0 if no new intent is left, and otherwise 1
        #[arg(short, long)]
        watch: bool,
        #[command(flatten)]
        output: output::Args,
    },
    /// Let no further device begin to change
    Pause(Target),
    /// Go on after a pause, or after a halt by accepting its failures
    Resume(Target),
    /// Let the wave that waits for approval begin, or pass
    Approve(Target),
    /// End the rollout, and keep its intent from the devices that it has not changed
    Abort {
        #[command(flatten)]
        target: Target,
        /// Also take the changed devices back
        #[arg(long)]
        restore: bool,
    },
    /// Lift the pins, so that the same intent is rolled out again from the canaries
    Retry(Target),
}

#[derive(clap::Args)]
pub(crate) struct Target {
    /// The RolloutPolicy [default: the namespace's only one]
    policy: Option<String>,
    #[command(flatten)]
    cluster: cluster::Args,
}

pub(crate) async fn run(command: Command) -> anyhow::Result<Exit> {
    let (Command::Status { target, .. }
    | Command::Pause(target)
    | Command::Resume(target)
    | Command::Approve(target)
    | Command::Abort { target, .. }
    | Command::Retry(target)) = &command;
    let cluster = target.cluster.connect().await?;
    let policy = find(&cluster, target.policy.as_deref()).await?;
    if let Command::Status { watch, output, .. } = command {
        return show(&cluster, policy, watch, output).await;
    }
    ensure!(target.cluster.selector.is_none(), "a rollout is steered whole, so -l does not apply");
    let name = format!("RolloutPolicy/{}", policy.name());
    let (change, done) = order(&command, &policy).map_err(|error| anyhow!("{name}: {error}"))?;
    patch(&cluster, &policy, &change).await?;
    console::say(&format!("{name}: {done}"));
    Ok(Exit::Success)
}

async fn find(cluster: &Cluster, name: Option<&str>) -> anyhow::Result<RolloutPolicy> {
    let (policies, namespace): (Vec<RolloutPolicy>, _) = (cluster.list().await?, &cluster.namespace);
    let names = || policies.iter().map(RolloutPolicy::name);
    match (name, policies.as_slice()) {
        (Some(name), _) => policies.iter().find(|it| it.name() == name).cloned().ok_or_else(|| {
            anyhow!("RolloutPolicy {name:?} is not in namespace {namespace:?}{}", did_you_mean(name, names()))
        }),
        (None, [only]) => Ok(only.clone()),
        (None, []) => bail!("there is no RolloutPolicy in namespace {namespace:?}"),
        (None, _) => bail!("name one of the policies: {}", Vec::from_iter(names()).join(", ")),
    }
}

/// The patch for a command, and what it does. Each names the rollout or step that it was meant for.
fn order(command: &Command, policy: &RolloutPolicy) -> anyhow::Result<(serde_json::Value, String)> {
    let status = policy.status.clone().unwrap_or_default();
    let annotate = |name: &str, value: &str| json!({"metadata": {"annotations": {name: value}}});
    let (rollout, stage) = (format!("rollout {}", status.rollout), status.memory.stage);
    let is_over = matches!(stage, RolloutStage::Over | RolloutStage::Aborted);
    Ok(match (command, status.awaiting.as_deref()) {
        (Command::Pause(_), _) => (json!({"spec": {"paused": true}}), "paused".to_owned()),
        (Command::Resume(_), _) if policy.spec.paused => (json!({"spec": {"paused": null}}), "resumed".to_owned()),
        (Command::Resume(_), Some(step)) if stage == RolloutStage::Halted => {
            (annotate(names::APPROVE_ANNOTATION, step), format!("{rollout} goes on, its failures accepted"))
        }
        (Command::Resume(_), _) if status.pinned > 0 => {
            bail!("{rollout} cannot go on; edit the intent, or use `rollout retry`")
        }
        (Command::Resume(_), _) => bail!("it is neither paused nor halted: {}", message(&status)),
        (Command::Approve(_), Some(step)) if stage != RolloutStage::Halted => {
            (annotate(names::APPROVE_ANNOTATION, step), format!("wave {} of {rollout} approved", status.wave))
        }
        (Command::Approve(_), _) => bail!("no wave waits for approval: {}", message(&status)),
        (Command::Abort { .. }, _) if is_over => bail!("no rollout is under way: {}", message(&status)),
        (Command::Abort { restore: false, .. }, _) => {
            (annotate(names::ABORT_ANNOTATION, &status.id), format!("{rollout} aborted"))
        }
        (Command::Abort { .. }, _) => {
            (annotate(names::RESTORE_ANNOTATION, &status.id), format!("{rollout} is being undone"))
        }
        (Command::Retry(_), _) if !status.id.is_empty() && (is_over || stage == RolloutStage::Halted) => {
            (annotate(names::RETRY_ANNOTATION, &status.id), "pins lifted".to_owned())
        }
        (Command::Retry(_) | Command::Status { .. }, _) => bail!("no rollout has stopped: {}", message(&status)),
    })
}

fn message(status: &RolloutStatus) -> &str {
    ready(&status.conditions).map_or("the operator has not seen it yet", |ready| &ready.message)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    policy: &'a str,
    phase: RolloutPhase,
    message: &'a str,
    rollout: u32,
    wave: u32,
    devices: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    phase: DeviceRolloutPhase,
    wave: Option<u32>,
    message: &'a str,
}

async fn show(cluster: &Cluster, mut policy: RolloutPolicy, watch: bool, output: output::Args) -> anyhow::Result<Exit> {
    if watch {
        policy = follow(cluster, policy).await?;
    }
    let (status, devices) = (policy.status.clone().unwrap_or_default(), cluster.devices(&[]).await?);
    let mut rows: Vec<_> = devices.iter().filter_map(|device| row(&policy, &status, device)).collect();
    rows.sort_by_key(|row| (row.phase, row.name));
    let RolloutStatus { phase, rollout, wave, .. } = status;
    let shown = Shown { policy: policy.name(), phase, message: message(&status), rollout, wave, devices: rows };
    output.print(&shown, || {
        console::say(&format!("RolloutPolicy/{}: {phase:?}: {}\n{}\n", shown.policy, shown.message, totals(&status)));
        let mut table = Table::new(&["Device", "Rollout", "Wave", "Message"]);
        for Row { name, phase, wave, message } in
            shown.devices.iter().filter(|it| it.phase != DeviceRolloutPhase::Current)
        {
            let wave = wave.map(|wave| wave.to_string()).unwrap_or_default();
            table.row([name.into(), phase_cell(*phase), wave.into(), message.into()]);
        }
        table
    })?;
    let is_done = ready(&status.conditions).is_some_and(|ready| ready.status == "True");
    Ok(if watch && !is_done { Exit::Differences } else { Exit::Success })
}

/// An edit or a command takes a moment to show, so the policy must be still for a few looks in a row.
async fn follow(cluster: &Cluster, mut policy: RolloutPolicy) -> anyhow::Result<RolloutPolicy> {
    let (mut told, mut still) = (String::new(), 0);
    while still < STILL_LOOKS {
        tokio::time::sleep(WATCH_INTERVAL).await;
        policy = find(cluster, Some(policy.name())).await?;
        let mut news = under_way(&policy);
        still += 1;
        if still == STILL_LOOKS && has_unseen_edits(cluster).await? {
            news = Some("the operator has yet to see an edit".to_owned());
        }
        let Some(news) = news else { continue };
        still = 0;
        if news != told {
            console::complain(&news);
            told = news;
        }
    }
    Ok(policy)
}

async fn has_unseen_edits(cluster: &Cluster) -> anyhow::Result<bool> {
    let (bundles, configs): (Vec<ConfigBundle>, Vec<DeviceConfig>) = tokio::try_join!(cluster.list(), cluster.list())?;
    let of_bundles = bundles.iter().map(|it| (&it.metadata, it.status.as_ref().and_then(|it| it.observed_generation)));
    let of_configs = configs.iter().map(|it| (&it.metadata, it.status.as_ref().and_then(|it| it.observed_generation)));
    Ok(of_bundles.chain(of_configs).any(|(it, seen)| it.deletion_timestamp.is_none() && it.generation != seen))
}

/// A line of progress, unless the rollout has ended or needs a person.
fn under_way(policy: &RolloutPolicy) -> Option<String> {
    use RolloutPhase::{AwaitingWindow, Gathering, Progressing, Restoring, Soaking};
    let status = policy.status.clone().unwrap_or_default();
    let is_stale = status.observed_generation != policy.metadata.generation;
    (is_stale || matches!(status.phase, Gathering | AwaitingWindow | Progressing | Soaking | Restoring))
        .then(|| format!("{} ({})", message(&status), totals(&status)))
}

fn totals(RolloutStatus { devices, waiting, changed, failed, restored, pinned, .. }: &RolloutStatus) -> String {
    let devices = console::counted(*devices, "device");
    format!("{devices}: {waiting} waiting, {changed} changed, {failed} failed, {restored} restored, {pinned} pinned")
}

fn row<'a>(policy: &RolloutPolicy, status: &RolloutStatus, device: &'a Device) -> Option<Row<'a>> {
    let standing = device.status.as_ref()?.rollout.as_ref().filter(|it| it.policy_uid == policy.uid())?;
    let turn = standing.turn.as_ref().filter(|turn| turn.during.rollout == status.rollout);
    Some(Row {
        name: device.name(),
        phase: standing.phase,
        wave: turn.map(|it| it.during.wave),
        message: &standing.message,
    })
}

pub(super) fn phase_cell(phase: DeviceRolloutPhase) -> Cell {
    let tone = match phase {
        DeviceRolloutPhase::Current => Tone::Good,
        DeviceRolloutPhase::Failed => Tone::Bad,
        DeviceRolloutPhase::Blocked | DeviceRolloutPhase::Pinned | DeviceRolloutPhase::Restoring => Tone::Warning,
        DeviceRolloutPhase::Waiting | DeviceRolloutPhase::Changing | DeviceRolloutPhase::Soaking => Tone::Plain,
    };
    Cell::new(tone, format!("{phase:?}"))
}
