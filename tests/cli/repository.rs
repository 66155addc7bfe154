use std::fs;

use linecard_lab::Device;
use linecard_lab::iosxe::{Options, Switch};
use linecard_test_support::repo_root;

use crate::desk::{Desk, Ran, vlan_names};

/// The example repository, under `repo/`, with both of its hosts on loopback.
fn copy_example(desk: &Desk, hosts: [&str; 2]) {
    for name in ["data/devices.nac.yaml", "data/shared.nac.yaml", "templates/vlans.yaml.tftpl"] {
        let text = fs::read_to_string(repo_root().join("examples/network-as-code").join(name)).unwrap();
        desk.write(&format!("repo/{name}"), text.replace("192.0.2.31", hosts[0]).replace("192.0.2.32", hosts[1]));
    }
}

#[test]
fn a_repository_is_applied_as_it_is() {
    let desk = Desk::new();
    let first = Switch::start("unnamed", Options::default()).unwrap();
    let second = desk.switch("east2", Options::default());
    copy_example(&desk, [&first.login().address.to_string(), "127.0.0.1:1"]);
    let run = |command: &str| {
        let mut command = desk.command(&format!("{command} -f repo/data -f east2.yaml"));
        Ran::of(command.env("IOSXE_USERNAME", first.login().username).env("IOSXE_PASSWORD", first.login().password))
    };

    desk.run("plan -f repo/data -f east2.yaml")
        .fails_once("repo/data/devices.nac.yaml:5: iosxe.devices[0].host: ", "IOSXE_USERNAME");
    run("plan").exits(1).says(r#"system.hostname: "unnamed" -> "east1""#);
    run("apply").exits(0);
    run("plan").exits(0);
    assert!(vlan_names(&first).contains(&"FLOOR_03".to_owned()) && !vlan_names(&first).contains(&"CAMERAS".to_owned()));
    assert!(vlan_names(&second).contains(&"CAMERAS".to_owned()));

    // A template that is no longer defined takes nothing away.
    let shared = fs::read_to_string(desk.path("repo/data/shared.nac.yaml")).unwrap();
    desk.write("repo/data/shared.nac.yaml", shared.replace("name: floor_vlans", "name: renamed"));
    assert!(run("apply").exits(0).err.starts_with("warning: repo/data/shared.nac.yaml:10: "));
    assert!(vlan_names(&first).contains(&"FLOOR_03".to_owned()));
}

#[test]
fn a_fault_is_told_once_in_the_file_that_holds_it() {
    let desk = Desk::new();
    copy_example(&desk, ["127.0.0.1"; 2]);
    let cases = [
        (
            "configuration:\n      vlan:\n        vlans: [{id: 5000}]",
            "5: iosxe.global.configuration.vlan.vlans[0].id",
            "4094",
        ),
        (
            "configuration:\n      banner:\n        motd: ${nope}",
            "5: iosxe.global.configuration.banner.motd",
            "undefined",
        ),
        (
            "configuration:\n      banner:\n        motd: !env NOT_SET_HERE",
            "5: iosxe.global.configuration.banner.motd",
            "unset",
        ),
        ("configuration:\n      vlna: {}", "4: iosxe.global.configuration.vlna", "\"vlan\"?"),
        (
            "templates: [raw]\n  templates:\n    - {name: raw, type: cli, content: x}",
            "5: iosxe.templates[0]",
            "\"raw\": cli",
        ),
    ];
    for (global, place, cause) in cases {
        desk.write("repo/data/more.yaml", format!("iosxe:\n  global:\n    {global}\n"));
        desk.run("validate -f repo").fails_once(&format!("repo/data/more.yaml:{place}: "), cause);
    }
    desk.write("repo/data/more.yaml", "iosxe: {global: {configuration: {banner: {motd: !env GREETING}}}}");
    Ran::of(desk.command("render -f repo").env("GREETING", "good day")).exits(0).says("motd: good day");
}
