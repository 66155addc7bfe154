//! `linecard sync`

use std::path::PathBuf;

use anyhow::{anyhow, bail, ensure};
use jiff::Timestamp;
use kube::api::{Api, ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use linecard_api::{Kind, Role, VERSION, names};
use serde_json::json;

use super::{Exit, apply};
use crate::{console, input, run};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Devices or configs in the cluster, as NAME or KIND/NAME. A Device stands for all its configs
    #[arg(value_name = "NAME", required_unless_present = "files", conflicts_with_all = ["files", "parallel", "release_missing"])]
    objects: Vec<String>,
    /// Work on files and not a cluster, as `apply --retry` does
    #[arg(short = 'f', long = "filename", value_name = "PATH", num_args = 1..)]
    files: Vec<PathBuf>,
    /// The namespace. Defaults to that of the current kubeconfig context, or with -f to default
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    options: run::Options,
}

pub(crate) async fn run(Args { objects, files, namespace, options }: Args) -> anyhow::Result<Exit> {
    if !files.is_empty() {
        let input = input::Args::new(files, namespace.unwrap_or_else(|| "default".to_owned()));
        return apply::run(apply::Args::retrying(input, options)).await;
    }
    let client = kube::Client::try_default().await.map_err(|error| anyhow!("cannot find a cluster: {error}"))?;
    let namespace = namespace.unwrap_or_else(|| client.default_namespace().to_owned());
    for object in &objects {
        let (kind, name) = annotate(&client, &namespace, object).await?;
        console::say(&format!("{}/{name}: sync requested", kind.name));
    }
    Ok(Exit::Success)
}

/// Annotates the first object that has the name, trying Device before the kinds of config.
async fn annotate<'a>(
    client: &kube::Client,
    namespace: &str,
    object: &'a str,
) -> anyhow::Result<(&'static Kind, &'a str)> {
    let (typed_kind, name) = object.split_once('/').map_or((None, object), |(kind, name)| (Some(kind), name));
    let is_name = |text: &str| {
        text.starts_with(char::is_alphanumeric) && text.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
    };
    ensure!(is_name(name) && is_name(namespace), "{name:?} in namespace {namespace:?} cannot be the name of an object");
    let kinds = Role::Device.kinds().chain(Role::Config.kinds());
    let kinds: Vec<_> = kinds.filter(|kind| typed_kind.is_none_or(|typed| is_called(kind, typed))).collect();
    ensure!(!kinds.is_empty(), "{object}: only a Device or a config can be synced");

    let patch = Patch::Merge(json!({"metadata": {"annotations": {names::SYNC_ANNOTATION: Timestamp::now()}}}));
    let mut forbidden = None;
    for kind in kinds {
        let resource =
            ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(kind.group, VERSION, kind.name), kind.plural);
        let api = Api::<DynamicObject>::namespaced_with(client.clone(), namespace, &resource);
        match api.patch(name, &PatchParams::default(), &patch).await {
            Ok(_) => return Ok((kind, name)),
            Err(kube::Error::Api(status)) if status.code == 404 => {}
            // Someone who may edit configs need not be allowed to edit Devices.
            Err(kube::Error::Api(status)) if status.code == 403 => forbidden = forbidden.or(Some(status.message)),
            Err(error) => bail!("cannot annotate {}/{name}: {error}", kind.name),
        }
    }
    bail!(forbidden.unwrap_or_else(|| format!("{object} is not a Device or a config in namespace {namespace:?}")))
}

fn is_called(kind: &Kind, typed: &str) -> bool {
    let typed = typed.strip_suffix(kind.group).and_then(|rest| rest.strip_suffix('.')).unwrap_or(typed);
    [kind.name, kind.plural].iter().chain(kind.short_names).any(|name| name.eq_ignore_ascii_case(typed))
}
