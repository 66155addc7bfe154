//! Child processes that end with the test.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::process::CommandExt as _;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tempfile::NamedTempFile;
use tokio::net::TcpStream;

use crate::eventually;

const GRACE: Duration = Duration::from_secs(10);

/// A loopback port that was free a moment ago.
pub fn free_port() -> u16 {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("loopback has a free port");
    listener.local_addr().expect("a bound socket has an address").port()
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} ended with {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// A server in a process group of its own, which ends when this is dropped.
///
/// Its output is kept, and printed if the test fails.
pub struct Daemon {
    child: Child,
    name: String,
    log: NamedTempFile,
}

impl Daemon {
    #[track_caller]
    pub fn spawn(command: &mut Command) -> Self {
        let name = command.get_program().to_string_lossy().into_owned();
        let log = tempfile::Builder::new().append(true).tempfile().expect("a temporary file can be made");
        let sink = || log.as_file().try_clone().expect("the log can be shared");
        let child = command.stdin(Stdio::null()).stdout(sink()).stderr(sink()).process_group(0).spawn();
        Self { child: child.unwrap_or_else(|error| panic!("{name} did not start: {error}")), name, log }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Everything that it has printed so far.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap_or_default()).into_owned()
    }

    /// Waits until it accepts connections on a loopback port.
    pub async fn listening(&mut self, port: u16) {
        eventually(&format!("{} listens on port {port}", self.name), async || {
            assert!(self.is_running(), "{} ended before it listened", self.name);
            TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await
        })
        .await;
    }

    /// Signals its whole group, unless it has ended and its number may be someone else's.
    pub fn signal(&mut self, signal: Signal) {
        if self.is_running() {
            // It may end of its own accord between the check and the signal.
            let _ = killpg(Pid::from_raw(self.child.id().cast_signed()), signal);
        }
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.signal(Signal::SIGTERM);
        let deadline = Instant::now() + GRACE;
        while self.is_running() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        self.signal(Signal::SIGKILL);
        let _ = self.child.wait();
        if thread::panicking() {
            eprintln!("--- output of {} ---\n{}", self.name, self.output());
        }
    }
}
