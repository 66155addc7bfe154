//! Processes and files that outlive one test, and still end with the run.
//!
//! A static is never dropped, so these watch a pipe from this process instead. It closes however the run ends.

use std::os::unix::process::CommandExt as _;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

const TETHER: &str = r#"exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$0" "$@" </dev/null 3<&-"#;
const SWEEPER: &str = r#"read -r _; rm -rf "$0""#;

static SCRATCH: LazyLock<(PathBuf, Child)> = LazyLock::new(|| {
    let folder = tempfile::Builder::new().prefix("linecard-e2e-").tempdir().expect("a folder can be made").keep();
    let sweeper = watching(SWEEPER, &folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    (folder, sweeper.expect("a shell can start"))
});

/// A folder that is removed after the last test.
pub(crate) fn scratch() -> &'static Path {
    &SCRATCH.0
}

/// A command whose process is killed once its `Child` is dropped, or this process is gone.
pub(crate) fn tethered(program: &Path) -> Command {
    watching(TETHER, program)
}

fn watching(script: &str, argument: &Path) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]).arg(argument).stdin(Stdio::piped()).process_group(0);
    shell
}
