//! `linecard schema`

use anyhow::Context;

use super::Exit;
use crate::providers::{self, Providers};
use crate::{console, output, schema};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only the families of this platform, which makes an editor's hints exact. May be repeated
    #[arg(long = "platform", value_name = "NAME")]
    platforms: Vec<String>,
    #[command(flatten)]
    providers: providers::Args,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    args.providers.check()?;
    let mut providers = Providers::new(&args.providers).await?;
    let mut lineups = Vec::new();
    for platform in if args.platforms.is_empty() { providers.platforms() } else { args.platforms } {
        let lineup = providers.lineup(&platform).await?.with_context(|| providers.unknown(&platform))?;
        lineups.push((platform, lineup));
    }
    console::say(&output::json(&schema::of_manifests(&lineups))?);
    Ok(Exit::Success)
}
