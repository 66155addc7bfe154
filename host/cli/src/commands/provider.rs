//! `linecard provider`: the author's tool.

mod build;
mod configmap;
mod inspect;
mod new;
mod push;
mod reference;
mod test;

use super::Exit;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Start a provider, from a working example
    New(new::Args),
    /// Build a provider's folder, and print the component's path
    Build(build::Args),
    /// Show what a component is, or a reference of its families
    Inspect(inspect::Args),
    /// Run the family suite on recordings or a device. Exits 0 if all pass, 1 if not, 2 on error
    Test(test::Args),
    /// Push a component to an OCI registry, and print its pinned reference
    Push(push::Args),
    /// Print a ConfigMap that holds a component, and a Provider that serves it
    Configmap(configmap::Args),
}

pub(crate) async fn run(command: Command) -> anyhow::Result<Exit> {
    match command {
        Command::New(args) => new::run(&args),
        Command::Build(args) => build::run(args).await,
        Command::Inspect(args) => inspect::run(args).await,
        Command::Test(args) => test::run(args).await,
        Command::Push(args) => push::run(args).await,
        Command::Configmap(args) => configmap::run(args).await,
    }
}
