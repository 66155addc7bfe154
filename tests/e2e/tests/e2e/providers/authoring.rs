//! From `linecard provider new`, in a folder outside the repository, to a device that is in sync.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use linecard_e2e::{Cli, Cluster, Manifest, Outcome, block_on, config, linecard, object, secret};
use linecard_test_support::{Netconfd, Registry, cache, repo_root, run, skip, tool};
use serde_json::Value;

use super::{Version, pulled, serves, stored};

/// That of the bundled providers, so that their dependencies are not compiled again.
fn target_dir() -> PathBuf {
    linecard_toolchain::target_dir_around(&env::current_exe().unwrap()).unwrap()
}

fn with_path(command: &mut Command, first: impl IntoIterator<Item = PathBuf>) -> &mut Command {
    let path = env::var_os("PATH").unwrap();
    command.env("PATH", env::join_paths(first.into_iter().chain(env::split_paths(&path))).unwrap())
}

fn folder_of(program: &Path) -> PathBuf {
    program.parent().unwrap().to_owned()
}

/// Runs every `sh` block of the page. What its `console` block sets up comes from the harness.
#[test]
fn the_tutorial_works_as_written() {
    let Some(registry) = block_on(Registry::start()) else { return };
    let page = fs::read_to_string(repo_root().join("docs/providers.md")).unwrap();
    let blocks: Vec<_> = page.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    let in_cluster = blocks.iter().position(|block| block.contains("kubectl")).unwrap();

    let (cli, switch) = (Cli::default(), linecard_e2e::Switch::start("sw1"));
    fs::create_dir(cli.folder().join("lab")).unwrap();
    fs::write(cli.folder().join("lab/devices.yaml"), linecard_lab::manifest(&*switch)).unwrap();
    let follow = |folder: &Path, script: String| {
        let mut shell = Command::new("bash");
        shell.args(["-euo", "pipefail", "-c", &script]).current_dir(folder).env("CARGO_TARGET_DIR", target_dir());
        shell.env("REGISTRY", format!("127.0.0.1:{}", registry.port)).env("DOCKER_CONFIG", cli.folder());
        Outcome::from(with_path(&mut shell, [folder_of(linecard())]).output().unwrap()).succeeds(&[])
    };
    let said = follow(cli.folder(), blocks[..in_cluster].concat());
    let shown = page.split("```text\n").nth(1).unwrap().split_once("```").unwrap().0;
    assert_eq!(said.matches(shown).count(), 2, "on the device, and then on the recording:\n{said}");

    let cluster = Cluster::alone();
    let home = cluster.default_namespace();
    follow(&cli.folder().join("archive"), format!("{}\n{}", home.kubectl_function(), blocks[in_cluster..].concat()));
    assert_eq!(switch.values("archive/path"), ["flash:backup"]);
    let status = cluster.object("Provider", "archive").reaches("Serving");
    assert!(status["serving"]["source"]["oci"]["reference"].is_string(), "{status:?}");
    home.object("DeviceConfig", "sw1-archive").delete();
}

#[test]
fn the_rust_example_built_with_cargo_component_reaches_in_sync() {
    let Some(cargo_component) = cargo_component() else { return };
    let cli = Cli::default();
    cli.run(&["provider", "new", "aliases"]).succeeds(&[]);
    let folder = cli.folder().join("aliases");
    assert!(fs::read_to_string(folder.join("src/lib.rs")).unwrap().lines().count() < 100);
    let mut build = Command::new(cargo_component);
    build.args(["component", "build", "--release", "--target", "wasm32-unknown-unknown"]).current_dir(&folder);
    build.env_clear().envs(env::vars().filter(|(name, _)| name == "CARGO_HOME" || !name.contains("CARGO")));
    run(with_path(build.env("CARGO_TARGET_DIR", target_dir()), [cache().join("wasm/bin")]));
    let file = target_dir().join("wasm32-unknown-unknown/release/aliases.wasm");
    let built = Version::of(fs::read(&file).unwrap());

    let cluster = Cluster::alone();
    let switch = cluster.switch("sw1");
    let cli = Cli::with(&switch);
    let (file, examples) = (file.to_str().unwrap(), folder.join("examples"));
    let examples = examples.to_str().unwrap();
    cli.run(&["provider", "test", file, "-e", examples, "-f", "manifests", "--change-device", "sw1"]).succeeds(&[]);

    let net = cluster.apply(config("net", "sw1", "alias: {shell: [{name: now, command: show clock}]}"));
    net.reports("Invalid").saying(&["unknown family \"alias\""]);
    serves(&cluster.apply(stored(&cluster, "aliases", &built.bytes)), &built);
    net.reaches("InSync");
    assert_eq!(switch.values("alias/exec/new-alias-name"), ["show clock"]);
}

/// It takes minutes to install, so only `.ci/run` does.
fn cargo_component() -> Option<PathBuf> {
    let program = cache().join("tools/bin/cargo-component");
    if !program.is_file() {
        skip("this test needs cargo-component, from `scripts/setup --all`");
    }
    Some(program).filter(|program| program.is_file())
}

/// The one test that builds it: an interpreter takes long to compile, and every build has a new digest.
#[test]
fn the_python_provider_brings_a_platform_that_the_host_has_never_heard_of_in_sync() {
    let cli = Cli::default();
    cli.run(&["provider", "new", "lights", "--language", "python"]).succeeds(&[]);
    let yang = fs::read_to_string(cli.folder().join("lights/example-lights.yang")).unwrap();
    let Some((server, registry)) = block_on(Netconfd::start(&yang)).zip(block_on(Registry::start())) else { return };
    let login = secret("login", &[("username", Netconfd::USERNAME), ("password", Netconfd::PASSWORD)]);
    let spec =
        format!("{{platform: netconfd, address: 127.0.0.1, port: {}, credentialsRef: {{name: login}}}}", server.port);
    let manifests: [Manifest; 2] = [login, object("Device", "hall", &spec)];
    for manifest in &manifests {
        cli.put(manifest.clone());
    }

    let built = cli.run(&["provider", "build", "lights"]);
    let file = built.stdout.trim().to_owned();
    built.succeeds(&["Built lights 0.1.0"]);
    let test = ["provider", "test", &file, "-e", "lights/examples", "-f", "manifests", "--change-device", "hall"];
    cli.run(&test).succeeds(&["1 of 1 example passed"]);
    let reference = registry.reference("lights:0.1.0");
    cli.run(&["provider", "push", &file, &reference, "--plain-http"]).succeeds(&[]);

    let cluster = Cluster::alone();
    manifests.into_iter().for_each(|manifest| drop(cluster.apply(manifest)));
    let net = cluster.apply(config("net", "hall", "lights: {lamps: [{name: desk, room: R&D, brightness: 80}]}"));
    net.reports("NoProvider");
    let provider = cluster.apply(pulled("lights", &reference));
    assert_eq!(provider.reaches("Serving")["serving"]["platform"], "netconfd");
    net.reaches("InSync");
    assert_eq!(lamps(&server), serde_json::json!([{"name": "desk", "room": "R&D", "brightness": "80"}]));
}

/// As a client that we did not write reads them.
fn lamps(server: &Netconfd) -> Value {
    const READ: &str = r#"
import json, sys
from ncclient import manager
port, username, password = sys.argv[1:]
with manager.connect(host="127.0.0.1", port=int(port), username=username, password=password,
                     hostkey_verify=False, allow_agent=False, look_for_keys=False) as session:
    lamps = session.get_config("running").data.iter("{urn:example:lights}lamp")
    print(json.dumps([{leaf.tag.split("}")[1]: leaf.text for leaf in lamp} for lamp in lamps]))
"#;
    let arguments = ["-c", READ, &server.port.to_string(), Netconfd::USERNAME, Netconfd::PASSWORD];
    run(Command::new(tool("python")).args(arguments)).parse().unwrap()
}
