//! The SONiC switch against what others wrote: SONiC's models and samples, and pygnmi.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use linecard_lab::sonic::{Options, Release, Switch};
use linecard_lab::{Device, Fault, Identity, Login};
use linecard_test_support::{repo_root, run, shared, tool};
use serde_json::json;

fn vendor() -> Option<PathBuf> {
    Some(shared()?.join("vendors/sonic"))
}

fn python(script: &str) -> Command {
    let mut command = Command::new(tool("python3"));
    command.arg("-B").arg(repo_root().join("tests").join(script));
    command
}

fn switch() -> Switch {
    Switch::start("sw1", Options::default()).unwrap()
}

/// An edit of a switch that holds nothing is checked as a whole configuration.
fn verdict(config: &str) -> linecard_lab::Result<()> {
    let switch = switch();
    switch.load("{}").unwrap();
    switch.edit(config)
}

#[test]
fn the_schema_table_is_not_stale() {
    let Some(vendor) = vendor() else { return };
    run(python("lab/schema/derive_sonic.py").arg(vendor).arg("--check"));
}

#[test]
fn it_judges_whole_configurations_as_the_models_do() {
    let Some(vendor) = vendor() else { return };
    let valid = ["checks/good", "samples/config_db-upstream-all-tables", "samples/config_db-factory-tcs8400"];
    let invalid = [
        "checks/bad-dangling-reference",
        "checks/bad-number",
        "checks/bad-routed-and-switched",
        "checks/bad-value",
        "checks/bad-wrong-field",
        "samples/config_db-old-t0-dump",
    ];
    for name in valid.iter().chain(&invalid) {
        let file = vendor.join(format!("{name}.json"));
        let ours = verdict(&fs::read_to_string(&file).unwrap());
        assert_eq!(ours.is_ok(), valid.contains(name), "{name}: {ours:?}");
        // The other tests trust this script to pass on the vendor's verdict.
        let files = [vendor.join("validate"), vendor.join("checks/good.json"), file];
        let theirs = python("support/validate_sonic.py").args(files).output().unwrap();
        assert_eq!(theirs.status.success(), ours.is_ok(), "{name}: {theirs:?}");
    }
}

#[test]
fn what_a_new_switch_shows_is_valid() {
    let Some(vendor) = vendor() else { return };
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, Switch::start("sw1", Options { certificate_login: true, ..Options::default() }).unwrap().show())
        .unwrap();
    run(Command::new(vendor.join("validate")).arg(file.path()));
}

fn pygnmi(login: &Login) -> std::process::Output {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let Identity::Certificate { pem, .. } = &login.identity else { unreachable!("gNMI runs over TLS") };
    let root = file("root.pem", pem);
    let settings = match &login.client_certificate {
        Some(client) => {
            json!({"path_root": root, "path_cert": file("crt", &client.pem), "path_key": file("key", &client.key_pem)})
        }
        None => json!({"path_cert": root, "username": login.username, "password": login.password, "gnmi_timeout": 5}),
    };
    let arguments = [login.address.port().to_string(), settings.to_string()];
    python("lab/tests/drive_with_pygnmi.py").args(arguments).env("no_grpc_proxy", "127.0.0.1").output().unwrap()
}

#[test]
fn pygnmi_drives_a_switch() {
    for certificate_login in [false, true] {
        let options = Options { release: Release::V202505, certificate_login, ..Options::default() };
        let switch = Switch::start("sw1", options).unwrap();
        switch.edit(r#"{"DEVICE_METADATA": {"localhost": {"hostname": "by-hand"}}}"#).unwrap();
        assert!(switch.stats().unsaved);
        let driven = pygnmi(&switch.login());
        assert!(driven.status.success(), "{}", String::from_utf8_lossy(&driven.stderr));

        // A Set saves what others left unsaved.
        switch.fault(Fault::PowerOff).unwrap();
        assert_eq!(switch.config()["DEVICE_METADATA"]["localhost"]["hostname"], "by-hand");
        assert_eq!(switch.config()["VRF"], json!({"VrfBlue": {"vni": "5000"}}));
    }
}

#[test]
fn a_wrong_password_is_refused() {
    let switch = switch();
    assert!(!pygnmi(&Login { password: "wrong".into(), ..switch.login() }).status.success());
    let stats = switch.stats();
    assert!(stats.failed_logins > 0 && stats.logins == 0, "{stats:?}");
}

#[test]
fn a_direct_move_between_vrfs_is_stored_and_not_carried_out() {
    let switch = switch();
    switch.edit(r#"{"VRF": {"VrfA": {}, "VrfB": {}}, "INTERFACE": {"Ethernet0": {"vrf_name": "VrfA"}}}"#).unwrap();
    switch.edit(r#"{"INTERFACE": {"Ethernet0": {"vrf_name": "VrfB"}}}"#).unwrap();
    assert_eq!(switch.config()["INTERFACE"]["Ethernet0"]["vrf_name"], "VrfB");
    assert_eq!(switch.state()["INTERFACE_TABLE"]["Ethernet0"]["vrf"], "VrfA");
}
