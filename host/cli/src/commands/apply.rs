//! `linecard apply`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use linecard_engine::Showing;

use super::Exit;
use crate::fleet::{Fleet, Needs};
use crate::plan::{Approved, Plan};
use crate::versioned::Versioned;
use crate::{console, input, run};

type Approvals = BTreeMap<String, Approved>;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Do only what `plan --out` saved here, and nothing on a device that has moved since. -f defaults to the plan's
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Try again what was rolled back, did not converge, or kept drifting
    #[arg(long, conflicts_with = "plan")]
    retry: bool,
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    options: run::Options,
}

impl Args {
    pub(crate) fn retrying(input: input::Args, options: run::Options) -> Self {
        Self { plan: None, retry: true, input, options }
    }
}

pub(crate) async fn run(mut args: Args) -> anyhow::Result<Exit> {
    args.options.inform(&mut args.input);
    let saved = args.plan.as_deref().map(Plan::read).transpose()?;
    if let Some(saved) = saved.as_ref().filter(|_| args.input.files.is_empty()) {
        args.input.files.clone_from(&saved.files);
    }
    ensure!(!args.input.files.is_empty(), "name the manifests to apply with -f");
    let bypasses_operator = saved.as_ref().is_some_and(|plan| plan.for_cluster) && !args.input.uses_cluster();
    ensure!(!bypasses_operator, "the plan was made against a cluster; add --cluster, or use kubectl linecard");
    let approvals = saved.map(|plan| {
        let planned = plan.devices.into_iter().filter(|device| !device.is_paused);
        planned.map(|device| (device.name.clone(), Approved::of(&device))).collect::<Approvals>()
    });
    if args.input.uses_cluster() { in_cluster(&args, approvals).await } else { on_devices(&args, approvals).await }
}

async fn on_devices(args: &Args, approvals: Option<Approvals>) -> anyhow::Result<Exit> {
    let mut fleet = Fleet::load(&args.input, Needs::Logins).await?;
    if let Some(approvals) = &approvals {
        let is_served = |name: &String| fleet.members.iter().any(|it| it.name() == *name && !it.configs.is_empty());
        let lost = approvals.iter().find(|(name, approved)| approved.has_writes() && !is_served(name));
        if let Some((name, _)) = lost.filter(|_| !fleet.is_narrowed) {
            bail!("the plan changes {name}, which has no config in the input");
        }
        fleet.members.retain(|member| approvals.contains_key(&member.name()));
    }
    let totals = run::apply(&mut fleet, &args.options, args.retry, &approvals.unwrap_or_default()).await?;
    Ok(if totals.has_errors() { Exit::Error } else { Exit::Success })
}

/// One manifest may reach any number of devices, so here it is all or nothing.
async fn in_cluster(args: &Args, approvals: Option<Approvals>) -> anyhow::Result<Exit> {
    args.options.refuse_in_cluster()?;
    ensure!(!args.retry, "in a cluster, linecard sync asks for another try");
    let is_narrowed = !args.input.devices.is_empty() || args.input.cluster.selector.is_some();
    ensure!(
        !is_narrowed,
        "in a cluster a manifest reaches every device that it selects, so -l and --device cannot hold"
    );
    let mut fleet =
        Fleet::load(&args.input, if approvals.is_some() { Needs::Logins } else { Needs::Submission }).await?;
    ensure!(
        !fleet.has_repositories,
        "a Network as Code repository is no manifest, so a cluster cannot take it; add --local"
    );
    if let Some(approvals) = approvals {
        let reaches_further = fleet.remote.as_ref().is_some_and(|remote| remote.reaches_further);
        ensure!(!reaches_further, "nothing was applied, as other namespaces would change too; plan and apply with -A");
        let mut stale = 0;
        for device in run::plan(&mut fleet, &args.options, Some(Showing::Changes)).await? {
            let now = Approved::of(&device);
            let objection = match approvals.get(&device.name) {
                _ if device.is_paused => None,
                _ if device.observed.is_none() => Some(device.errors.join("; ")),
                Some(approved) => approved.check(&now).err().map(|setback| setback.to_string()),
                None => now.has_writes().then(|| "it would be changed, and is not in the plan".to_owned()),
            };
            stale += objection.inspect(|why| console::complain(&format!("error: {}: {why}", device.name))).iter().len();
        }
        ensure!(
            stale == 0,
            "nothing was applied, as the plan no longer holds for {}",
            console::counted(stale, "device")
        );
    }
    let remote = fleet.remote.context("there is no cluster")?;
    remote.cluster.submit(&remote.manifests).await?;
    Ok(Exit::Success)
}
