//! The cluster's programs: finding them, and making sure that they end with the lab.

use std::env;
use std::fs::{self, File};
use std::os::unix::process::CommandExt as _;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::error::Attempt as _;
use crate::{Error, Result};

/// The shell becomes the server, and leaves a watcher on a pipe from the lab. However the lab ends, even by SIGKILL,
/// the pipe closes and the watcher kills their process group. The data is throwaway, so nothing is shut down gently.
const TETHER: &str = r#"exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@" </dev/null 3<&-"#;
const LOG_LINES_SHOWN: usize = 15;

/// Looks in the folder that `make setup` fills, then on `PATH`.
pub(crate) fn find_tool(name: &'static str) -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = variable("LINECARD_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("linecard")))
        .or_else(|| Some(variable("HOME")?.join(".cache/linecard")));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = cache
        .into_iter()
        .flat_map(|cache| [cache.join("tools/bin"), cache.join("python/bin")])
        .chain(env::split_paths(&path));
    let found = folders.map(|folder| folder.join(name)).find(|file| file.is_file());
    std::path::absolute(found.ok_or(Error::MissingTool { name })?).attempt(format!("locate {name}"))
}

pub(super) struct Server {
    pub(super) name: &'static str,
    child: Child,
    log: PathBuf,
}

impl Server {
    /// Runs it in `folder`, where its log goes too.
    pub(super) fn start(name: &'static str, folder: &Path, arguments: &[&str]) -> Result<Self> {
        let (program, log) = (find_tool(name)?, folder.join(format!("{name}.log")));
        let spawn = || {
            let output = File::create(&log)?;
            Command::new("/bin/sh")
                .args(["-c", TETHER, name])
                .arg(program)
                .args(arguments)
                .current_dir(folder)
                .stdin(Stdio::piped())
                .stdout(output.try_clone()?)
                .stderr(output)
                .process_group(0)
                .spawn()
        };
        let child = spawn().attempt(format!("start {name}"))?;
        Ok(Self { name, child, log })
    }

    /// Fails with the end of its log if it has ended.
    pub(super) fn check(&mut self) -> Result<()> {
        if matches!(self.child.try_wait(), Ok(None)) {
            return Ok(());
        }
        let log = fs::read_to_string(&self.log).unwrap_or_default();
        let last: Vec<_> = log.lines().skip(log.lines().count().saturating_sub(LOG_LINES_SHOWN)).collect();
        Err(Error::Tool { name: self.name, output: last.join("\n") })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Either fails only if it has already ended. Waiting also closes the pipe, which ends the watcher.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
