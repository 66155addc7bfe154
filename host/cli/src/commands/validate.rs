//! `linecard validate`

use super::Exit;
use crate::console::{self, counted};
use crate::diagnostics::Diagnostics;
use crate::fleet::{Fleet, Needs};
use crate::input;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: input::Args,
    /// Take it that Secrets which are not in the input exist, as in a repository that keeps them elsewhere
    #[arg(long)]
    without_secrets: bool,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let fleet = Fleet::load(&args.input, if args.without_secrets { Needs::Nothing } else { Needs::Secrets }).await?;
    let mut diagnostics = Diagnostics::default();
    for place in fleet.unused_layers().into_iter().filter(|_| !fleet.is_narrowed) {
        diagnostics.warning(place, "no config in the input takes anything from it, so its intent was not checked");
    }
    diagnostics.settle()?;
    let configs = fleet.members.iter().map(|member| member.configs.len()).sum();
    console::say(&format!("Valid: {} for {}.", counted(configs, "config"), counted(fleet.members.len(), "device")));
    Ok(Exit::Success)
}
