//! What an edit does, and what the model refuses.

use linecard_lab::Device;
use linecard_lab::iosxe::{Model, Options, Release, Switch};

use crate::client::*;

fn trunk(nodes: &str) -> String {
    let trunk = format!(r#"<trunk in="switch"><allowed>{nodes}</allowed></trunk>"#);
    port("1/0/1", &format!("<switchport-config><switchport>{trunk}</switchport></switchport-config>"))
}

fn allowed(nodes: &str) -> String {
    trunk(&format!("<vlan-v2><vlan-choices>{nodes}</vlan-choices></vlan-v2>"))
}

fn address(address: &str) -> String {
    format!("<ip><address><primary><address>{address}</address><mask>255.255.255.0</mask></primary></address></ip>")
}

#[test]
fn what_the_model_or_the_parser_refuses_changes_nothing() {
    let switch = switch();
    switch.edit(&native(&vlan(10, "users"))).unwrap();
    let before = switch.show();
    let entry =
        |attribute: &str, nodes: &str| format!(r#"<vlan><vlan-list in="vlan"{attribute}>{nodes}</vlan-list></vlan>"#);
    let loopback = |nodes: &str| format!("<interface><Loopback><name>0</name>{nodes}</Loopback></interface>");
    let keyring = "<keyring><local><name>absent</name></local></keyring>";
    let cases = [
        ("<host-name>x</host-name>".to_owned(), "unknown-element"),
        ("<vlan><vlan-list><id>2</id></vlan-list></vlan>".to_owned(), "unknown-element"),
        (vlan(5000, "x"), "/native/vlan/vlan-list[id='5000']/id: \"5000\" is not a valid value"),
        (entry("", "<id>2</id><state>asleep</state>"), "invalid-value"),
        (entry("", "<name>x</name>"), "missing-element"),
        (entry("", "<id>2</id><name>x</name><name>y</name>"), "given twice"),
        (entry(r#" nc:operation="create""#, "<id>10</id>"), "data-exists"),
        (entry(r#" nc:operation="delete""#, "<id>11</id>"), "data-missing"),
        (entry(r#" operation="remove""#, "<id>10</id>"), "unknown-attribute"),
        (entry("", r#"<id nc:operation="remove">10</id>"#), "bad-attribute"),
        (loopback(&address("192.0.2.256")), "invalid-value"),
        (allowed("<vlans>10</vlans><none/>"), "cases of one choice"),
        (
            r#"<policy><class-map in="policy"><name>C</name></class-map></policy>"#.to_owned(),
            "prematch is not configured",
        ),
        (
            format!(r#"<crypto><ikev2 in="crypto"><profile><name>P</name>{keyring}</profile></ikev2></crypto>"#),
            "illegal reference",
        ),
        (vlan(11, "users"), "another VLAN has this name"),
        (vlan(1, "mine"), "cannot be renamed"),
        (vlan(11, &"x".repeat(33)), "VTP version 3"),
        (loopback("<vrf><forwarding>RED</forwarding></vrf>"), "created first"),
        (port("1/0/1", &address("192.0.2.1")), "switchport set to false"),
        (loopback(&address("127.0.0.1")), "overlaps"),
        (port("1/0/1", "").replace("<GigabitEthernet>", r#"<GigabitEthernet nc:operation="remove">"#), "physical"),
        ("<username><name>admin</name><password><password>pw</password></password></username>".to_owned(), "both"),
    ];
    for (nodes, expected) in cases {
        let error = switch.edit(&native(&nodes)).expect_err(&nodes).to_string();
        assert!(error.contains(expected), "{nodes}\n{error}");
        assert_eq!(switch.show(), before);
    }
}

#[test]
fn one_case_of_a_choice_replaces_another_and_defaults_are_hidden() {
    let switch = switch();
    let before = switch.show();
    let stored = || switch.values("interface/*/switchport-config/switchport/trunk/allowed/vlan-v2/vlan-choices/*");
    switch.edit(&native(&allowed("<vlans>10</vlans>"))).unwrap();
    assert_eq!(stored(), ["10"]);
    switch.edit(&native(&allowed("<none/>"))).unwrap();
    assert_eq!(stored(), [""]);
    switch.edit(&native(&allowed("<all>true</all>"))).unwrap();
    assert_eq!(switch.show(), before);
}

#[test]
fn replace_drops_what_it_leaves_out_and_ordered_lists_keep_their_order() {
    let switch = switch();
    let servers = |attribute: &str, hosts: &[u8]| {
        let hosts: String =
            hosts.iter().map(|host| format!("<no-vrf-ordered>192.0.2.{host}</no-vrf-ordered>")).collect();
        switch.edit(&native(&format!("<ip><name-server{attribute}>{hosts}</name-server></ip>"))).unwrap();
        switch.values("ip/name-server/no-vrf-ordered").join(" ").replace("192.0.2.", "")
    };
    assert_eq!(servers("", &[9, 3]), "9 3");
    assert_eq!(servers("", &[1, 9]), "9 3 1");
    assert_eq!(servers(r#" nc:operation="replace""#, &[3, 9]), "3 9");
    assert_eq!(servers(r#" nc:operation="remove""#, &[]), "");
}

#[test]
fn each_release_and_model_takes_its_own_nodes() {
    let takes = |release, model, nodes: &str| {
        Switch::start("sw1", Options { release, model, ..Options::default() }).unwrap().edit(&native(nodes)).is_ok()
    };
    let cases = [
        (trunk("<vlan><vlans>10</vlans></vlan>"), [true, true, true]),
        (allowed("<vlans>10</vlans>"), [false, true, true]),
        (allowed("<vlans>10</vlans>").replace("GigabitEthernet", "TenGigabitEthernet"), [false, true, true]),
        (r#"<spanning-tree><vlan-v2 in="spanning-tree"/></spanning-tree>"#.to_owned(), [false, false, true]),
        (
            r#"<ip><community-list in="bgp"><standard><name>C</name></standard></community-list></ip>"#.to_owned(),
            [true, false, true],
        ),
    ];
    for (nodes, expected) in cases {
        let releases = [Release::V17_12, Release::V17_15, Release::V17_18];
        assert_eq!(releases.map(|release| takes(release, Model::Cat9k, &nodes)), expected, "{nodes}");
    }
    let nat = port("2", r#"<ip><nat in="nat"><inside/></nat></ip>"#);
    assert_eq!([Model::Cat9k, Model::C8000v].map(|model| takes(Release::V17_15, model, &nat)), [false, true]);
}

#[tokio::test]
async fn a_device_tells_its_release_model_serial_and_modules() {
    let switch = Switch::start("r1", Options { release: Release::V17_18, model: Model::C8000v, ..Options::default() });
    let switch = switch.unwrap();
    let mut client = Client::of(&switch).await;
    let facts = client.get(&(native("<version/>") + "<device-hardware-data/><modules-state/>")).await;
    let serial = format!("<serial-number>{}<", switch.stats().serial);
    for expected in ["<version>17.18<", "<part-number>C8000V<", &serial, "<name>Cisco-IOS-XE-nat<", "<feature>"] {
        assert!(facts.contains(expected), "{expected}");
    }
}

#[tokio::test]
async fn an_odd_configuration_loads_and_can_still_be_read_and_edited() {
    let switch = switch();
    switch.load(&native(&(vlan(5000, "odd") + "<relic>1</relic>"))).unwrap();
    let mut client = Client::of(&switch).await;
    client.stage(&vlan(10, "users")).await;
    client.ok(COMMIT).await;
    assert_eq!(switch.values("vlan/vlan-list/id"), ["10", "5000"]);
    assert_eq!(client.get(&native("<relic/><hostname/>")).await, "<native><relic>1</relic></native>");
}
