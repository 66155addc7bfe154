//! `linecard plan`

use std::path::PathBuf;

use clap::ValueEnum;
use linecard_engine::Showing;

use super::Exit;
use crate::fleet::{Fleet, Needs};
use crate::plan::{DevicePlan, Plan, markdown, terminal};
use crate::versioned::Versioned;
use crate::{console, input, output, run, snapshots};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Plan from this folder, which `linecard snapshot` filled. It needs no device, cluster or Secret
    #[arg(long, value_name = "DIR", conflicts_with = "concurrency")]
    snapshots: Option<PathBuf>,
    /// The form of the output
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Also show the requests that would be sent, in each device's own language
    #[arg(long)]
    native: bool,
    /// Save the plan, for `apply --plan`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: input::Args,
    #[command(flatten)]
    options: run::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "table")]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    Yaml,
}

pub(crate) async fn run(mut args: Args) -> anyhow::Result<Exit> {
    args.options.inform(&mut args.input);
    let showing = if args.native { Showing::Requests } else { Showing::Changes };
    let devices = match &args.snapshots {
        Some(folder) => {
            args.input.local |= !args.input.files.is_empty();
            snapshots::plan(&mut Fleet::load(&args.input, Needs::Nothing).await?, folder, &args.options, showing)
                .await?
        }
        None => {
            let showing = (args.native || args.out.is_some()).then_some(showing);
            run::plan(&mut Fleet::load(&args.input, Needs::Logins).await?, &args.options, showing).await?
        }
    };
    let plan = Plan::new(args.input.files.clone(), args.input.uses_cluster(), devices);
    match args.output {
        Format::Text => terminal::print(&plan),
        Format::Markdown => console::say(&markdown::render(&plan)),
        Format::Json => console::say(&output::json(&plan.with_header())?),
        Format::Yaml => console::say(&output::yaml(&plan.with_header())?),
    }
    plan.devices.iter().for_each(DevicePlan::print_errors);
    args.out.iter().try_for_each(|file| plan.write(file))?;
    Ok(match plan.totals {
        totals if totals.has_errors() => Exit::Error,
        totals if totals.has_differences() => Exit::Differences,
        _ => Exit::Success,
    })
}
