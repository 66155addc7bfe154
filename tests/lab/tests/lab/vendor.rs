//! The lab against what others wrote: Cisco's models and ncclient.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use linecard_lab::iosxe::{Datastore, Model, Options, Switch};
use linecard_lab::{Device, Fault};
use linecard_test_support::{repo_root, run, shared, tool};
use serde_json::json;

use crate::client::*;

fn vendor() -> Option<PathBuf> {
    Some(shared()?.join("vendors/iosxe"))
}

fn example(vendor: &Path, name: &str) -> String {
    fs::read_to_string(vendor.join("examples").join(name)).unwrap()
}

fn python(script: &str) -> Command {
    let mut command = Command::new(tool("python3"));
    command.arg("-B").arg(repo_root().join("tests/lab").join(script));
    command
}

fn validate(vendor: &Path, options: &[&str], documents: &[String]) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(vendor.join("validate"));
    command.args(options);
    for (number, document) in documents.iter().enumerate() {
        let file = folder.path().join(format!("{number}.xml"));
        fs::write(&file, document).unwrap();
        command.arg(file);
    }
    run(&mut command);
}

#[test]
fn the_schema_table_is_not_stale() {
    let Some(vendor) = vendor() else { return };
    run(python("schema/derive_iosxe.py").arg(vendor).arg("--check"));
}

#[test]
fn the_bad_examples_are_refused() {
    let Some(vendor) = vendor() else { return };
    let switch = switch();
    let cases = [
        ("bad-empty-type.xml", "invalid-value"),
        ("bad-key-order.xml", "missing-element"),
        ("bad-leaf.xml", "unknown-element"),
        ("bad-namespace.xml", "unknown-element"),
        ("bad-obsolete.xml", "unknown-element"),
        ("bad-operation.xml", "bad-attribute"),
        ("bad-range.xml", "invalid-value"),
        ("c8000v-nat.xml", "unknown-element"),
    ];
    for (name, tag) in cases {
        let error = switch.edit(&example(&vendor, name)).expect_err(name).to_string();
        assert!(error.contains(tag), "{name}: {error}");
    }
}

#[tokio::test]
async fn a_switch_takes_the_good_examples_and_what_it_shows_is_valid() {
    let Some(vendor) = vendor() else { return };
    let (switch, all) = (switch(), example(&vendor, "good-all-families.xml"));
    let mut shown = vec![switch.show()];
    let mut client = Client::of(&switch).await;
    client.ok(&format!("<edit-config><target><candidate/></target>{all}</edit-config>")).await;
    client.ok(COMMIT).await;
    shown.extend([switch.show(), switch.payloads().remove(0)]);
    switch.edit(&example(&vendor, "good-delete.xml")).unwrap();
    assert!(switch.values("vlan").is_empty());
    client.send_raw(&example(&vendor, "good-save-config.xml")).await;
    assert!(client.receive().await.unwrap().contains("</result>"));

    switch.load(&all).unwrap();
    assert!(Client::of(&switch).await.get(&native("")).await.contains("<name>LOGDOWN</name>"));
    shown.push(switch.show());
    validate(&vendor, &["--full", "--strict"], &shown);
}

#[test]
fn a_router_takes_nat_and_what_it_shows_is_valid() {
    let Some(vendor) = vendor() else { return };
    let router = Switch::start("r1", Options { model: Model::C8000v, ..Options::default() }).unwrap();
    router.edit(&example(&vendor, "c8000v-nat.xml")).unwrap();
    validate(&vendor, &["--platform", "c8000v", "--full", "--strict"], &[router.show()]);
}

#[test]
fn ncclient_drives_a_switch() {
    let modern = Options::default();
    let old = Options { datastore: Datastore::Running, old_framing: true, key_login: true, ..Options::default() };
    for (options, commits) in [(modern, 2), (old, 0)] {
        let switch = Switch::start("sw1", options).unwrap();
        switch.fault(Fault::ChangeHostKey).unwrap();
        let (login, key_file) = (switch.login(), tempfile::NamedTempFile::new().unwrap());
        fs::write(&key_file, login.private_key.as_ref().unwrap()).unwrap();
        let credential = match login.prefers_key {
            true => json!({"username": login.username, "key_filename": key_file.path()}),
            false => json!({"username": login.username, "password": login.password}),
        };
        let port = login.address.port().to_string();
        run(python("tests/drive_with_ncclient.py").args([port, login.fingerprint(), credential.to_string()]));
        assert_eq!(switch.values("vlan/vlan-list/name").len(), 1000);
        let stats = switch.stats();
        assert_eq!((stats.commits, stats.saves, stats.locks_held, stats.open_sessions), (commits, 1, 0, 0));
    }
}
