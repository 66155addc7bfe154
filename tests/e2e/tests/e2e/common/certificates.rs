//! A `Certificate`, whose files EOS keeps outside its configuration and never shows.

use linecard_e2e::{Arista, Cli, Device, Manifest, assert_mentions, config, secret};
use serde_json::json;

use super::typed;

fn pem(label: &str, body: &str) -> String {
    format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----\n")
}

fn key_pair(edition: &str) -> Manifest {
    let key = pem("PRIVATE KEY", &format!("planted-{edition}"));
    secret("web", &[("tls.crt", &pem("CERTIFICATE", edition)), ("tls.key", &key)])
}

fn with_a_certificate() -> (Arista, Cli) {
    let switch = Arista::start("leaf1");
    let cli = Cli::with(&switch);
    cli.put(key_pair("first")).put(typed("Certificate", "web", "id: web\nsecretRef: {name: web}"));
    assert!(!cli.converges().contains("planted"));
    (switch, cli)
}

#[track_caller]
fn holds(switch: &Arista, edition: &str) {
    let files = switch.files();
    assert_eq!(Vec::from_iter(files.keys()), ["certificate:linecard-web.crt", "sslkey:linecard-web.key"]);
    assert!(files.values().all(|text| text.contains(edition)), "{files:?}");
}

#[test]
fn it_is_written_once_and_again_when_its_secret_or_its_file_changes() {
    let (switch, cli) = with_a_certificate();
    holds(&switch, "first");
    assert_mentions(&switch.show(), &["ssl profile web", "certificate linecard-web.crt key linecard-web.key"]);
    let writes = switch.writes();
    cli.converges();
    assert_eq!(switch.writes(), writes);

    assert!(!cli.put(key_pair("second")).plan().finds_changes(&["private_key"]).contains("planted"));
    cli.converges();
    holds(&switch, "second");

    switch.console("delete certificate:linecard-web.crt").unwrap();
    cli.converges();
    holds(&switch, "second");
}

#[test]
fn its_files_and_its_profile_go_with_it() {
    let switch = Arista::start("leaf1");
    let (cli, began) = (Cli::with(&switch), switch.show());
    let pair = json!({"certificate": pem("CERTIFICATE", "first"), "privateKey": pem("PRIVATE KEY", "first")});
    let common = |intent: &str| config("all", "leaf1", intent).with("model: Common");
    cli.put(common(&json!({"certificates": [{"id": "web", "keyPair": pair}]}).to_string())).converges();
    holds(&switch, "first");
    cli.put(common("{}")).converges();
    assert_eq!((switch.files().len(), switch.show()), (0, began));
}

#[test]
fn a_key_that_the_device_refuses_is_not_left_on_it() {
    let switch = Arista::start("leaf1");
    let cli = Cli::with(&switch);
    cli.put(secret("web", &[("tls.crt", &pem("CERTIFICATE", "first")), ("tls.key", &pem("NONSENSE", "planted"))]));
    let said = cli.put(typed("Certificate", "web", "id: web\nsecretRef: {name: web}")).apply().fails(&["Invalid PEM"]);
    assert!(!said.contains("planted") && switch.files().is_empty() && !switch.show().contains("ssl profile"));
}

#[test]
fn the_one_that_eapi_shows_is_not_replaced_without_leave() {
    let (switch, cli) = with_a_certificate();
    switch.by_hand("management api http-commands\nprotocol https ssl profile web");
    cli.put(key_pair("second")).apply().fails(&["could lock Linecard out"]);
    holds(&switch, "first");
    cli.put(typed("Certificate", "web", "id: web\nsecretRef: {name: web}\nallowLockout: true")).converges();
    holds(&switch, "second");
}
