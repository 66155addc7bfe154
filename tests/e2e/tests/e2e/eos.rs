//! EOS: sessions, the commit timer, and text that stays text.

use linecard_e2e::{Arista, Cli, Device, Effect, Fault, Manifest, Rule, Step, assert_mentions, config, vlans};
use linecard_lab::eos::{Options, Release};

fn net(intent: &str) -> Manifest {
    config("net", "sw1", intent)
}

fn leave_pending(switch: &Arista, sessions: &[&str]) {
    sessions.iter().for_each(|name| switch.console(&format!("configure session {name}\nvlan 999")).unwrap());
}

#[test]
fn structured_configuration_applies_as_avd_writes_it_and_saving_comes_last() {
    let switch = Arista::start_with("sw1", Options { enable_password: true, ..Options::default() });
    let intent = "hostname: leaf1
vlans: [{id: 10, name: DATA}]
ethernet_interfaces: [{name: Ethernet1, shutdown: false, switchport: {enabled: true, access_vlan: 10}}]";
    let cli = Cli::with(&switch);
    cli.put(net(intent).with("writeStartup: true")).plan().finds_changes(&["vlan.vlans[id=10]"]);
    assert!(switch.steps().iter().all(|step| *step == Step::Read), "{:?}", switch.steps());

    cli.converges();
    assert_mentions(&switch.startup(), &["hostname leaf1\n", "interface Ethernet1\n   switchport access vlan 10\n"]);
    assert_eq!(switch.steps().into_iter().rfind(|step| *step != Step::Read), Some(Step::Save));
}

#[test]
fn our_leftover_sessions_are_cleared_and_nobody_elses() {
    let switch = Arista::start("sw1");
    leave_pending(
        &switch,
        &["alice", "linecard-notes", "linecard-00000000000000aa", "linecard-00000000000000bb", "bob"],
    );
    Cli::with(&switch).put(net(&vlans(&["10 DATA"]))).converges();
    assert_eq!(switch.pending_sessions(), ["alice", "linecard-notes", "bob"]);
    assert!(!switch.show().contains("999"));
}

#[test]
fn with_no_session_to_be_had_nothing_is_typed() {
    let switch = Arista::start("sw1");
    leave_pending(&switch, &["a", "b", "c", "d", "e"]);
    let (cli, before) = (Cli::with(&switch), switch.show());
    cli.put(net(&vlans(&["10 DATA"]))).plan().finds_changes(&[]);
    cli.apply().fails(&["Maximum number of pending sessions"]);
    assert_eq!((switch.show(), switch.writes(), switch.pending_sessions().len()), (before, 0, 5));
}

#[test]
fn a_refused_command_or_commit_aborts_the_session_and_shows_no_secret() {
    for step in [Step::Edit, Step::Commit] {
        let switch = Arista::start("sw1");
        switch.inject(Fault::At(Rule::new(step, Effect::Refuse)));
        let intent = "snmp_server: {communities: [{name: planted-secret}]}";
        let said = Cli::with(&switch).put(net(intent)).apply().fails(&["was refused"]);
        assert!(!said.contains("planted") && switch.pending_sessions().is_empty(), "{said}");
    }
}

#[test]
fn a_change_is_confirmed_under_the_commit_timer_or_rolled_back_by_it() {
    for release in [Release::V4_31, Release::V4_36] {
        let switch = Arista::start_with("sw1", Options { release, ..Options::default() });
        let cli = Cli::with(&switch);
        cli.put(net(&(vlans(&["10 DATA"]) + "system: {hostname: a}")).with("confirmTimeoutSeconds: 90")).converges();
        let steps = switch.steps().into_iter().filter(|step| matches!(step, Step::Commit | Step::Confirm));
        assert_eq!((steps.collect(), switch.stats().pending_timer), (vec![Step::Commit, Step::Confirm], false));

        let (before, cut) = (switch.show(), "management_interfaces: [{name: Management1, shutdown: true}]");
        cli.put(config("cut", "sw1", cut)).apply().fails(&["allowLockout"]);
        cli.put(config("cut", "sw1", cut).with("confirmTimeoutSeconds: 90\nallowLockout: true")).apply().fails(&[]);
        assert!(switch.stats().pending_timer);
        switch.inject(Fault::ExpireTimer);
        assert_eq!(switch.show(), before);
    }
}

#[test]
fn text_from_intent_never_becomes_a_second_command() {
    let switch = Arista::start("sw1");
    let cli = Cli::with(&switch);
    for (intent, reason) in [
        (r#"ethernet_interfaces: [{name: Ethernet1, description: "a\nusername x nopassword"}]"#, "description"),
        (r#"snmp_server: {communities: [{name: "a\nusername x nopassword"}]}"#, "communities"),
        (r#"banners: {motd: "a\nEOF\nusername x nopassword"}"#, "would end the banner"),
        ("local_users: [{name: noc, role: 'a nopassword'}]", "role"),
        ("ntp: {servers: [{name: 192.0.2.1, local_interface: 'Loopback0 key 1'}]}", "local_interface"),
    ] {
        cli.put(net(intent)).apply().fails(&[reason]);
    }
    assert_eq!(switch.writes(), 0);
    cli.put(net(r#"banners: {motd: "end\nusername x nopassword"}"#)).converges();
    assert!(switch.show().contains("banner motd\nend\nusername x nopassword\nEOF\n"));
    assert_eq!(switch.show().matches("username x").count(), 1);
}

#[test]
fn a_mode_that_holds_someone_elses_line_is_not_removed() {
    let switch = Arista::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(net("router_ospf: {process_ids: [{id: 1, max_lsa: 5}]}\nvxlan_interface: {vxlan1: {description: a}}"))
        .converges();
    switch.by_hand("router ospf 1\ndefault-information originate\ninterface Vxlan1\nvxlan vlan 7 flood vtep 192.0.2.1");
    cli.put(net("{}").with("managedFamilies: [router_ospf, vxlan_interface]"))
        .apply()
        .succeeds(&["default-information"]);
    let shown = switch.show();
    assert_mentions(&shown, &["router ospf 1\n   default-information originate\n", "vxlan vlan 7 flood vtep"]);
    assert!(!shown.contains("max-lsa") && !shown.contains("description"), "{shown}");
}

#[test]
fn a_line_that_no_key_can_say_is_neither_overwritten_nor_taken_for_a_default() {
    let switch = Arista::start("sw1");
    let by_hand = "username noc privilege 15 role network-admin secret 5 $1$abc$def
snmp-server community planted ro ipv6 SIX FOUR
ntp server 192.0.2.1 prefer
interface Ethernet1
   switchport mode trunk phone
interface Ethernet2
   switchport trunk allowed vlan 10-20
   switchport trunk allowed vlan add 30
router ospf 1
   default-information originate";
    switch.load(by_hand).unwrap();
    let (cli, before) = (Cli::with(&switch), switch.show());
    let port = |name, leaves| format!("ethernet_interfaces: [{{name: {name}, switchport: {{{leaves}}}}}]");
    for (intent, said) in [
        ("local_users: [{name: noc, role: network-operator}]", "`username privilege`"),
        ("snmp_server: {communities: [{name: planted, access: rw}]}", "`snmp-server community`"),
        ("router_ospf: {process_ids: [{id: 1, vrf: RED}]}", "`router ospf/default-information`"),
        ("ntp: {vrf: MGMT, servers: [{name: 192.0.2.9}]}", "192.0.2.1"),
        (&port("Ethernet1", "mode: access"), "`switchport mode`"),
    ] {
        assert!(!cli.put(net(intent)).apply().fails(&[said]).contains("planted"));
    }
    cli.put(net(&port("Ethernet2", "trunk: {allowed_vlan: 10-20}"))).plan().finds_changes(&["loses VLANs 30"]);
    cli.put(net("snmp_server: {communities: [{name: planted}]}")).apply().succeeds(&[]);
    cli.put(net("{}")).apply().succeeds(&[]);
    assert_eq!(switch.show(), before);
}
