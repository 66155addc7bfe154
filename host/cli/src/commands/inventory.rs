//! `linecard inventory`

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::Exit;
use crate::diagnostics::Diagnostics;
use crate::output::{self, Document};
use crate::providers::{self, Providers};
use crate::{console, inventory};

const MAX_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A CSV file with a row for each device, or - for standard input
    file: PathBuf,
    /// The form of the output
    #[arg(short, long, value_name = "FORMAT", default_value = "yaml")]
    output: Document,
    #[command(flatten)]
    options: inventory::Options,
    #[command(flatten)]
    providers: providers::Args,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<Exit> {
    args.providers.check()?;
    let platforms = Providers::new(&args.providers).await?.platforms();
    let is_stdin = args.file == Path::new("-");
    let name = if is_stdin { "(standard input)".to_owned() } else { args.file.display().to_string() };
    let bytes =
        if is_stdin { read(io::stdin().lock()) } else { File::open(&args.file).map_err(Into::into).and_then(read) };
    let bytes = bytes.with_context(|| name.clone())?;

    let mut diagnostics = Diagnostics::default();
    let devices = inventory::devices(&name, &bytes, &args.options, &platforms, &mut diagnostics);
    diagnostics.settle()?;
    match args.output {
        Document::Json => console::say(&output::json(&output::list(devices))?),
        Document::Yaml => {
            for device in &devices {
                console::say(&format!("---\n{}", output::manifest(device)?));
            }
        }
    }
    Ok(Exit::Success)
}

fn read(source: impl Read) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "the file is larger than {} MiB", MAX_BYTES >> 20);
    Ok(bytes)
}
