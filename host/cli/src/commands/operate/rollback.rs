//! `linecard rollback`

use anyhow::{Context, bail};
use linecard_api::{ConfigRevision, DeviceConfig};
use linecard_resolver::object_name;
use serde_json::json;

use super::history::{records_of, revision_called};
use super::{configs_called, patch};
use crate::commands::Exit;
use crate::{cluster, console};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A config as NAME or KIND/NAME, or a Device that has only one
    #[arg(value_name = "NAME")]
    config: String,
    /// The revision, by number or name [default: the last with other intent than the current]
    #[arg(long, value_name = "REVISION")]
    to: Option<String>,
    /// End the rollback, so that the config's own intent applies again
    #[arg(long, conflicts_with = "to")]
    release: bool,
    #[command(flatten)]
    cluster: cluster::Args,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let cluster = args.cluster.connect().await?;
    let config = match <[DeviceConfig; 1]>::try_from(configs_called(&cluster, &args.config).await?) {
        Ok([config]) => config,
        Err(none) if none.is_empty() => bail!("Device/{} has no config", args.config),
        Err(all) => {
            bail!("name one config: {}", Vec::from_iter(all.iter().map(|it| object_name(it).to_string())).join(", "))
        }
    };
    let name = object_name(&config);
    if config.kind.is_typed() {
        bail!("{name} keeps no revisions; apply its earlier manifest");
    }
    if let Some(owner) = config.controller() {
        bail!("{name} is kept as {}/{} makes it; take the edit back there", owner.kind, owner.name);
    }
    if args.release {
        patch(&cluster, &config, &json!({"spec": {"rollbackTo": null}})).await?;
        console::say(&format!("{name}: its own intent applies again"));
        return Ok(Exit::Success);
    }
    let revisions: Vec<ConfigRevision> = records_of(&cluster, &config).await?;
    let revision = match &args.to {
        Some(typed) => revision_called(&revisions, typed),
        None => previous(&config, &revisions),
    };
    let revision = revision.with_context(|| name.to_string())?.name();
    patch(&cluster, &config, &json!({"spec": {"rollbackTo": revision}})).await?;
    console::say(&format!("{name}: pinned to {revision} until `rollback --release`"));
    Ok(Exit::Success)
}

/// An edit that was never applied in full has no revision, and then the newest is the way back.
fn previous<'a>(config: &DeviceConfig, revisions: &'a [ConfigRevision]) -> anyhow::Result<&'a ConfigRevision> {
    use linecard_api::Phase::{Drifted, Held, InSync, Paused};
    let status = config.status.as_ref().filter(|status| status.observed_generation == config.metadata.generation);
    let current = match status {
        Some(status) if status.family_statuses.iter().any(|family| family.plan.is_some()) => None,
        Some(status) if matches!(status.phase, InSync | Drifted | Held | Paused) => status.revision_digest.as_ref(),
        _ => bail!("there is no telling which revision the device has; name one with --to"),
    };
    let earlier = revisions.iter().filter(|revision| Some(&revision.spec.digest) != current);
    earlier.max_by_key(|revision| revision.spec.number).context("it has no earlier revision")
}
