//! The `linecard operator` process.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Child;

use crate::linecard;
use crate::process::tethered;

pub(crate) struct Operator {
    kubeconfig: PathBuf,
    /// Every process appends to it.
    log: PathBuf,
    process: Option<Child>,
    has_arguments: bool,
}

impl Operator {
    pub(crate) fn new(kubeconfig: &Path) -> Self {
        let log = kubeconfig.with_file_name("operator.log");
        Self { kubeconfig: kubeconfig.to_owned(), log, process: None, has_arguments: false }
    }

    pub(crate) fn start(&mut self, arguments: &[&str]) {
        self.kill();
        let log = || File::options().create(true).append(true).open(&self.log).expect("the log can be written");
        let mut command = tethered(linecard());
        command.arg("operator").args(arguments).env("KUBECONFIG", &self.kubeconfig).stdout(log()).stderr(log());
        // The most talkative level, so that a search of the log for secrets means something.
        command.env("RUST_LOG", "info,linecard=trace");
        self.process = Some(command.spawn().expect("the operator can start"));
        self.has_arguments = !arguments.is_empty();
    }

    /// Ends one that was started with arguments, so that the next test starts a plain one.
    pub(crate) fn forget_arguments(&mut self) {
        if self.has_arguments {
            self.kill();
        }
    }

    pub(crate) fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.kill().and_then(|()| process.wait()).expect("the operator can be killed");
        }
    }

    pub(crate) fn is_started(&self) -> bool {
        self.process.is_some()
    }

    #[track_caller]
    pub(crate) fn assert_alive(&mut self) {
        if let Some(Ok(Some(status))) = self.process.as_mut().map(Child::try_wait) {
            self.process = None;
            panic!("the operator ended with {status}:\n{}", self.log());
        }
    }

    pub(crate) fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }
}

impl Drop for Operator {
    fn drop(&mut self) {
        self.kill();
    }
}
