//! Where the repository, the reference material and the tools are.

use std::env;
use std::path::{Path, PathBuf};

pub fn repo_root() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("this crate lies two folders below the root").to_owned()
}

/// The vendors' models and samples, which are not part of the repository.
///
/// Without them the caller should return early. That is announced, and is a failure in CI.
pub fn shared() -> Option<PathBuf> {
    let folder = repo_root().join("../shared");
    if folder.is_dir() {
        return Some(folder);
    }
    assert!(env::var_os("CI").is_none(), "{} is missing, and CI skips nothing", folder.display());
    eprintln!("skipped: {} is missing", folder.display());
    None
}

/// The folder that `make setup` fills.
pub fn cache() -> PathBuf {
    linecard_toolchain::tool_cache().expect("HOME is set")
}

/// Finds a program in the tool cache, then on `PATH`, then where Debian keeps servers.
#[track_caller]
pub fn tool(name: &str) -> PathBuf {
    let cached = ["tools", "python"].map(|set| cache().join(set).join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders = cached.into_iter().chain(env::split_paths(&path)).chain([PathBuf::from("/usr/sbin")]);
    let found = folders.find_map(|folder| Some(folder.join(name)).filter(|file| file.is_file()));
    found.unwrap_or_else(|| panic!("{name} is neither in {} nor on PATH; run `make setup`", cache().display()))
}
