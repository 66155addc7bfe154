//! `linecard completion`

use clap_complete::Shell;

use super::Exit;
use crate::console;

#[derive(clap::Args)]
pub(crate) struct Args {
    shell: Shell,
}

pub(crate) fn run(args: Args, mut parser: clap::Command) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut parser, "linecard", &mut script);
    console::say(String::from_utf8(script)?.trim_end());
    Ok(Exit::Success)
}
