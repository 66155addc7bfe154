//! `linecard provider configmap`

use std::path::PathBuf;

use anyhow::{Context, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use linecard_api::{ConfigMapSource, ProviderSource, ProviderSpec, Role};
use linecard_sandbox::source::pack;
use serde_json::json;

use super::build;
use crate::commands::Exit;
use crate::console;
use crate::providers::{self, TermsArgs};

const KEY: &str = "component.wasm.gz";
const CONFIG_MAP_BYTES: usize = 1 << 20;
/// Client-side apply copies the object into an annotation, which holds 256 KiB. Base64 takes a quarter of that.
const CLIENT_SIDE_BYTES: usize = 190 << 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder to build, or a file. Compressed, it must fit the 1 MiB of a ConfigMap
    #[arg(default_value = ".")]
    component: PathBuf,
    /// The name of both objects [default: the component's own]
    #[arg(long)]
    name: Option<String>,
    /// The operator's namespace [default: wherever the output is applied]
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    terms: TermsArgs,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let sandbox = providers::sandbox()?;
    let bytes = build::bytes_of(&sandbox, args.component.clone()).await?;
    let packed = pack(&bytes);
    let size = format!("compressed, the component is {} KiB", packed.len().div_ceil(1 << 10));
    ensure!(
        packed.len() <= CONFIG_MAP_BYTES,
        "{size}, and a ConfigMap holds 1024 KiB; put it in a registry with `linecard provider push`"
    );
    let component = sandbox.load(bytes).await.with_context(|| args.component.display().to_string())?;
    super::inspect::check_schemas(&component)?;

    let description = component.description();
    let name = args.name.unwrap_or_else(|| description.name.to_lowercase().replace('_', "-"));
    let config_map_ref = Some(ConfigMapSource { name: name.clone(), key: None });
    let spec = ProviderSpec { source: ProviderSource { config_map_ref, ..Default::default() }, ..args.terms.spec()? };
    if packed.len() > CLIENT_SIDE_BYTES {
        console::complain(&format!("note: {size}, too much for a plain apply; use `kubectl apply --server-side`"));
    }
    for grant in description.read_grants.iter().filter(|grant| !spec.grants.contains(grant)) {
        console::complain(&format!("warning: the component asks for a grant that no --grant gives: {grant}"));
    }

    // As JSON, a name is text in YAML whatever it looks like. The data stays on one line, which an emitter would fold.
    let (name, kind) = (json!(name), Role::Provider.native());
    let namespace = args.namespace.map(|namespace| format!("\n  namespace: {}", json!(namespace))).unwrap_or_default();
    let spec = serde_saphyr::to_string(&json!({ "spec": spec }))?;
    console::say(&format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}{namespace}\nbinaryData:\n  {KEY}: {}\n---\n\
         apiVersion: {}\nkind: {}\nmetadata:\n  name: {name}\n{}",
        BASE64_STANDARD.encode(packed),
        kind.api_version(),
        kind.name,
        spec.trim_end(),
    ));
    Ok(Exit::Success)
}
