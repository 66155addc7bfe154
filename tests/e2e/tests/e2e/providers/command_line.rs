//! Providers with no cluster, and what `linecard provider test` finds.

use std::fs;

use linecard_e2e::{Cli, Switch, block_on, config, native};
use linecard_test_support::{Cosign, Registry, SignatureFormat, misfit, repo_root};

use super::{FIRST, MISTAKEN, SECOND, WASM, exec_banner};

const ON_THE_SWITCH: [&str; 4] = ["-f", "manifests", "--change-device", "sw1"];

fn save(cli: &Cli, file: &str, content: impl AsRef<[u8]>) {
    fs::write(cli.folder().join(file), content).unwrap();
}

#[test]
fn apply_takes_a_provider_from_a_file_a_registry_or_a_manifest() {
    let Some(registry) = block_on(Registry::start()) else { return };
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    let announce = |text: &str| cli.put(config("net", "sw1", &format!("banner: {{motd: {text}}}")));
    save(&cli, "mistaken.wasm", &MISTAKEN.bytes);

    announce("file").apply_with(&["--provider", "mistaken.wasm", "--digest", &FIRST.digest]).fails(&[&MISTAKEN.digest]);
    cli.apply_with(&["--provider", "mistaken.wasm", "--digest", &MISTAKEN.digest]).succeeds(&[]);
    assert_eq!(exec_banner(&switch).as_deref(), Some("file"));

    let (signer, manifest) = (Cosign::generate(), registry.oras_push("banner:1", &MISTAKEN.bytes, WASM));
    save(&cli, "cosign.pub", &signer.public_key);
    let reference = format!("oci://{}", registry.reference("banner:1"));
    let flags = ["--provider", &reference, "--plain-http", "--cosign-key", "cosign.pub"];
    announce("registry").apply_with(&flags).fails(&["has no cosign signature"]);
    signer.sign(&registry.reference(&format!("banner@{manifest}")), SignatureFormat::Bundle);
    cli.apply_with(&flags).succeeds(&[]);
    assert_eq!(exec_banner(&switch).as_deref(), Some("registry"));

    cli.write("provider.yaml", &cli.run(&["provider", "configmap", "mistaken.wasm"]).stdout);
    announce("manifest").converges();
    assert_eq!((exec_banner(&switch).as_deref(), switch.motd()), (Some("manifest"), None));
}

#[test]
fn the_tool_says_what_is_wrong_with_its_input() {
    let cli = Cli::default();
    save(&cli, "cut.wasm", &FIRST.bytes[..1000]);
    save(&cli, "first.wasm", &FIRST.bytes);
    for (arguments, words) in [
        ("new Acme", "lower-case"),
        ("new cut.wasm", "lower-case"),
        ("build manifests", "neither a Cargo.toml nor an app.py"),
        ("inspect cut.wasm", "cut.wasm: the component is cut short"),
        ("inspect registry.example/acme:1", "starts with oci://"),
        ("configmap first.wasm --budget cpu=1", "unknown field `cpu`"),
        ("test first.wasm", "cannot read the examples in examples"),
    ] {
        cli.run(&["provider"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>()).fails(&[words]);
    }
}

#[test]
fn a_recording_passes_a_like_version_and_fails_one_that_asks_for_something_else() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    save(&cli, "banner.yaml", fs::read(repo_root().join("plugins/examples/override/examples/banner.yaml")).unwrap());
    let test = |bytes: &[u8], flags: &[&str]| {
        save(&cli, "component.wasm", bytes);
        cli.run(&[&["provider", "test", "component.wasm", "-e", "banner.yaml"], flags].concat())
    };
    test(&FIRST.bytes, &[]).fails(&["banner.recording.json", "--change-device"]);
    test(&FIRST.bytes, &[&ON_THE_SWITCH[..], &["--record"]].concat()).succeeds(&["1 of 1 example passed"]);
    assert_eq!(switch.motd(), None);
    drop(switch);

    test(&SECOND.bytes, &[]).succeeds(&["ok    drift is found and reverted", "ok    removal restores"]);
    test(&MISTAKEN.bytes, &[]).exits(1, &["FAIL  follows the recording", "record it again"]);

    let recording = fs::read_to_string(cli.folder().join("banner.recording.json")).unwrap();
    save(&cli, "banner.recording.json", recording.replace(r#""format": 1"#, r#""format": 2"#));
    test(&FIRST.bytes, &[]).exits(1, &["has format 2"]);
}

#[test]
fn a_recording_holds_no_secret_of_the_example_or_of_the_device() {
    let switch = Switch::start("sw1");
    let community = r#"<community-config xmlns=":snmp"><name>already-there</name></community-config>"#;
    switch.by_hand(&native(&format!("<snmp-server>{community}</snmp-server>")));
    let cli = Cli::with(&switch);
    save(&cli, "snmp.yaml", "intent: {snmp_server: {snmp_communities: [{name: from-the-example}]}}");
    let test = ["provider", "test", "bundled:iosxe", "-e", "snmp.yaml"];
    cli.run(&[&test[..], &ON_THE_SWITCH, &["--record"]].concat()).succeeds(&[]);

    let recording = fs::read_to_string(cli.folder().join("snmp.recording.json")).unwrap();
    assert!(recording.contains("community-config"));
    for secret in ["already-there", "from-the-example", &linecard_e2e::Device::login(&*switch).password] {
        assert!(!recording.contains(secret), "{secret}");
    }
    cli.run(&test).succeeds(&["1 of 1 example passed"]);
}

#[test]
fn the_suite_fails_a_provider_that_is_at_fault() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    save(&cli, "misfit.wasm", misfit());
    for (stunt, words) in [
        ("{act: loop}", ["FAIL  budgets hold", "CpuTime"]),
        ("{act: say, during: apply}", ["FAIL  converges", "does not converge"]),
        ("{text: nothing}", ["FAIL  converges", "nothing was tested"]),
        ("{number: many}", ["FAIL  fits the device", "number"]),
    ] {
        save(&cli, "stunt.yaml", format!("intent: {{stunt: {stunt}}}"));
        let test = ["provider", "test", "misfit.wasm", "-e", "stunt.yaml", "--budget", "cpuMilliseconds=200"];
        cli.run(&[&test[..], &ON_THE_SWITCH].concat()).exits(1, &words);
    }
}
