//! `linecard provider new`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::commands::Exit;
use crate::console;

/// A path in the new folder, and its text.
type Files = &'static [(&'static str, &'static str)];

// The build script lists the examples, the SDK and the WIT.
include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// What the examples call themselves.
const PLACEHOLDER: &str = "example-provider";
const MAX_NAME_CHARS: usize = 63;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to make. Its last part is the provider's name
    folder: PathBuf,
    #[arg(long, value_enum, default_value = "rust")]
    language: Language,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// A family writer on the table SDK
    Rust,
    /// A whole platform, straight on the WIT
    Python,
}

pub(crate) fn run(Args { folder, language }: &Args) -> anyhow::Result<Exit> {
    let name = folder.file_name().and_then(|name| name.to_str()).filter(|name| is_name(name)).with_context(|| {
        format!(
            "{}: a name is up to {MAX_NAME_CHARS} lower-case letters, digits and hyphens, starting with a letter",
            folder.display()
        )
    })?;
    ensure!(name != "linecard-sdk", "that is the name of the SDK");
    let is_free = !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} exists, and is not an empty folder", folder.display());

    let (files, source) = match language {
        Language::Rust => (RUST, "src/lib.rs"),
        Language::Python => (PYTHON, "app.py"),
    };
    for (path, text) in files.iter().chain(&[(".gitignore", "/target\n__pycache__/\n")]) {
        let file = folder.join(path);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all);
        let written = written.and_then(|()| fs::write(&file, text.replace(PLACEHOLDER, name)));
        written.with_context(|| format!("cannot write {}", file.display()))?;
    }
    let folder = folder.display();
    console::say(&format!("Created {folder}. Edit {folder}/{source}, then run `linecard provider build {folder}`."));
    Ok(Exit::Success)
}

/// One that suits cargo, Kubernetes and a registry alike.
fn is_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let has_ends = name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.ends_with('-');
    has_ends && name.len() <= MAX_NAME_CHARS && name.chars().all(is_allowed)
}
