//! `linecard dhcp`, judged by the DHCP servers themselves. Neither is started.

use std::fs;
use std::process::Command;

use linecard_e2e::{Outcome, assert_mentions, linecard};
use linecard_test_support::{has_tools, run, tool};
use serde_json::{Value, json};

fn dhcp(arguments: &[&str]) -> Outcome {
    Command::new(linecard()).arg("dhcp").args(arguments).output().unwrap().into()
}

#[test]
fn dnsmasq_and_kea_accept_the_options_of_every_platform() {
    if !has_tools(&[("dnsmasq", "dnsmasq-base"), ("kea-dhcp4", "kea-dhcp4-server")]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("config");
    let plain = [
        "http://192.0.2.10:8080/boot/eos.py",
        "http://192.0.2.10:8080/boot/iosxe.py",
        "\"192.0.2.11\"",
        "\"boot/nxos.py\"",
        "http://192.0.2.10:8080/boot/sonic.py",
        "http://192.0.2.10:8080/onie-installer",
        "3600",
    ];
    for (url, expected) in
        [("http://192.0.2.10:8080", &plain[..]), ("https://a.example", &["tftp://192.0.2.11/boot/eos.py"])]
    {
        for (server, checker, flags) in [("dnsmasq", "dnsmasq", &["--test", "-C"][..]), ("kea", "kea-dhcp4", &["-t"])] {
            let config = dhcp(&[server, "--url", url, "--tftp", "192.0.2.11"]).succeeds(expected);
            fs::write(&file, config).unwrap();
            run(Command::new(tool(checker)).args(flags).arg(&file).env("KEA_LOCKFILE_DIR", folder.path()));
        }
    }
}

#[test]
fn one_platform_can_be_chosen_and_bad_flags_are_explained() {
    let only_nxos = |server| dhcp(&[server, "--url", "http://192.0.2.10", "--platform", "nxos"]).succeeds(&[]);
    let kea: Value = serde_json::from_str(&only_nxos("kea")).unwrap();
    let option = |code: u8, data: &str| json!({"code": code, "data": data, "always-send": true});
    let class = json!({
        "name": "linecard-nxos",
        "test": "substring(option[60].hex, 0, 9) == 'Cisco N9K'",
        "option-data": [option(66, "192.0.2.10"), option(67, "boot/nxos.py")],
        "valid-lifetime": 3600,
    });
    assert_eq!(kea["Dhcp4"]["client-classes"], json!([class]));
    assert_mentions(&only_nxos("dnsmasq"), &["dhcp-option-force=tag:linecard-nxos,67,\"boot/nxos.py\""]);

    dhcp(&["kea", "--url", "http://a/b,c"]).fails(&["--url", "a host and perhaps a port"]);
    dhcp(&["kea", "--url", "http://a", "--platform", "junos"]).fails(&["no provider serves platform \"junos\""]);
}
