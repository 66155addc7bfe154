//! `linecard provider build`

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail, ensure};
use linecard_sandbox::Sandbox;
use linecard_sandbox::source::unpack;
use linecard_toolchain::{Options, Toolchain, tool_cache};

use crate::commands::Exit;
use crate::console;
use crate::providers::{self, Named, component_file};

const COMPONENTIZE: &str = "componentize-py";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder with a Cargo.toml, or with an app.py and a wit folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Where to write the component [default: FOLDER/target/NAME.wasm]
    #[arg(long = "out", value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(crate) async fn run(Args { folder, output }: Args) -> anyhow::Result<Exit> {
    let file = build(&providers::sandbox()?, &folder, output).await?;
    console::say(&file.display().to_string());
    Ok(Exit::Success)
}

/// Lets the other commands take a folder in place of its component.
pub(super) async fn if_folder(sandbox: &Sandbox, named: Named) -> anyhow::Result<Named> {
    match named {
        Named::File(folder) if folder.is_dir() => Ok(Named::File(build(sandbox, &folder, None).await?)),
        named => Ok(named),
    }
}

/// The component in a file, or that a folder builds.
pub(super) async fn bytes_of(sandbox: &Sandbox, path: PathBuf) -> anyhow::Result<Vec<u8>> {
    let file = if path.is_dir() { build(sandbox, &path, None).await? } else { path };
    unpack(&component_file(&file)?).with_context(|| file.display().to_string())
}

/// Writes nothing that this host would refuse to load.
async fn build(sandbox: &Sandbox, folder: &Path, output: Option<PathBuf>) -> anyhow::Result<PathBuf> {
    let bytes = match ["Cargo.toml", "app.py"].map(|file| folder.join(file).is_file()) {
        [true, _] => Toolchain::find()?.build(folder, Options::default())?,
        [false, true] => componentize(folder)?,
        [false, false] => bail!("{} has neither a Cargo.toml nor an app.py", folder.display()),
    };
    let component = sandbox.load(bytes.clone()).await.context("what was built is not a provider")?;
    super::inspect::check_schemas(&component)?;
    let description = component.description();
    let file = output.unwrap_or_else(|| folder.join("target").join(format!("{}.wasm", description.name)));
    let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, &bytes));
    written.with_context(|| format!("cannot write {}", file.display()))?;
    console::complain(&format!("Built {} {}, {} KiB.", description.name, description.version, bytes.len() >> 10));
    Ok(file)
}

fn componentize(folder: &Path) -> anyhow::Result<Vec<u8>> {
    let cached = tool_cache().map(|cache| cache.join("python/bin").join(COMPONENTIZE)).filter(|it| it.is_file());
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let output = scratch.path().join("component.wasm");
    let mut command = Command::new(cached.unwrap_or_else(|| COMPONENTIZE.into()));
    command.args(["--quiet", "--wit-path", "wit", "componentize", "app", "--output"]).arg(&output);
    let status = match command.current_dir(folder).stdout(std::io::stderr()).status() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            bail!("{COMPONENTIZE} is not installed; run `pip install {COMPONENTIZE}`")
        }
        status => status.with_context(|| format!("cannot run {COMPONENTIZE}"))?,
    };
    ensure!(status.success(), "{} does not build; the messages of {COMPONENTIZE} are above", folder.display());
    component_file(&output)
}
