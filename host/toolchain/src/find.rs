//! Finds a Rust toolchain that has the standard library for WebAssembly.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use crate::TARGET;

/// The folder that `make setup` fills, outside any checkout.
pub fn tool_cache() -> Option<PathBuf> {
    variable("LINECARD_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("linecard")))
        .or_else(|| Some(variable("HOME")?.join(".cache/linecard")))
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub(crate) cargo: PathBuf,
    pub(crate) rustc: PathBuf,
    /// Goes first on `PATH`, since a toolchain from the cache brings its own linker.
    pub(crate) bin: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "no Rust toolchain here can build for {TARGET}; run `rustup target add {TARGET}`, or `make setup` in a checkout"
)]
pub struct NoToolchain {
    /// Where the standard library would be, had it been installed.
    pub expected: Vec<PathBuf>,
}

impl Toolchain {
    /// The one in the tool cache, or else the user's own.
    pub fn find() -> Result<Self, NoToolchain> {
        let mut expected = Vec::new();
        for toolchain in Self::cached().into_iter().chain([Self::users()]) {
            match toolchain.standard_library() {
                Some(folder) if folder.is_dir() => return Ok(toolchain),
                Some(folder) => expected.push(folder),
                None => expected.extend(toolchain.bin),
            }
        }
        Err(NoToolchain { expected })
    }

    fn cached() -> Option<Self> {
        let bin = std::path::absolute(tool_cache()?).ok()?.join("wasm/bin");
        Some(Self { cargo: bin.join("cargo"), rustc: bin.join("rustc"), bin: Some(bin) })
    }

    fn users() -> Self {
        let program = |name: &str| variable(&name.to_uppercase()).unwrap_or_else(|| name.into());
        Self { cargo: program("cargo"), rustc: program("rustc"), bin: None }
    }

    fn standard_library(&self) -> Option<PathBuf> {
        let output = Command::new(&self.rustc).args(["--print", "target-libdir", "--target", TARGET]).output().ok()?;
        let folder = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
        Some(folder.trim_end().into())
    }
}
