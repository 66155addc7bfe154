//! SONiC: what CONFIG_DB cannot do, what blocks a Set, and changes that it announces.

use std::fs;

use linecard_e2e::{Cli, Cluster, Device, Manifest, Sonic, config, until_eq};
use linecard_lab::sonic::{Options, Release, Routing};
use linecard_test_support::shared;
use serde_json::json;

const VLAN: &str = "vlan: {vlans: [{id: 10, description: DATA}]}";

fn net(intent: &str) -> Manifest {
    config("net", "sw1", intent)
}

#[test]
fn what_a_release_or_a_routing_mode_cannot_do_is_refused_by_name_before_any_write() {
    let options = Options::default;
    let bgp = "bgp: {instances: [{local_asn: 65001}]}";
    for (options, intent, said) in [
        (Options { release: Release::V202411, ..options() }, VLAN, &["202505"][..]),
        (Options { routing: Routing::Bgpcfgd, ..options() }, bgp, &["instances", "frr_mgmt_framework_config"]),
        (
            Options { routing: Routing::Split, ..options() },
            "static_route: {routes: [{prefix: 0.0.0.0/0}]}",
            &["routing mode"],
        ),
        (Options { no_iccpd: true, ..options() }, "mlag: {domains: [{id: 1}]}", &["domains", "iccpd"]),
        (
            Options { release: Release::V202605, ..options() },
            "anycast_gateway: {gateway_mac: 0000.5e00.5301}",
            &["gateway_mac"],
        ),
        (options(), "ospf: {}", &["ospf"]),
        (options(), "bgp: {instances: [{local_asn: 1, route_distinguisher: '1:1'}]}", &["route_distinguisher"]),
        (options(), "interface_loopback: {loopbacks: [{name: Loopback0, vrf_name: VrfA}]}", &["Loopback0"]),
    ] {
        let switch = Sonic::start_with("sw1", options);
        Cli::with(&switch).put(net(intent)).apply().fails(said);
        assert_eq!(switch.writes(), 0, "{intent}");
    }
}

#[test]
fn the_oldest_release_gets_its_first_entry_and_a_hostname_without_losing_a_field() {
    let switch =
        Sonic::start_with("sw1", Options { release: Release::V202505, certificate_login: true, ..Options::default() });
    let mut expected = switch.config();
    Cli::with(&switch).put(net(&format!("{VLAN}\nsystem: {{hostname: leaf1}}")).with("writeStartup: true")).converges();
    expected["DEVICE_METADATA"]["localhost"]["hostname"] = "leaf1".into();
    expected["VLAN"] = json!({"Vlan10": {"vlanid": "10", "description": "DATA"}});
    assert_eq!((switch.config(), switch.stats().unsaved), (expected, false));
}

#[test]
fn a_refused_set_names_the_stale_field_or_the_reference_that_dangles() {
    let switch = Sonic::start("sw1");
    let cli = Cli::with(&switch);
    let member = "interface_ethernet: {ethernets: [{name: Ethernet0, untagged_vlan: 30}]}";
    cli.put(net(member)).apply().fails(&["VLAN_MEMBER|Vlan30|Ethernet0: Vlan30 is not in VLAN"]);

    let mut stale = switch.config();
    stale["FEATURE"]["snmp"]["status"] = "enabled".into();
    switch.load(&stale.to_string()).unwrap();
    cli.put(net(VLAN)).apply().fails(&["FEATURE|snmp: the field status"]);
}

#[test]
fn no_fault_is_found_in_the_vendors_valid_samples() {
    let Some(shared) = shared() else { return };
    let switch = Sonic::start("sw1");
    let sample = shared.join("vendors/sonic/samples/config_db-upstream-all-tables.json");
    let mut config: serde_json::Value = fs::read_to_string(sample).unwrap().parse().unwrap();
    // The last table by name, so that every other is searched first.
    config["XCVRD_LOG"]["Y_CABLE"]["stale"] = "1".into();
    switch.load(&config.to_string()).unwrap();
    Cli::with(&switch).put(net(VLAN)).apply().fails(&["XCVRD_LOG|Y_CABLE: the field stale"]);
}

#[test]
fn an_interface_really_moves_between_vrfs_and_keeps_what_others_set() {
    let switch = Sonic::start("sw1");
    switch.by_hand(r#"{"INTERFACE": {"Ethernet0": {"nat_zone": "1"}, "Ethernet0|198.51.100.1/31": {}}}"#);
    let intent =
        "vrf: {vrfs: [{name: VrfRed}]}\ninterface_ethernet: {ethernets: [{name: Ethernet0, vrf_name: VrfRed}]}";
    Cli::with(&switch).put(net(intent)).converges();
    assert_eq!(switch.state()["INTERFACE_TABLE"]["Ethernet0"]["vrf"], "VrfRed");
    let expected = json!({"Ethernet0": {"nat_zone": "1", "vrf_name": "VrfRed"}, "Ethernet0|198.51.100.1/31": {}});
    assert_eq!(switch.config()["INTERFACE"], expected);
}

#[test]
fn a_hand_edit_shows_as_drift_with_polls_five_minutes_apart() {
    let cluster = Cluster::shared();
    let switch = cluster.add(Sonic::start("sw1"));
    let net = cluster.apply(net(VLAN).with("driftPolicy: report\ndriftDetectInterval: 5m"));
    net.reaches("InSync");
    cluster.device("sw1").until("is watched", |status| status.condition("Watching")["status"] == "True");
    // Only the first could have been found by the read that follows a new subscription.
    for name in ["FIRST", "SECOND"] {
        switch.by_hand(&json!({"VLAN": {"Vlan10": {"description": name}}}).to_string());
        net.until("shows the name", |status| status.text_of("vlan", "driftSummary").contains(name));
    }
    net.reaches("Drifted");
    net.edit("driftPolicy: revert").reaches("InSync");
    switch.by_hand(r#"{"VLAN": null}"#);
    until_eq(|| switch.config()["VLAN"]["Vlan10"]["description"].clone(), "DATA");
    assert_eq!(switch.writes(), 3);
}

#[test]
fn a_change_that_cannot_work_with_what_the_switch_holds_loses_nothing() {
    let switch = Sonic::start("sw1");
    let by_hand = json!({
        "INTERFACE": {"Ethernet0": {}, "Ethernet0|192.0.2.1/31": {}},
        "VLAN": {"Vlan10": {"vlanid": "10"}, "Vlan20": {"vlanid": "20"}},
        "VLAN_MEMBER": {"Vlan10|Ethernet4": {"tagging_mode": "untagged"}, "Vlan20|Ethernet4": {"tagging_mode": "tagged"}},
        "STATIC_ROUTE": {"default|10.0.0.0/8": {"nexthop": "192.0.2.0,192.0.2.2", "distance": "10,200"}},
    });
    switch.by_hand(&by_hand.to_string());
    let cli = Cli::with(&switch);
    let port = |leaves: &str| format!("interface_ethernet: {{ethernets: [{{{leaves}}}]}}");
    for (intent, said) in [
        (port("name: Ethernet0, vrf_name: VrfTypo"), "VrfTypo is not in VRF"),
        (port("name: Ethernet4, untagged_vlan: 20"), "cannot be among tagged_vlans"),
        (port("name: Ethernet4, addresses: [192.0.2.9/31]"), "cannot be set together"),
        (port("name: Ethernet999, mtu: 9000"), "no such port"),
        ("static_route: {routes: [{prefix: 10.0.0.0/8, nexthop: [192.0.2.2]}]}".into(), "one item for each"),
    ] {
        cli.put(net(&intent)).apply().fails(&[said]);
    }
    assert_eq!(switch.writes(), 0);

    let before = switch.config();
    cli.put(net(&port("name: Ethernet4, untagged_vlan: 20, tagged_vlans: [10]"))).converges();
    cli.put(net("{}")).converges();
    assert_eq!(switch.config(), before);
}

#[test]
fn an_entry_is_edited_under_the_spelling_that_the_switch_has_for_it() {
    let switch = Sonic::start("sw1");
    switch.by_hand(r#"{"LOOPBACK_INTERFACE": {"Loopback1": {}, "Loopback1|2001:DB8::1/128": {}}}"#);
    let intent = "interface_loopback: {loopbacks: [{name: Loopback1, addresses: ['2001:db8::2/128']}]}";
    Cli::with(&switch).put(net(intent)).converges();
    assert!(!switch.show().contains("DB8::1"), "{}", switch.show());
}
