//! Finds the `linecard` binary. Cargo builds a package's binaries only for that package's own tests.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use linecard_test_support::{repo_root, run};

/// Cargo sets these for a test. A build script that watches one would run again if a nested build inherited it.
const SET_FOR_TESTS: [&str; 3] = ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"];

static BINARY: LazyLock<PathBuf> = LazyLock::new(|| env::var_os("LINECARD_BINARY").map_or_else(built, PathBuf::from));

/// The binary beside these tests, built first if it is missing or stale. `LINECARD_BINARY` names another.
pub fn linecard() -> &'static Path {
    &BINARY
}

fn built() -> PathBuf {
    let test = env::current_exe().expect("a test knows its own path");
    let profile = test.ancestors().nth(2).expect("a test lies in <target>/<profile>/deps");
    let binary = profile.join("linecard");
    if is_fresh(&binary) != Some(true) {
        build(profile);
    }
    binary
}

/// Goes by the list of sources that cargo leaves beside a binary.
fn is_fresh(binary: &Path) -> Option<bool> {
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let (built, rule) = (modified(binary)?, fs::read_to_string(binary.with_extension("d")).ok()?);
    let (_, sources) = rule.split_once(": ")?;
    Some(sources.split_whitespace().all(|source| modified(Path::new(source)).is_some_and(|edited| edited <= built)))
}

fn build(profile: &Path) {
    let (target, name) = profile.parent().zip(profile.file_name()).expect("a profile's folder lies in the target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repo_root()).args(["build", "--bin", "linecard", "--target-dir"]).arg(target);
    if name != "debug" {
        cargo.arg("--profile").arg(name);
    }
    for (variable, _) in env::vars_os() {
        if SET_FOR_TESTS.iter().any(|prefix| variable.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(variable);
        }
    }
    run(&mut cargo);
}
