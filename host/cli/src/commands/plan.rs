//! `linecard plan`

use linecard_engine::Mode;

use super::Exit;
use crate::{input, run};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    options: run::Options,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    Ok(match run::run(&args.input, &args.options, Mode::Plan, false).await? {
        summary if summary.has_errors() => Exit::Error,
        summary if summary.has_differences() => Exit::Differences,
        _ => Exit::Success,
    })
}
