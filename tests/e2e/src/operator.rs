//! The `linecard operator` process. It has the chart's arguments and account, so a missing permission fails a test.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};

use linecard_test_support::run;

use crate::process::{scratch, tethered};
use crate::{chart, linecard};

pub(crate) const HOME: &str = "default";
pub(crate) const ACCOUNT: &str = "linecard";

pub(crate) struct Operator {
    chart: String,
    kubeconfig: PathBuf,
    /// Every process appends to it.
    log: PathBuf,
    process: Option<Child>,
    has_arguments: bool,
}

impl Operator {
    pub(crate) fn install(servers: &linecard_lab::Cluster) -> Self {
        let kubectl = |arguments: &[&str]| run(Command::new("/bin/sh").arg(servers.kubectl()).args(arguments));
        let (chart, file) = (chart::render(ACCOUNT, HOME, &[]).succeeds(&[]), scratch().join("chart.yaml"));
        fs::write(&file, &chart).expect("the folder is writable");
        kubectl(&["apply", "--filename", &file.to_string_lossy()]);
        let token = kubectl(&["create", "token", ACCOUNT, "--duration=24h"]);
        let [kubeconfig, log] = ["operator.kubeconfig", "operator.log"].map(|it| servers.kubectl().with_file_name(it));
        let text = servers.kubeconfig_with(token.trim()).expect("the lab has a certificate");
        fs::write(&kubeconfig, text).expect("the folder is writable");
        Self { chart, kubeconfig, log, process: None, has_arguments: false }
    }

    pub(crate) fn kubeconfig(&self) -> String {
        fs::read_to_string(&self.kubeconfig).expect("it was written")
    }

    pub(crate) fn arguments(&self, own: &[&str]) -> Vec<String> {
        // Tests read the log as text, and a loaded machine must not cost the operator its Lease.
        let usual = ["--log-format=text", "--lease-duration=60s"].into_iter();
        let usual = usual.filter(|it| own.iter().all(|own| own.split('=').next() != it.split('=').next()));
        chart::arguments(&self.chart, &usual.chain(own.iter().copied()).collect::<Vec<_>>())
    }

    pub(crate) fn start(&mut self, arguments: &[&str]) {
        self.kill();
        let log = || File::options().create(true).append(true).open(&self.log).expect("the log can be written");
        let mut command = tethered(linecard());
        command.args(self.arguments(arguments)).env("KUBECONFIG", &self.kubeconfig).stdout(log()).stderr(log());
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
