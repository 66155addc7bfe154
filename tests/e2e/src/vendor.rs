//! Puts every edit that the tests sent through its vendor's `validate`.
//!
//! One call takes up to 20 s, so edits are pooled until the last test calls [`validate_all`]. A device that starts
//! later still has its own checked, by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::{fs, mem, thread};

use linecard_test_support::{repo_root, shared, tool};
use parking_lot::{Condvar, Mutex};

/// The platforms whose `validate` checks one file in a call, with the script that gives it many.
const TAKE_ONE_FILE: &[(&str, &str)] =
    &[("nxos", "tests/e2e/validate_each.py"), ("sonic", "tests/support/validate_sonic.py")];
/// Its `validate` knows no commands. The tests of its tables hold them against what pyavd renders.
const UNCHECKED: &str = "eos";

static POOL: Mutex<Pool> = Mutex::new(Pool { payloads: BTreeMap::new(), devices_up: 0, is_closed: false });
static DEVICE_ENDED: Condvar = Condvar::new();

struct Pool {
    payloads: BTreeMap<Validator, BTreeSet<String>>,
    devices_up: usize,
    is_closed: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Validator {
    platform: &'static str,
    arguments: Vec<String>,
}

/// A running device's promise to hand in what it receives.
pub(crate) struct Ticket(Validator);

impl Ticket {
    pub(crate) fn new(platform: &'static str, arguments: &[&str]) -> Self {
        POOL.lock().devices_up += 1;
        Self(Validator { platform, arguments: arguments.iter().map(ToString::to_string).collect() })
    }

    pub(crate) fn hand_in(&self, payloads: Vec<String>) {
        let mut pool = POOL.lock();
        pool.devices_up -= 1;
        DEVICE_ENDED.notify_all();
        if !pool.is_closed {
            return pool.payloads.entry(self.0.clone()).or_default().extend(payloads);
        }
        drop(pool);
        if !thread::panicking() {
            self.0.check(&payloads.into_iter().collect());
        }
    }
}

/// Adds something that no client sent, such as a device's whole configuration.
pub fn submit(platform: &'static str, arguments: &[&str], text: String) {
    Ticket::new(platform, arguments).hand_in(vec![text]);
}

/// Waits for the devices that are up, and checks all that was sent. Returns the number of distinct payloads.
pub fn validate_all() -> usize {
    let mut pool = POOL.lock();
    DEVICE_ENDED.wait_while(&mut pool, |pool| pool.devices_up > 0);
    pool.is_closed = true;
    let pooled = mem::take(&mut pool.payloads);
    drop(pool);
    thread::scope(|scope| {
        for (validator, payloads) in &pooled {
            scope.spawn(|| validator.check(payloads));
        }
    });
    pooled.values().map(BTreeSet::len).sum()
}

impl Validator {
    fn command(&self, script: PathBuf) -> Command {
        let Some((_, driver)) = TAKE_ONE_FILE.iter().find(|(platform, _)| *platform == self.platform) else {
            return Command::new(script);
        };
        let mut command = Command::new(tool("python3"));
        command.arg("-B").arg(repo_root().join(driver)).arg(script);
        command
    }

    fn check(&self, payloads: &BTreeSet<String>) {
        let Some(shared) = shared().filter(|_| !payloads.is_empty() && self.platform != UNCHECKED) else { return };
        let folder = tempfile::tempdir().expect("a folder can be made");
        let mut command = self.command(shared.join("vendors").join(self.platform).join("validate"));
        command.args(&self.arguments);
        for (number, payload) in payloads.iter().enumerate() {
            let file =
                folder.path().join(format!("{number}.{}", if payload.starts_with('<') { "xml" } else { "json" }));
            fs::write(&file, payload).expect("a payload can be saved");
            command.arg(file);
        }
        let output = command.output().expect("the vendor's validate starts");
        if !output.status.success() {
            let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            let faults: Vec<&str> = report.lines().filter(|line| !line.starts_with("ok ")).collect();
            panic!("{} refuses payloads in {}:\n{}", self.platform, folder.keep().display(), faults.join("\n"));
        }
    }
}
