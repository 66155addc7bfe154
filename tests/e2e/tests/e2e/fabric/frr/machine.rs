//! A Linux machine made of namespaces, which has no link to anything that the test did not make.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use linecard_test_support::run;

/// The first process of its PID namespace. It ends with its input, however the test ends, and takes all others along.
const INIT: &str =
    "mount -t tmpfs none /run && mount -t tmpfs none /var/tmp && ip link set lo up && echo up && exec cat";

pub(super) struct Machine(Child);

impl Machine {
    pub(super) fn start() -> Self {
        let mut unshare = Command::new("unshare");
        unshare.args(["--net", "--mount", "--pid", "--fork", "sh", "-c", INIT]);
        let mut child = unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
        assert_eq!(first_line.transpose().unwrap().as_deref(), Some("up"), "the namespaces could not be made");
        Self(child)
    }

    fn entered(&self, namespaces: &[(&str, &str)]) -> Command {
        let mut nsenter = Command::new("nsenter");
        nsenter.args(namespaces.iter().map(|(flag, file)| format!("--{flag}=/proc/{}/ns/{file}", self.0.id())));
        nsenter
    }

    pub(super) fn command(&self, program: &str) -> Command {
        let mut command = self.entered(&[("net", "net"), ("mount", "mnt"), ("pid", "pid_for_children")]);
        command.arg(program);
        command
    }

    /// Runs a line of plain words, which must succeed.
    #[track_caller]
    pub(super) fn run(&self, line: &str) -> String {
        let mut words = line.split(' ');
        run(self.command(words.next().unwrap()).args(words))
    }

    pub(super) fn cable(&self, port: &str, other: &Self, theirs: &str) {
        let line = format!("ip link add name {port} type veth peer name {theirs} netns {}", other.0.id());
        run(self.entered(&[("net", "net")]).args(line.split(' ')));
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // Waiting closes its input.
        let _ = self.0.wait();
    }
}
