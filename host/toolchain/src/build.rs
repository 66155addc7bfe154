//! Runs cargo for WebAssembly and wraps what it makes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use serde_json::Value;
use wit_component::ComponentEncoder;

use crate::{TARGET, Toolchain};

/// How an outer cargo was told to build the host. Passed on, these would break the build or repeat it:
/// `cargo clippy` sets a wrapper, and the flags are for another target and perhaps another compiler.
const HOST_SETTINGS: [&str; 9] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CARGO_RESOLVER_",
    "CARGO_UNSTABLE_",
    "CLIPPY_",
    "RUSTC",
    "RUSTFLAGS",
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Cargo's own choice when `None`. It must not be one that a running cargo has locked.
    pub target_dir: Option<&'a Path>,
    /// Fails in place of changing `Cargo.lock`.
    pub locked: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} does not compile; cargo's messages are above", .0.display())]
    Compile(PathBuf),
    #[error("cargo made no WebAssembly of {}", .0.display())]
    NoModule(PathBuf),
    #[error("the module cannot be made a component: {0}")]
    Wrap(String),
}

impl Toolchain {
    /// Builds the library in `folder` and returns it as a component. Cargo's messages go to standard error.
    pub fn build(&self, folder: &Path, options: Options<'_>) -> Result<Vec<u8>, BuildError> {
        let manifest = folder.join("Cargo.toml");
        let manifest = manifest.canonicalize().map_err(io_error(&manifest))?;
        let mut cargo = self.cargo();
        // Asking for the one crate type also keeps LTO on for a crate that is an rlib as well.
        cargo.args(["rustc", "--lib", "--crate-type", "cdylib", "--release", "--target", TARGET]);
        cargo.arg("--message-format=json-render-diagnostics").arg("--manifest-path").arg(&manifest);
        cargo.args(options.locked.then_some("--locked"));
        if let Some(target_dir) = options.target_dir {
            let target_dir = std::path::absolute(target_dir).map_err(io_error(target_dir))?;
            cargo.env("CARGO_TARGET_DIR", &target_dir).env("CARGO_BUILD_BUILD_DIR", &target_dir);
        }
        let output = cargo.current_dir(folder).stderr(Stdio::inherit()).output().map_err(io_error(&self.cargo))?;
        if !output.status.success() {
            return Err(BuildError::Compile(folder.to_owned()));
        }
        let module = last_module(&output.stdout).ok_or_else(|| BuildError::NoModule(folder.to_owned()))?;
        wrap(&fs::read(&module).map_err(io_error(&module))?)
    }

    fn cargo(&self) -> Command {
        let mut cargo = Command::new(&self.cargo);
        for (name, _) in env::vars_os() {
            if name.to_str().is_some_and(|name| HOST_SETTINGS.iter().any(|prefix| name.starts_with(prefix))) {
                cargo.env_remove(name);
            }
        }
        cargo.env("RUSTC", &self.rustc);
        if let Some(bin) = &self.bin {
            let path = env::var_os("PATH").unwrap_or_default();
            cargo.env(
                "PATH",
                env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&path))).unwrap_or(path.clone()),
            );
        }
        cargo
    }
}

/// The crate that was asked for is the last that cargo reports.
fn last_module(messages: &[u8]) -> Option<PathBuf> {
    String::from_utf8_lossy(messages).lines().rev().find_map(|line| {
        let message: Value = serde_json::from_str(line).ok()?;
        let mut files = message.get("filenames")?.as_array()?.iter().filter_map(Value::as_str);
        files.find(|file| file.ends_with(".wasm")).map(PathBuf::from)
    })
}

/// Makes a component of a core module that carries its WIT world, as `wit-bindgen` leaves it.
pub fn wrap(module: &[u8]) -> Result<Vec<u8>, BuildError> {
    let encoded = ComponentEncoder::default().validate(true).module(module).and_then(|mut encoder| encoder.encode());
    encoded.map_err(|error| BuildError::Wrap(format!("{error:#}")))
}

/// A target folder for WebAssembly inside the host's, given any path in that.
///
/// It is the same for every profile, and for `cargo build` as for `cargo clippy`.
pub fn target_dir_around(inside: &Path) -> Option<PathBuf> {
    let is_root = |folder: &&Path| ["CACHEDIR.TAG", ".rustc_info.json"].iter().any(|file| folder.join(file).is_file());
    Some(inside.ancestors().find(is_root)?.join("wasm"))
}

fn io_error(path: &Path) -> impl FnOnce(io::Error) -> BuildError {
    move |cause| BuildError::Io { path: path.to_owned(), cause }
}
