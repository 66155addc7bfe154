//! An operator or an agent beside the shared operator, with an account and a log of its own.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::process::{Child, ExitStatus};
use std::thread;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tempfile::TempDir;

use crate::process::tethered;
use crate::{block_on, linecard, until};

/// It is killed when this is dropped.
pub struct Replica {
    process: Child,
    files: TempDir,
}

impl Replica {
    /// Runs `linecard` with the text of a kubeconfig.
    pub fn start(kubeconfig: &str, arguments: &[impl AsRef<OsStr>]) -> Self {
        let files = TempDir::new().expect("a folder can be made");
        let [config, log] = ["kubeconfig", "log"].map(|name| files.path().join(name));
        fs::write(&config, kubeconfig).expect("the folder is writable");
        let log = || File::options().create(true).append(true).open(&log).expect("the folder is writable");
        let mut command = tethered(linecard());
        command.args(arguments).env("KUBECONFIG", config).env("RUST_LOG", "info,linecard=trace");
        let process = command.stdout(log()).stderr(log()).spawn().expect("linecard can start");
        Self { process, files }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.files.path().join("log")).unwrap_or_default()).into_owned()
    }

    /// Waits for a line that holds `part`, and returns the rest of it.
    #[track_caller]
    pub fn says(&self, part: &str) -> String {
        let rest = || Some(self.log().rsplit_once(part)?.1.lines().next().unwrap_or_default().to_owned());
        until(&format!("the log has {part:?}"), rest, Option::is_some).unwrap_or_default()
    }

    /// Needs `--metrics-listen`.
    #[track_caller]
    pub fn get(&self, path: &str) -> String {
        crate::use_ring();
        let line = self.says("metrics are at ");
        let url = format!("{}{path}", line.split_once("/metrics").expect("the line has a URL").0);
        let client = reqwest::Client::builder().no_proxy().build().expect("a client can be made");
        block_on(async { client.get(url).send().await?.text().await }).expect("the process answers")
    }

    /// The value of one series, such as `linecard_devices{phase="Ready"}`.
    #[track_caller]
    pub fn metric(&self, series: &str) -> Option<f64> {
        self.get("/metrics").lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }

    /// In KiB.
    pub fn resident_memory(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).expect("the process runs");
        let figure =
            status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.split_whitespace().next()?.parse().ok());
        figure.expect("the kernel counts its memory")
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.process.id().cast_signed()), signal).expect("it has not been waited for");
    }

    #[track_caller]
    pub fn ends(mut self) -> ExitStatus {
        let status = until("the process ends", || self.process.try_wait().ok().flatten(), Option::is_some);
        status.unwrap_or_default()
    }

    /// Sends SIGTERM, and waits for a clean end.
    #[track_caller]
    pub fn stop(self) {
        self.signal(Signal::SIGTERM);
        assert!(self.ends().success());
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill().and_then(|()| self.process.wait());
        if thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("--- a replica ---\n{}", lines[lines.len().saturating_sub(40)..].join("\n"));
        }
    }
}
