//! The `linecard-lab` command.

use std::fs;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use linecard_test_support::{eventually, repo_root, run};
use serde_json::Value;
use tempfile::TempDir;

use crate::client::{native, vlan};

fn command(verb: &str, dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_linecard-lab"));
    command.arg(verb).arg("--dir").arg(dir);
    command
}

#[track_caller]
fn complaint(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{command:?}");
    String::from_utf8(output.stderr).unwrap()
}

struct Lab {
    process: Child,
    dir: PathBuf,
    _parent: TempDir,
}

impl Lab {
    async fn up(arguments: &str) -> Self {
        let parent = tempfile::tempdir().unwrap();
        let dir = parent.path().join("it's a lab");
        let process = command("up", &dir).args(arguments.split(' ')).spawn().unwrap();
        let mut lab = Self { process, dir, _parent: parent };
        eventually("the lab is ready", async || {
            assert!(lab.process.try_wait().unwrap().is_none(), "the lab ended");
            fs::metadata(lab.dir.join("ready"))
        })
        .await;
        lab
    }

    fn on(&self, verb: &str, device: &str) -> Command {
        let mut command = command(verb, &self.dir);
        command.arg(device);
        command
    }

    fn file(&self, text: &str) -> PathBuf {
        let file = self.dir.join("payload");
        fs::write(&file, text).unwrap();
        file
    }

    fn kubectl(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.dir.join("kubectl"));
        command.args(arguments.split(' ')).current_dir(&self.dir);
        command
    }

    /// The ports that follow `marker` in one of its files.
    fn ports(&self, file: &str, marker: &str) -> Vec<u16> {
        let text = fs::read_to_string(self.dir.join(file)).unwrap();
        text.lines().filter_map(|line| line.split_once(marker)?.1.parse().ok()).collect()
    }

    fn terminate(&mut self) {
        run(Command::new("sh").arg("-c").arg(format!("kill -s TERM {}", self.process.id())));
        assert!(self.process.wait().unwrap().success());
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn is_open(port: u16) -> bool {
    TcpStream::connect(("127.0.0.1", port)).is_ok()
}

#[tokio::test]
async fn devices_come_up_are_edited_and_end_on_sigterm() {
    let mut lab = Lab::up("--device iosxe:core --device iosxe:edge:50 --with edge:release=17.12,key-login").await;
    let ports = lab.ports("devices.yaml", "port: ");
    assert!(ports.len() == 51 && ports.iter().copied().all(is_open));
    assert_eq!(fs::read_to_string(lab.dir.join("devices.yaml")).unwrap().matches("ssh-privatekey").count(), 50);
    assert!(run(&mut lab.on("show", "edge-50")).contains("<version>17.12</version>"));

    run(lab.on("edit", "core").arg(lab.file(&native(&vlan(10, "users")))));
    let shown = run(&mut lab.on("show", "core"));
    assert!(shown.contains("<name>users</name>") && shown.contains("<hostname>core</hostname>"));
    assert!(!run(lab.on("show", "core").arg("--startup")).contains("users"));
    let odd = lab.file(&native(&vlan(5000, "odd")));
    assert!(complaint(lab.on("edit", "core").arg(&odd)).contains("core: /native/vlan/vlan-list[id='5000']/id"));
    run(lab.on("load", "core").arg(&odd));
    let shown = run(&mut lab.on("show", "core"));
    assert!(shown.contains("<id>5000</id>") && !shown.contains("hostname"));

    run(lab.on("fault", "core").args(["at", "edit", "refuse", "--touching", "banner", "--times", "1"]));
    run(lab.on("fault", "core").arg("hold-lock"));
    let stats: Value = serde_json::from_str(&run(&mut lab.on("stats", "core"))).unwrap();
    assert_eq!(
        ["reads", "writes", "openSessions", "locksHeld"].map(|name| stats[name].as_u64().unwrap()),
        [0, 0, 0, 1]
    );
    assert_eq!(run(lab.on("payloads", "core").arg(lab.dir.join("sent"))), "");
    assert!(complaint(&mut lab.on("show", "edge")).contains("edge: the lab has no device of this name"));
    assert!(complaint(command("up", &lab.dir).arg("--device=iosxe:sw1")).contains("another lab is up"));

    lab.terminate();
    assert!(!lab.dir.join("ready").exists());
    assert!(complaint(&mut lab.on("show", "core")).contains("no lab is up"));
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let dir = tempfile::tempdir().unwrap();
    let cases = [
        ("--device junos:sw1", "junos is not a platform"),
        ("--device iosxe", "expected PLATFORM:NAME"),
        ("--device iosxe:Sw_1", "NAME must be"),
        ("--device iosxe:sw:0", "COUNT must be"),
        ("--device iosxe:sw:2 --device iosxe:sw-2", "two devices are called sw-2"),
        ("--device iosxe:sw1 --with sw2:twin", "--with names sw2"),
        ("--device iosxe:sw1 --with sw1:release=16.9", "17.12, 17.15, 17.18"),
    ];
    for (arguments, expected) in cases {
        let said = complaint(command("up", dir.path()).args(arguments.split(' ')));
        assert!(said.contains(expected), "{arguments}: {said}");
        assert!(!dir.path().join("ready").exists());
    }
}

#[tokio::test]
async fn the_cluster_has_every_crd_rbac_and_garbage_collection() {
    let mut lab = Lab::up("--cluster --device iosxe:sw1").await;
    let installed = run(&mut lab.kubectl("get crd -o name"));
    let declared = run(lab.kubectl("get -o name --recursive --filename").arg(repo_root().join("crds")));
    assert_eq!(installed.lines().count(), declared.lines().count());
    run(&mut lab.kubectl("apply -f devices.yaml"));
    assert!(run(&mut lab.kubectl("get secrets -l linecard.dev/readable=true -o name")).contains("sw1-login"));

    run(&mut lab.kubectl("create serviceaccount nobody"));
    let token = run(&mut lab.kubectl("create token nobody"));
    let denied = lab.kubectl("get devices --token").arg(token.trim()).output().unwrap();
    assert!(String::from_utf8_lossy(&denied.stderr).contains("forbidden"), "{denied:?}");

    let uid = run(&mut lab.kubectl("get device sw1 -o jsonpath={.metadata.uid}"));
    let owner = format!(r#"{{"apiVersion":"linecard.dev/v1alpha1","kind":"Device","name":"sw1","uid":"{uid}"}}"#);
    run(lab.kubectl("patch secret sw1-login -p").arg(format!(r#"{{"metadata":{{"ownerReferences":[{owner}]}}}}"#)));
    for step in ["delete device sw1", "wait --for=delete secret/sw1-login --timeout=120s"] {
        run(&mut lab.kubectl(step));
    }
    for step in ["create namespace brief", "delete namespace brief --timeout=120s"] {
        run(&mut lab.kubectl(step));
    }

    let port = lab.ports("kubeconfig", "https://127.0.0.1:")[0];
    lab.terminate();
    assert!(!is_open(port));
}

#[tokio::test]
async fn the_cluster_does_not_outlive_a_killed_lab() {
    let mut lab = Lab::up("--cluster").await;
    let port = lab.ports("kubeconfig", "https://127.0.0.1:")[0];
    assert!(is_open(port));
    lab.process.kill().unwrap();
    eventually("the API server has ended", async || if is_open(port) { Err(port) } else { Ok(()) }).await;
}
