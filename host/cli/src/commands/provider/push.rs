//! `linecard provider push`

use std::path::PathBuf;

use anyhow::{Context, ensure};
use linecard_sandbox::source::{Reference, Repository};

use super::build;
use crate::commands::Exit;
use crate::console;
use crate::providers::{self, RegistryArgs};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder to build, or a file
    component: PathBuf,
    /// REGISTRY/NAME:TAG
    reference: Reference,
    #[command(flatten)]
    registry: RegistryArgs,
}

pub(crate) async fn run(Args { component, reference, registry }: Args) -> anyhow::Result<Exit> {
    ensure!(reference.digest().is_none(), "{reference}: push to a tag; the digest follows from what is pushed");
    let sandbox = providers::sandbox()?;
    let bytes = build::bytes_of(&sandbox, component.clone()).await?;
    let loaded = sandbox.load(bytes.clone()).await.with_context(|| component.display().to_string())?;
    super::inspect::check_schemas(&loaded)?;
    let repository = Repository::open(reference.clone(), &registry.access(&reference)?).await?;
    let digest = repository.push(&sandbox, bytes).await.with_context(|| format!("cannot push to {reference}"))?;
    console::complain(&format!("Pushed component {} to {reference}.", loaded.digest()));
    console::say(&reference.pinned(&digest)?.to_string());
    Ok(Exit::Success)
}
