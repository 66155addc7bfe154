//! Where the repository, the reference material and the tools are.

use std::env;
use std::path::{Path, PathBuf};

pub fn repo_root() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("this crate lies two folders below the root").to_owned()
}

/// The vendors' models and samples, which are not part of the repository.
///
/// Without them the caller should return early: see [`skip`].
pub fn shared() -> Option<PathBuf> {
    let folder = repo_root().join("../shared");
    if folder.is_dir() {
        return Some(folder);
    }
    skip(&format!("{} is missing", folder.display()));
    None
}

/// Announces that a test returns early. In CI that is a failure.
#[track_caller]
pub fn skip(why: &str) {
    assert!(env::var_os("CI").is_none(), "{why}, and CI skips nothing");
    eprintln!("skipped: {why}");
}

/// Takes programs with the Debian package of each. If one is missing the caller should return early: see [`skip`].
#[track_caller]
pub fn has_tools(tools: &[(&str, &str)]) -> bool {
    let missing: Vec<_> = tools.iter().filter(|(name, _)| find(name).is_none()).map(|(_, package)| *package).collect();
    if !missing.is_empty() {
        skip(&format!("this test needs the Debian packages {}", missing.join(", ")));
    }
    missing.is_empty()
}

/// The folder that `make setup` fills.
pub fn cache() -> PathBuf {
    linecard_toolchain::tool_cache().expect("HOME is set")
}

/// Finds a program in the tool cache, then on `PATH`, then where Debian keeps servers.
#[track_caller]
pub fn tool(name: &str) -> PathBuf {
    find(name).unwrap_or_else(|| panic!("{name} is neither in {} nor on PATH; run `make setup`", cache().display()))
}

fn find(name: &str) -> Option<PathBuf> {
    let cached = ["tools", "python"].map(|set| cache().join(set).join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders = cached.into_iter().chain(env::split_paths(&path)).chain([PathBuf::from("/usr/sbin")]);
    folders.find_map(|folder| Some(folder.join(name)).filter(|file| file.is_file()))
}
