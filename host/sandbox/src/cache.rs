//! The disk cache of compiled code.

use std::fs::DirBuilder;
use std::os::unix::fs::{DirBuilderExt as _, MetadataExt as _};
use std::path::Path;

use wasmtime::{Cache, CacheConfig, ensure};

const OWNER_ONLY: u32 = 0o700;
const WRITABLE_BY_OTHERS: u32 = 0o022;

/// What is read from the cache runs as native code, so a folder that anyone else can write to is refused.
pub(crate) fn open(folder: &Path) -> wasmtime::Result<Cache> {
    // Wasmtime's clean-up deletes whatever it does not recognise, so it gets a folder to itself.
    let compiled = folder.join("compiled");
    DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(&compiled)?;
    for metadata in [folder.metadata()?, compiled.metadata()?] {
        ensure!(metadata.uid() == rustix::process::geteuid().as_raw(), "it belongs to another user");
        ensure!(metadata.mode() & WRITABLE_BY_OTHERS == 0, "other users can write to it");
    }
    let mut config = CacheConfig::new();
    config.with_directory(compiled.canonicalize()?);
    Cache::new(config)
}
