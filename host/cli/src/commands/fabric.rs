//! `linecard fabric`

mod init;
mod inspect;
mod live;
mod vpc;

use anyhow::{Context, ensure};
use clap::{Subcommand, ValueEnum};
use linecard_fabric::diagram::Diagram;

use super::Exit;
use crate::fleet::{Fleet, Needs, PlannedFabric};
use crate::{console, input, run};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print the manifests of a fabric, to start from
    Init(init::Args),
    /// Show what is planned, and what the switches say
    #[command(subcommand)]
    Inspect(inspect::Command),
    /// Make VPCs, attach them and peer them
    #[command(subcommand)]
    Vpc(vpc::Command),
    /// Draw the wiring
    Diagram(DiagramArgs),
}

#[derive(clap::Args)]
pub(crate) struct DiagramArgs {
    /// The form of the output
    #[arg(short, long, value_name = "FORMAT", default_value = "mermaid")]
    output: Picture,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, ValueEnum)]
enum Picture {
    Mermaid,
    Svg,
}

/// Where a fabric is read from.
#[derive(clap::Args)]
struct Source {
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    access: run::Access,
}

impl Source {
    async fn load(&mut self, needs: Needs) -> anyhow::Result<(PlannedFabric, Fleet)> {
        self.access.inform(&mut self.input);
        // A fault in the cluster must not keep anyone from looking at it.
        let needs = if needs == Needs::Nothing && self.input.uses_cluster() { Needs::Submission } else { needs };
        let mut fleet = Fleet::load(&self.input, needs).await?;
        ensure!(fleet.fabrics.len() < 2, "several namespaces have a Fabric; give one at a time");
        Ok((fleet.fabrics.pop().context("there is no Fabric")?, fleet))
    }
}

pub(crate) async fn run(command: Command) -> anyhow::Result<Exit> {
    match command {
        Command::Init(args) => init::run(&args)?,
        Command::Inspect(command) => return inspect::run(command).await,
        Command::Vpc(command) => vpc::run(command).await?,
        Command::Diagram(DiagramArgs { output, mut source }) => {
            let diagram = Diagram::of(&source.load(Needs::Nothing).await?.0.plan.model);
            console::say(&match output {
                Picture::Mermaid => diagram.mermaid(),
                Picture::Svg => diagram.svg(),
            });
        }
    }
    Ok(Exit::Success)
}
