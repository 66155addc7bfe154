//! `linecard sync`

use std::path::PathBuf;

use anyhow::{bail, ensure};
use jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use linecard_api::{Kind, Role, names};
use serde_json::json;

use super::{Exit, apply};
use crate::cluster::{self, Cluster, is_object_name, reworded};
use crate::{console, input, run};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Devices or configs in the cluster, as NAME or KIND/NAME. A Device stands for all its configs
    #[arg(value_name = "NAME", required_unless_present_any = ["files", "selector"])]
    #[arg(conflicts_with_all = ["files", "selector", "concurrency", "release_missing", "prune"])]
    objects: Vec<String>,
    /// Work on files and not a cluster, as `apply --retry` does
    #[arg(short = 'f', long = "filename", value_name = "PATH", num_args = 1.., conflicts_with_all = ["context", "kubeconfig"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    cluster: cluster::Args,
    #[command(flatten)]
    options: run::Options,
}

pub(crate) async fn run(Args { mut objects, files, cluster, options }: Args) -> anyhow::Result<Exit> {
    if !files.is_empty() {
        let mut input = input::Args::new(files, String::new());
        input.cluster = cluster;
        return apply::run(apply::Args::retrying(input, options)).await;
    }
    options.refuse_in_cluster()?;
    let cluster = cluster.connect().await?;
    if objects.is_empty() {
        objects.extend(cluster.devices(&[]).await?.iter().map(|it| format!("{}/{}", it.kind.name, it.name())));
        ensure!(!objects.is_empty(), "no Device is selected");
    }
    for object in &objects {
        let (kind, name) = annotate(&cluster, object).await?;
        console::say(&format!("{}/{name}: sync requested", kind.name));
    }
    Ok(Exit::Success)
}

/// Annotates the first object that has the name, trying Device before the kinds of config.
async fn annotate<'a>(cluster: &Cluster, object: &'a str) -> anyhow::Result<(&'static Kind, &'a str)> {
    let (typed_kind, name) = object.split_once('/').map_or((None, object), |(kind, name)| (Some(kind), name));
    ensure!(is_object_name(name), "{name:?} cannot be the name of an object");
    let kinds = Role::Device.kinds().chain(Role::Config.kinds());
    let kinds: Vec<_> = kinds.filter(|kind| typed_kind.is_none_or(|typed| kind.is_called(typed))).collect();
    ensure!(!kinds.is_empty(), "{object}: only a Device or a config can be synced");

    let patch = Patch::Merge(json!({"metadata": {"annotations": {names::SYNC_ANNOTATION: Timestamp::now()}}}));
    let mut forbidden = None;
    for kind in kinds {
        match cluster.api(kind).patch(name, &PatchParams::default(), &patch).await {
            Ok(_) => return Ok((kind, name)),
            Err(kube::Error::Api(status)) if status.code == 404 => {}
            // Someone who may edit configs need not be allowed to edit Devices.
            Err(kube::Error::Api(status)) if status.code == 403 => forbidden = forbidden.or(Some(status.message)),
            Err(error) => bail!("cannot annotate {}/{name}: {}", kind.name, reworded(error)),
        }
    }
    let namespace = &cluster.namespace;
    bail!(forbidden.unwrap_or_else(|| format!("{object} is not a Device or a config in namespace {namespace:?}")))
}
