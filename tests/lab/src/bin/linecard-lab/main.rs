//! The `linecard-lab` command.

mod control;
mod inventory;
mod up;

use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context as _, Result};
use clap::{Args, Parser, Subcommand};
use linecard_lab::Fault;

use crate::control::Action;

/// Simulated network devices and a throwaway Kubernetes API server, on loopback
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a lab in the foreground, until SIGTERM or Ctrl-C
    Up(up::Up),
    /// Print a device's running configuration
    Show {
        #[command(flatten)]
        target: Target,
        /// Print the startup configuration instead
        #[arg(long)]
        startup: bool,
    },
    /// Merge a native payload, as an edit by hand would
    Edit(Upload),
    /// Replace the whole running configuration, unchecked
    Load(Upload),
    /// Print a device's counters as JSON
    Stats(Target),
    /// Print the last read that a client sent
    LastRead(Target),
    /// Make a device fail, or recover
    Fault {
        #[command(flatten)]
        target: Target,
        #[command(subcommand)]
        fault: Fault,
    },
    /// Write each edit that clients sent to a file of its own, and print the paths
    Payloads {
        #[command(flatten)]
        target: Target,
        folder: PathBuf,
    },
}

#[derive(Args)]
struct Target {
    /// The folder of a lab that is up
    #[arg(long)]
    dir: PathBuf,
    /// The device
    name: String,
}

#[derive(Args)]
struct Upload {
    #[command(flatten)]
    target: Target,
    /// A file, or `-` for standard input
    file: PathBuf,
}

fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("linecard-lab: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<()> {
    let output = match command {
        Command::Up(up) => return up.run(),
        Command::Show { target, startup: false } => target.ask(Action::Show)?,
        Command::Show { target, startup: true } => target.ask(Action::Startup)?,
        Command::Edit(upload) => upload.target.ask(Action::Edit(upload.read()?))?,
        Command::Load(upload) => upload.target.ask(Action::Load(upload.read()?))?,
        Command::Stats(target) => target.ask(Action::Stats)?,
        Command::LastRead(target) => target.ask(Action::LastRead)?,
        Command::Fault { target, fault } => target.ask(Action::Fault(fault))?,
        Command::Payloads { target, folder } => save_payloads(&target, &folder)?,
    };
    match io::stdout().write_all(output.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("could not print"),
    }
}

impl Target {
    fn ask(&self, action: Action) -> Result<String> {
        control::ask(&self.dir, &self.name, action)
    }
}

impl Upload {
    fn read(&self) -> Result<String> {
        let text =
            if self.file == Path::new("-") { io::read_to_string(io::stdin()) } else { fs::read_to_string(&self.file) };
        text.with_context(|| format!("could not read {}", self.file.display()))
    }
}

fn save_payloads(target: &Target, folder: &Path) -> Result<String> {
    let payloads: Vec<String> = serde_json::from_str(&target.ask(Action::Payloads)?)?;
    fs::create_dir_all(folder).with_context(|| format!("could not make {}", folder.display()))?;
    let mut listing = String::new();
    for (number, payload) in (1..).zip(payloads) {
        let ending = match payload.chars().next() {
            Some('<') => "xml",
            Some('{' | '[') => "json",
            _ => "txt",
        };
        let file = folder.join(format!("{}-{number:04}.{ending}", target.name));
        linecard_lab::write_private(&file, &payload, 0o600)?;
        listing += &format!("{}\n", file.display());
    }
    Ok(listing)
}
