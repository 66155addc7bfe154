//! `linecard apply`

use linecard_engine::Mode;

use super::Exit;
use crate::{input, run};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) input: input::Args,
    #[command(flatten)]
    pub(super) options: run::Options,
    /// Try again what was rolled back, did not converge, or kept drifting
    #[arg(long)]
    pub(super) retry: bool,
}

impl Args {
    pub(crate) fn retrying(input: input::Args, options: run::Options) -> Self {
        Self { input, options, retry: true }
    }
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    let summary = run::run(&args.input, &args.options, Mode::Apply, args.retry).await?;
    Ok(if summary.has_errors() { Exit::Error } else { Exit::Success })
}
