//! The EOS switch, through pyeapi and at its console.

use std::fs;
use std::process::Command;

use linecard_lab::eos::{Options, Switch};
use linecard_lab::{Device, Fault};
use linecard_test_support::{repo_root, run, shared, tool};
use serde_json::json;

fn switch() -> Switch {
    Switch::start("sw1", Options::default()).unwrap()
}

#[track_caller]
fn refusal(switch: &Switch, commands: &str) -> String {
    switch.console(commands).unwrap_err().to_string()
}

#[test]
fn pyeapi_drives_it() {
    let switch = Switch::start("sw1", Options { enable_password: true, ..Options::default() }).unwrap();
    let login = switch.login();
    let login = json!({
        "port": login.address.port(),
        "username": login.username,
        "password": login.password,
        "enable": login.enable_password,
    });
    let script = repo_root().join("tests/lab/tests/drive_with_pyeapi.py");
    run(Command::new(tool("python3")).arg("-B").arg(script).arg(login.to_string()));
    assert!(switch.startup().contains("vlan 10\n   name DIRECT\n"), "{}", switch.startup());
    let stats = switch.stats();
    assert_eq!((stats.commits, stats.saves, stats.failed_logins, stats.candidate_dirty), (1, 1, 1, false));
}

#[test]
fn it_takes_a_leaf_and_a_spine_as_aristas_generator_writes_them() {
    let Some(shared) = shared() else { return };
    let not_simulated = ["daemon TerminAttr", "transceiver ", "router bfd"];
    for sample in ["avd-dc1-leaf1a.cfg", "avd-dc1-spine1.cfg"] {
        let (switch, text) =
            (switch(), fs::read_to_string(shared.join("vendors/eos/samples/cli").join(sample)).unwrap());
        let sections = text.split("\n!\n").filter(|section| !not_simulated.iter().any(|it| section.starts_with(it)));
        for section in sections {
            switch.edit(section).map_err(|error| format!("{error} in\n{section}")).unwrap();
        }
        assert!(switch.show().contains("      no neighbor EVPN-OVERLAY-PEERS activate\n"), "{}", switch.show());
    }
}

#[test]
fn five_sessions_may_be_pending_and_a_failed_command_leaves_its_own() {
    let switch = switch();
    for number in 1..=5 {
        assert!(refusal(&switch, &format!("configure session s{number}\nvlan 4095")).contains("Invalid input"));
    }
    assert!(refusal(&switch, "configure session s6").contains("Maximum number of pending sessions"));
    switch.console("configure session s1 abort\nconfigure session s6\ncommit").unwrap();
    assert_eq!(switch.pending_sessions(), ["s2", "s3", "s4", "s5"]);
    assert!(refusal(&switch, "configure session s6").contains("already completed"));
}

#[test]
fn a_commit_overwrites_what_was_changed_since_the_session_began() {
    let switch = switch();
    switch.console("configure session ours\nvlan 10").unwrap();
    switch.edit("hostname by-hand").unwrap();
    switch.console("configure session ours commit").unwrap();
    assert!(switch.show().contains("hostname sw1\n") && switch.show().contains("vlan 10\n"));
}

#[test]
fn a_timer_blocks_other_commits_and_goes_back_to_running_not_startup() {
    let switch = switch();
    switch.edit("vlan 10").unwrap();
    let before = switch.show();
    switch.console("configure session cut\ninterface Management1\nshutdown\ncommit timer 01:00:00").unwrap();
    assert!(!switch.stats().reachable);
    assert!(refusal(&switch, "configure session other\ncommit").contains("pending commit timer"));
    switch.fault(Fault::ExpireTimer).unwrap();
    assert_eq!((switch.show(), switch.stats().reachable), (before, true));
}

#[test]
fn what_is_written_reads_back_as_a_switch_prints_it() {
    let port = "interface Ethernet1";
    for (written, printed) in [
        (format!("{port}\nno shutdown\nmtu 1500\nswitchport\nswitchport mode access"), format!("{port}\n!")),
        (format!("{port}\nswitchport trunk allowed vlan 12,10,11"), "allowed vlan 10-12\n".to_owned()),
        (format!("{port}\nip address 192.0.2.1/24\nvrf RED"), format!("{port}\n   vrf RED\n!")),
        (format!("{port}\nchannel-group 7 mode active"), "interface Port-Channel7\n".to_owned()),
        (format!("{port}\nip ospf area 1"), "ip ospf area 0.0.0.1\n".to_owned()),
        (format!("{port}\nhostname outside"), "\nhostname outside\n".to_owned()),
        ("vlan 10\nvlan 11\nvlan 20".to_owned(), "vlan 10-11,20\n".to_owned()),
        ("vrf instance RED".to_owned(), "no ip routing vrf RED\n".to_owned()),
        ("username noc secret clear".to_owned(), "username noc secret sha512 $6$".to_owned()),
        ("banner motd\nHello\nEOF\nvlan 30".to_owned(), "vlan 30\n!\nbanner motd\nHello\nEOF\n".to_owned()),
        ("ip access-list A\n10 permit tcp 192.0.2.1/32 any eq 80".to_owned(), "host 192.0.2.1 any eq www".to_owned()),
    ] {
        let switch = switch();
        switch.edit(&written).unwrap();
        assert!(switch.show().contains(&printed), "{written} gave\n{}", switch.show());
    }
}

#[test]
fn an_edit_that_a_switch_refuses_changes_nothing() {
    let switch = switch();
    let before = switch.show();
    for (written, reason) in [
        ("interface Ethernet1\nmtu 70000", "Invalid input"),
        ("int Ethernet1", "Invalid input"),
        ("no interface Ethernet1", "physical"),
        ("interface Vlan9\nip address 192.0.2.1/24 secondary", "Primary"),
        ("ip routing vrf NONE", "No such VRF"),
        ("router bgp 1\nrouter bgp 2", "already running"),
        ("ip access-list A\n10 permit ip any any\n10 deny ip any any", "removed first"),
        ("interface Vxlan1\nvxlan vlan 1 vni 5\nvxlan vlan 2 vni 5", "in use"),
    ] {
        let said = switch.edit(written).unwrap_err().to_string();
        assert!(said.contains(reason), "{written}: {said}");
    }
    assert_eq!(switch.show(), before);
}
