//! The `linecard` command: the engine on files or a cluster, and the way to start the operator.

#![recursion_limit = "256"]

mod briefing;
mod cluster;
mod commands;
mod console;
mod diagnostics;
mod fleet;
mod input;
mod inventory;
mod layer_log;
mod output;
mod plan;
mod progress;
mod providers;
mod run;
mod schema;
mod seniority;
mod snapshots;
mod state;
mod versioned;

use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::commands::operate::{drift, history, hold, rollback, rollout, status};
use crate::commands::{
    Exit, agent, apply, completion, dhcp, fabric, import, operator, provider, render, snapshot, sync, validate,
};
use crate::diagnostics::Reported;

/// Runs make and drop many small documents. With glibc's allocator that took a third of their time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Keeps network devices configured as declared
#[derive(Parser)]
#[command(name = "linecard", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to colour the output. With auto, only on a terminal and unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Check manifests, without contacting any device
    Validate(validate::Args),
    /// Print each device's intent with all its layers merged
    Render(render::Args),
    /// Show what apply would change. Exits 0 with no difference, 1 with some, 2 on error
    Plan(commands::plan::Args),
    /// Configure the devices
    Apply(apply::Args),
    /// Read devices, and print intent that asks for no change to them
    Import(import::Args),
    /// Print a Device for each row of a CSV file
    Inventory(commands::inventory::Args),
    /// Save what the devices hold, with no secrets, for plan --snapshots
    Snapshot(snapshot::Args),
    /// Show how each device stands
    Status(status::Args),
    /// List the leaves that were changed on the devices. Exits 0 with none, 1 with some, 2 on error
    Drift(drift::Args),
    /// Keep Linecard's hands off devices, or part of them, for a while
    Hold(hold::Args),
    /// List what was written to a device, and the revisions of its intent
    History(history::Args),
    /// Pin a config to an earlier revision
    Rollback(rollback::Args),
    /// Follow and steer a rollout
    #[command(subcommand)]
    Rollout(rollout::Command),
    /// Ask for a run now, and for another try at what was given up on
    Sync(sync::Args),
    /// Print the DHCP options that lead blank switches to the operator
    Dhcp(dhcp::Args),
    /// Wire up an EVPN fabric, make VPCs, and look into it
    #[command(subcommand)]
    Fabric(fabric::Command),
    /// Write, test and ship a provider
    #[command(subcommand)]
    Provider(provider::Command),
    /// Print a JSON Schema of manifests, for editors
    Schema(commands::schema::Args),
    /// Print the script that completes commands in a shell
    Completion(completion::Args),
    /// Run the Kubernetes operator
    Operator(operator::Args),
    /// Look after one Device from the switch itself
    Agent(agent::Args),
}

#[tokio::main]
async fn main() -> ExitCode {
    let Cli { command, color } = parse();
    console::choose_colour(color);
    if !matches!(command, Command::Operator(_) | Command::Agent(_)) {
        start_logging();
    }

    let outcome = match command {
        Command::Validate(args) => validate::run(args).await,
        Command::Render(args) => render::run(args).await,
        Command::Plan(args) => commands::plan::run(args).await,
        Command::Apply(args) => apply::run(args).await,
        Command::Import(args) => import::run(args).await,
        Command::Inventory(args) => commands::inventory::run(args).await,
        Command::Snapshot(args) => snapshot::run(args).await,
        Command::Schema(args) => commands::schema::run(args).await,
        Command::Status(args) => status::run(args).await,
        Command::Drift(args) => drift::run(args).await,
        Command::Hold(args) => hold::run(args).await,
        Command::History(args) => history::run(args).await,
        Command::Rollback(args) => rollback::run(args).await,
        Command::Rollout(command) => rollout::run(command).await,
        Command::Sync(args) => sync::run(args).await,
        Command::Dhcp(args) => dhcp::run(args).await,
        Command::Fabric(command) => fabric::run(command).await,
        Command::Provider(command) => provider::run(command).await,
        Command::Completion(args) => completion::run(args, Cli::command()),
        Command::Operator(args) => operator::run(args).await,
        Command::Agent(args) => agent::run(args).await,
    };
    let exit = outcome.and_then(|exit| console::finish().map(|()| exit)).unwrap_or_else(|error| {
        if !error.is::<Reported>() {
            console::complain(&format!("error: {error:#}"));
        }
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

fn parse() -> Cli {
    let mut parser = Cli::command();
    if cluster::is_kubectl_plugin() {
        parser = parser.bin_name("kubectl linecard");
    }
    Cli::from_arg_matches(&parser.get_matches()).unwrap_or_else(|error| error.exit())
}

/// The operator and the agent start their own.
fn start_logging() {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("off"));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_ansi(console::colours(&std::io::stderr()))
        .log_internal_errors(false)
        .init();
}
