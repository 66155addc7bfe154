//! A folder to work in, with the binary at hand.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use linecard_lab::iosxe::{Options, Switch};
use linecard_lab::{Device, manifest};
use tempfile::TempDir;

pub(crate) struct Desk(TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a running switch `sw1`, whose manifests are in `sw1.yaml`.
    pub(crate) fn with_switch() -> (Self, Switch) {
        let desk = Self::new();
        let switch = desk.switch("sw1", Options::default());
        (desk, switch)
    }

    pub(crate) fn switch(&self, name: &str, options: Options) -> Switch {
        let switch = Switch::start(name, options).unwrap();
        self.write(&format!("{}.yaml", switch.name()), manifest(&switch));
        switch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_linecard"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        for variable in ["LINECARD_STATE", "RUST_LOG", "IOSXE_USERNAME", "IOSXE_PASSWORD", "KUBERNETES_SERVICE_HOST"] {
            command.env_remove(variable);
        }
        // A command without files must not find the cluster of whoever runs the tests.
        command.env("KUBECONFIG", self.path("no-kubeconfig"));
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub(crate) fn pipe(&self, input: &str, arguments: &str) -> Ran {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        Self { status: status.code(), out: String::from_utf8(stdout).unwrap(), err: String::from_utf8(stderr).unwrap() }
    }
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in\n{}{}", self.out, self.err);
        self
    }

    /// It failed with exactly one message, which starts with `start` and holds `cause`.
    #[track_caller]
    pub(crate) fn fails_once(self, start: &str, cause: &str) -> Self {
        let is_it = self.err.starts_with(&format!("error: {start}")) && self.err.contains(cause);
        assert!(is_it && self.err.lines().count() == 1, "expected only {start:?} with {cause:?} in\n{}", self.err);
        self.exits(2)
    }
}

/// A DeviceConfig whose inline intent, in flow style, is on line 8. `more` is further lines of its spec.
pub(crate) fn config(name: &str, device: &str, intent: &str, more: &str) -> String {
    format!(
        "---\napiVersion: linecard.dev/v1alpha1\nkind: DeviceConfig\nmetadata: {{name: {name}}}\nspec:\n  \
         deviceRef: {{name: {device}}}\n  source:\n    inline: {intent}\n  {more}\n"
    )
}

pub(crate) fn vlans(entries: &str) -> String {
    format!("{{vlan: {{vlans: [{entries}]}}}}")
}

pub(crate) fn vlan_names(switch: &Switch) -> Vec<String> {
    switch.values("vlan/vlan-list/name")
}

pub(crate) fn set_vlan_by_hand(switch: &Switch, id: u16, name: &str) {
    let payload = format!(
        r#"<native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native"><vlan>
           <vlan-list xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-vlan"><id>{id}</id><name>{name}</name></vlan-list>
           </vlan></native>"#
    );
    switch.edit(&payload).unwrap();
}
