//! `linecard operator`

use super::Exit;
use crate::console;

pub(crate) type Args = linecard_operator::Options;

pub(crate) async fn run(options: Args) -> anyhow::Result<Exit> {
    linecard_operator::run(options, console::colours(&std::io::stderr())).await?;
    Ok(Exit::Success)
}
