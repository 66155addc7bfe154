//! The EOS device.

use std::fs;
use std::process::Command;

use linecard_lab::eos::{self, Options};
use linecard_test_support::{repo_root, run, tool};
use serde_json::Value;

use crate::Simulated;

pub type Arista = Simulated<eos::Switch>;

impl Arista {
    pub fn start(name: &str) -> Self {
        Self::start_with(name, Options::default())
    }

    pub fn start_with(name: &str, options: Options) -> Self {
        Self::new(eos::Switch::start(name, options).expect("the switch starts"), &[])
    }

    /// Each case has an `intent`, as AVD's structured configuration, and what was `typed` to write and remove it.
    #[track_caller]
    pub fn assert_pyavd_renders(cases: &Value) {
        let file = tempfile::NamedTempFile::new().expect("a file can be made");
        fs::write(&file, cases.to_string()).expect("the file can be written");
        run(Command::new(tool("python3")).arg("-B").arg(repo_root().join("tests/e2e/match_pyavd.py")).arg(file.path()));
    }
}
