//! `linecard operator`

use super::Exit;

pub(crate) type Args = linecard_operator::Options;

pub(crate) async fn run(options: Args) -> anyhow::Result<Exit> {
    linecard_operator::run(options).await?;
    Ok(Exit::Success)
}
