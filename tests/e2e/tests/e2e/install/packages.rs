//! What `make dist` makes, here from the binary under test.

use std::fs;
use std::path::Path;
use std::process::Command;

use linecard_e2e::{Cli, Cluster, Outcome, Switch, chart, config, linecard, vlans};
use linecard_test_support::{Daemon, has_tools, repo_root, run, skip, tool};
use serde_json::Value;
use tempfile::TempDir;

/// Mounts the image's files read-only with a writable cache, as the chart does, and runs the rest as the image's user.
const CONTAINER: &str = r#"mount --bind -o ro "$0" "$0" && mount -t tmpfs tmpfs "$0/cache" &&
    mount -t proc proc "$0/proc" && exec chroot "$@""#;

fn package(only: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(tool("python"));
    command.arg(repo_root().join("scripts/dist.py")).arg(linecard()).arg(folder.path());
    run(command.args(["--only", only, "--compression=1"]));
    folder
}

fn unpack(folder: &Path, suffix: &str) {
    let mut files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let archive = files.find(|file| file.to_string_lossy().ends_with(suffix)).unwrap();
    run(Command::new("tar").current_dir(folder).arg("-xf").arg(archive));
}

#[test]
fn the_tarball_does_the_main_job_outside_the_checkout() {
    let (folder, switch) = (package("tarball"), Switch::start("sw1"));
    unpack(folder.path(), ".tar.gz");
    let root = folder.path().join(concat!("linecard-", env!("CARGO_PKG_VERSION")));
    let run_there = |program: &str, arguments: &[&str]| -> Outcome {
        let mut command = Command::new(root.join(program));
        command.current_dir(&root).args(arguments).env_remove("KUBECONFIG").output().unwrap().into()
    };
    let files = Cli::with(&switch);
    files.put(config("net", "sw1", &vlans(&["10 DATA"])));
    let apply = ["apply", "--state=state", "-f", files.folder().to_str().unwrap()];
    run_there("bin/linecard", &apply).succeeds(&[]);
    assert_eq!(switch.vlans(), ["10 DATA"]);
    run_there("bin/kubectl-linecard", &["validate", "--local", "-f", "examples/vlans"]).succeeds(&[]);
    run_there("bin/linecard", &["provider", "inspect", "providers/sonic.wasm"]).succeeds(&["sonic"]);
    run_there("bin/linecard-lab", &["--help"]).succeeds(&["up"]);
    assert!(["crds/devices.yaml", "deploy/chart/Chart.yaml", "LICENSE"].iter().all(|file| root.join(file).is_file()));
}

#[test]
fn the_image_runs_the_operator_as_its_user_on_a_read_only_root() {
    if !nix::unistd::geteuid().is_root() {
        return skip("this test needs root");
    }
    if !has_tools(&[("umoci", "umoci")]) {
        return;
    }
    let folder = package("image");
    unpack(folder.path(), ".oci.tar");
    let image = format!(".:{}", env!("CARGO_PKG_VERSION"));
    run(Command::new("umoci").current_dir(&folder).args(["unpack", "--image", &image, "bundle"]));
    let root = folder.path().join("bundle/rootfs");
    let bundle: Value = fs::read_to_string(root.with_file_name("config.json")).unwrap().parse().unwrap();
    let Value::Object(process) = &bundle["process"] else { panic!("{bundle}") };
    assert_eq!((&process["user"]["uid"], &process["user"]["gid"]), (&65532.into(), &65532.into()));

    let cluster = Cluster::alone();
    cluster.kill_operator();
    cluster.forget_leases();
    fs::write(root.join("kubeconfig"), cluster.default_namespace().kubeconfig_of("linecard")).unwrap();
    let variables = process["env"].as_array().unwrap().iter().filter_map(|it| it.as_str()?.split_once('='));
    let mut command = Command::new(tool("unshare"));
    command.args(["--mount", "/bin/sh", "-c", CONTAINER]).arg(&root).arg("--userspec=65532:65532").arg(&root);
    command.env_clear().envs(variables).env("KUBECONFIG", "/kubeconfig").arg(process["args"][0].as_str().unwrap());
    let rendered = chart::render("linecard", "default", &[]).succeeds(&[]);
    let operator = Daemon::spawn(command.args(chart::arguments(&rendered, &[])));

    let switch = cluster.switch("sw1");
    cluster.apply(config("net", "sw1", &vlans(&["10 DATA"]))).reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA"]);
    let view = Path::new("/proc").join(operator.id().to_string());
    assert!(fs::read_to_string(view.join("status")).unwrap().contains("Uid:\t65532\t65532"));
    assert_eq!(fs::write(view.join("root/file"), "").unwrap_err().kind(), std::io::ErrorKind::ReadOnlyFilesystem);
}
