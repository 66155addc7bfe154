//! `linecard snapshot`

use std::path::PathBuf;

use anyhow::Context;

use super::Exit;
use crate::console::{self, counted};
use crate::fleet::{Fleet, Needs};
use crate::versioned::Versioned;
use crate::{input, run, snapshots};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder for the snapshots. A device that cannot be read keeps the one that it has
    #[arg(long, value_name = "DIR", default_value = "snapshots")]
    out: PathBuf,
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    access: run::Access,
}

pub(crate) async fn run(Args { out, mut input, access }: Args) -> anyhow::Result<Exit> {
    access.inform(&mut input);
    let mut fleet = Fleet::load(&input, Needs::Logins).await?;
    std::fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
    let mut saved = 0;
    let is_whole = run::snapshots(&mut fleet, access, async |member, snapshot| {
        saved += 1;
        snapshot.write(&snapshots::path_of(member, &out))
    })
    .await?;
    console::say(&format!("Saved {} in {}.", counted(saved, "snapshot"), out.display()));
    Ok(if is_whole { Exit::Success } else { Exit::Error })
}
