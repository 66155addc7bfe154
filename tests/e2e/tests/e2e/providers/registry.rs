//! Shipping through a real registry, with the real `oras` and `cosign` beside our own tool.

use std::collections::BTreeSet;
use std::fs;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use linecard_e2e::{Cli, Cluster, Device, block_on, config_map, object, secret, until_eq};
use linecard_test_support::{Authority, Cosign, Registry, SignatureFormat};
use serde_json::{Value, json};

use super::{FIRST, SECOND, Version, WASM, greeting, pulled, serves, store, stored};

const FLEET: usize = 50;

/// Returns the pinned reference.
fn push(cli: &Cli, version: &Version, reference: &str, flags: &[&str]) -> String {
    fs::write(cli.folder().join("component.wasm"), &version.bytes).unwrap();
    let pushed = cli.run(&[&["provider", "push", "component.wasm", reference], flags].concat());
    let pinned = pushed.stdout.trim().to_owned();
    pushed.succeeds(&[&version.digest]);
    pinned
}

#[test]
fn fifty_devices_see_no_failed_run_while_versions_are_swapped_by_config_map_and_by_registry() {
    let Some(registry) = block_on(Registry::start()) else { return };
    let (signer, tag) = (Cosign::generate(), registry.reference("banner:stable"));
    signer.sign(&push(&Cli::default(), &FIRST, &tag, &["--plain-http"]), SignatureFormat::Bundle);

    let cluster = Cluster::alone();
    let provider = cluster.apply(stored(&cluster, "fleet", &FIRST.bytes));
    serves(&provider, &FIRST);
    let switches: Vec<_> = (1..=FLEET).map(|number| cluster.switch(&format!("sw{number}"))).collect();
    let announce = |text: &str| {
        let spec = format!("{{driftDetectInterval: 5s, source: {{inline: {{banner: {{motd: {text}}}}}}}}}");
        cluster.apply(object("ConfigBundle", "all", &format!("{{selector: {{}}, template: {{spec: {spec}}}}}")))
    };
    let all_show = |text: &str| {
        until_eq(|| switches.iter().filter(|switch| switch.motd().as_deref() == Some(text)).count(), FLEET);
        cluster.object("ConfigBundle", "all").until("is in sync", |status| status["inSync"] == FLEET);
    };
    announce("one");
    all_show("one");

    // Each swap races with a write to every device.
    announce("two");
    store(&cluster, "fleet", &SECOND.bytes);
    assert_eq!(serves(&provider, &SECOND)["devices"], FLEET);
    all_show("two");

    announce("three");
    let oci = json!({"reference": tag, "plainHttp": true, "pollInterval": "1s", "cosignKey": signer.public_key});
    serves(provider.patch(&json!({"spec": {"source": {"configMapRef": null, "oci": oci}}})), &FIRST);
    all_show("three");

    let manifest = registry.oras_push("banner:stable", &SECOND.bytes, WASM);
    assert_eq!(provider.reports("Unsigned")["serving"]["digest"], FIRST.digest);
    let pinned = registry.reference(&format!("banner@{manifest}"));
    signer.sign(&pinned, SignatureFormat::Tag);
    assert_eq!(serves(&provider, &SECOND)["serving"]["source"]["oci"]["reference"], pinned);
    let reads: Vec<_> = switches.iter().map(|switch| switch.stats().reads).collect();
    until_eq(|| switches.iter().zip(&reads).filter(|(switch, reads)| switch.stats().reads > **reads).count(), FLEET);
    all_show("three");

    let warnings: Vec<Value> = cluster.list("Event").into_iter().filter(|event| event["type"] != "Normal").collect();
    assert_eq!(warnings, [] as [Value; 0]);
    let logs = cluster.list("ApplyLog");
    let results: BTreeSet<_> = logs.iter().map(|log| log["status"]["result"].as_str()).collect();
    assert_eq!(results, BTreeSet::from([Some("Applied")]));
    let seen: BTreeSet<_> = switches.iter().map(|switch| (switch.writes(), switch.stats().logins)).collect();
    assert_eq!(seen, BTreeSet::from([(3, 1)]), "one write for each edit, all on one session");
}

#[test]
fn a_private_registry_takes_a_pull_secret_and_a_ca() {
    let authority = Authority::generate();
    let certified = authority.issue("127.0.0.1");
    let Some(registry) = block_on(Registry::start_private(&certified.pem, &certified.key_pem)) else { return };
    let auth = BASE64_STANDARD.encode(format!("{}:{}", Registry::USERNAME, Registry::PASSWORD));
    let logins = json!({"auths": {format!("127.0.0.1:{}", registry.port): {"auth": auth}}}).to_string();
    let cli = Cli::default();
    fs::write(cli.folder().join("logins.json"), &logins).unwrap();
    fs::write(cli.folder().join("ca.pem"), authority.pem()).unwrap();
    let flags = ["--registry-config", "logins.json", "--registry-ca", "ca.pem"];
    let pinned = push(&cli, &FIRST, &registry.reference("banner:1"), &flags);

    let cluster = Cluster::alone();
    let home = cluster.default_namespace();
    let provider = home.apply(object("Provider", "private", &format!("source: {{oci: {{reference: '{pinned}'}}}}")));
    provider.reports("RegistryUnreachable").saying(&["certificate"]);
    home.apply(config_map("registry-ca", "ca.crt", &authority.pem()));
    provider.edit("source: {oci: {ca: {configMapRef: {name: registry-ca}}}}").reports("Unauthorized");
    provider.edit("source: {oci: {pullSecrets: [{name: registry-login}]}}").reports("NotFound").saying(&["readable"]);
    home.apply(secret("registry-login", &[(".dockerconfigjson", &logins)]));
    serves(&provider, &FIRST);

    let told = format!("{}{:?}{}", provider.get(), provider.events(), cluster.operator_log());
    assert!(!told.contains(Registry::PASSWORD) && !told.contains(&auth));
}

#[test]
fn devices_wait_for_a_version_that_cannot_be_had_again_and_no_other_code_stands_in() {
    let Some(registry) = block_on(Registry::start()) else { return };
    registry.oras_push("banner:1", &FIRST.bytes, WASM);
    let cluster = Cluster::alone();
    let provider = pulled("lost", &registry.reference("banner:1"));
    let provider = cluster.apply(provider.with("deviceSelector: {matchLabels: {banners: short}}"));
    let [(switch, net), (_other, other_net)] = ["sw1", "other"].map(|name| greeting(&cluster, name));
    cluster.device("sw1").label("banners: short");
    provider.until("serves the device", |status| status["devices"] == 1);

    // Without polling, a tag that moves counts for nothing, even after a restart.
    registry.oras_push("banner:1", &SECOND.bytes, WASM);
    let blob = registry.stored(&FIRST.digest);
    fs::remove_file(&blob).unwrap();
    cluster.kill_operator();
    switch.set_motd("by hand");
    cluster.start_operator(&[]);

    net.reports("ProviderNotLoaded").saying(&["Provider/lost"]);
    let status = provider.until("has no code", |status| status.condition("Serving")["status"] == "False");
    assert_eq!(status.saying(&["its devices wait"])["serving"]["digest"], FIRST.digest);
    other_net.intend("banner: {motd: unaffected}").reaches("InSync");
    assert_eq!(switch.motd().as_deref(), Some("by hand"));

    fs::write(&blob, &FIRST.bytes).unwrap();
    serves(&provider, &FIRST);
    net.reaches("InSync");
    assert_eq!(switch.motd().as_deref(), Some("hello"));
    serves(provider.sync(), &SECOND);
}
