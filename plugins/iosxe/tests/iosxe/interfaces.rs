//! Trunks, subinterfaces, the order of changes on a port, and lockouts.

use std::collections::BTreeMap;

use linecard_iosxe::MODEL;
use linecard_sdk::{Change, Error, Impact, Value, json};

use crate::bench::{Bench, chosen_families, report};
use crate::model::{INDEXED, Model};

const ETHERNET: &str = "interface_ethernet";
const SWITCHPORT: &str = "interface_switchport";
/// Where the bench's device is reached.
const IN_USE: &str = "192.0.2.250";

fn port(id: &str, mut settings: Value) -> Value {
    (settings["type"], settings["id"]) = ("GigabitEthernet".into(), id.into());
    settings
}

fn one_port(settings: Value) -> Value {
    json!({"ethernets": [port("1/0/1", settings)]})
}

fn allowing(vlans: Value) -> Value {
    one_port(json!({"switchport": {"mode": "trunk", "trunk_allowed_vlans": vlans}}))
}

fn sent(bench: &Bench, family: &str, intent: Value) -> Vec<String> {
    bench.reach(&bench.want(family, intent).unwrap()).unwrap()
}

fn planned(bench: &Bench, family: &str, intent: Value) -> Vec<Change> {
    bench.plan(&bench.want(family, intent).unwrap()).unwrap()
}

fn worst(changes: &[Change]) -> Impact {
    changes.iter().map(|change| change.impact).max().unwrap()
}

/// A switch whose first port is a trunk with this content of `vlan-v2`.
fn trunk(allowed: &str) -> Option<Bench> {
    Bench::switch(&format!(
        r#"<interface><GigabitEthernet><name>1/0/1</name><switchport-config><switchport>
             <mode xmlns="switch"><trunk/></mode>
             <trunk xmlns="switch"><allowed><vlan-v2>{allowed}</vlan-v2></allowed></trunk>
           </switchport></switchport-config></GigabitEthernet></interface>"#
    ))
}

fn allowed(bench: &Bench) -> Value {
    bench.fetch(SWITCHPORT).unwrap().config["ethernets"][0]["switchport"]["trunk_allowed_vlans"].clone()
}

#[test]
fn no_node_of_a_device_belongs_to_two_families() {
    let Some(bench) = Bench::switch("") else { return };
    let (mut owners, mut problems) = (BTreeMap::new(), Vec::new());
    for family in chosen_families() {
        // Families may share an entry of a list, but nothing in it.
        let targets = MODEL.targets(&bench.table(family)).unwrap().into_iter();
        for target in targets.filter(|target| target.elements.last().is_some_and(|(.., keys)| keys.is_empty())) {
            let owner = *owners.entry(target.elements).or_insert(family);
            problems.extend((owner != family).then(|| format!("{family}.{} is also in {owner}", target.member)));
        }
    }
    report(problems);
}

#[test]
fn unset_none_and_all_are_three_values() {
    let Some(bench) = trunk("<vlan-choices><none/></vlan-choices>") else { return };
    assert!(sent(&bench, SWITCHPORT, one_port(json!({"switchport": {"mode": "trunk"}}))).is_empty());
    for none in [json!("none"), json!([]), json!({"none": true})] {
        assert!(sent(&bench, SWITCHPORT, allowing(none)).is_empty());
    }
    assert_eq!(sent(&bench, SWITCHPORT, allowing(json!("all"))).len(), 1);
    assert!(!bench.datastore().show().contains("<none"));
    assert!(sent(&bench, SWITCHPORT, allowing(json!("1-4094"))).is_empty());
    sent(&bench, SWITCHPORT, allowing(json!([])));
    assert!(bench.datastore().show().contains("<none"));
}

#[test]
fn a_plan_names_the_vlans_that_a_trunk_loses() {
    let note = |bench: &Bench, vlans| planned(bench, SWITCHPORT, allowing(vlans)).remove(0).note;
    let Some(open) = trunk("") else { return };
    assert_eq!(note(&open, json!(310)).unwrap(), "loses VLANs 1-309,311-4094");
    let Some(narrow) = trunk("<vlan-choices><vlans>10,20-22</vlans></vlan-choices>") else { return };
    assert_eq!(note(&narrow, json!("10,21,30")).unwrap(), "loses VLANs 20,22");
    assert_eq!(note(&narrow, json!("none")).unwrap(), "loses VLANs 10,20-22");
    assert_eq!(note(&narrow, json!("all")), None);
}

#[test]
fn the_terms_of_network_as_code_give_one_set() {
    let Some(bench) = trunk("") else { return };
    let normalised = |terms| bench.provider.normalize(SWITCHPORT, allowing(terms));
    let cases = [
        (json!({"vlans": {"ids": [10], "ranges": [{"from": 20, "to": 22}]}, "add": {"ids": [5]}}), "5,10,20-22"),
        (json!({"all": true, "add": {"ids": [310]}}), "all"),
        (json!({"except": {"ranges": [{"from": 2, "to": 4000}]}, "remove": {"ids": [1]}}), "4001-4094"),
    ];
    for (terms, set) in cases {
        assert_eq!(normalised(terms), Ok(allowing(set.into())));
    }
    for no_one_set in [json!({"add": {"ids": [310]}}), json!({"none": true, "vlans": {"ids": [1]}})] {
        assert!(matches!(normalised(no_one_set), Err(Error::InvalidIntent(_))));
    }
}

#[test]
fn a_long_list_is_one_set_wherever_the_device_breaks_its_lines() {
    let lines = "<vlan-choices><vlans>10,12</vlans></vlan-choices>\
        <add-vlans><add><vlans>14,16</vlans></add><add><vlans>18</vlans></add></add-vlans>";
    let Some(bench) = trunk(lines) else { return };
    assert_eq!(allowed(&bench), "10,12,14,16,18");
    let long: Value = (1000..1400).step_by(2).collect();
    sent(&bench, SWITCHPORT, allowing(long.clone()));
    assert_eq!(bench.datastore().show().matches("<add>").count(), 4);
    sent(&bench, SWITCHPORT, allowing(json!("10")));
    assert!(!bench.datastore().show().contains("<add"));

    // The old form is reported to lose lines.
    let old = Bench::new(Model::load("cat9k", "17.12").unwrap());
    assert!(old.plan(&old.want(SWITCHPORT, allowing(long)).unwrap()).is_err());
}

#[test]
fn neither_family_of_a_port_touches_or_reports_the_others_part() {
    let Some(bench) = trunk("<vlan-choices><vlans>10</vlans></vlan-choices>") else { return };
    let described = one_port(json!({"description": "uplink"}));
    sent(&bench, ETHERNET, described.clone());
    assert!([ETHERNET, SWITCHPORT].iter().all(|family| bench.fetch(family).unwrap().unmodelled.is_empty()));
    bench.reach(&bench.unwant(ETHERNET, described).unwrap()).unwrap();
    assert_eq!(allowed(&bench), "10");
    bench.reach(&bench.unwant(SWITCHPORT, allowing(json!(10))).unwrap()).unwrap();
    let bare = "<native><interface><GigabitEthernet><name>1/0/1</name></GigabitEthernet></interface></native>";
    assert_eq!(bench.datastore().show(), bare);
}

#[test]
fn a_subinterface_may_be_written_in_its_parent_or_beside_it_and_is_deleted() {
    let Some(bench) = Model::load("c8000v", INDEXED).map(Bench::new) else { return };
    let normalised = |entry| bench.provider.normalize(ETHERNET, json!({"ethernets": [entry]}));
    let nested = |key: &str, id: Value| port("2", json!({"subinterfaces": [{key: id, "shutdown": true}]}));
    let expected = json!({"ethernets": [nested("number", json!(10))]});
    assert_eq!(normalised(nested("id", json!("2.10"))), Ok(expected.clone()));
    assert_eq!(normalised(port("2.10", json!({"shutdown": true}))), Ok(expected.clone()));
    assert!(normalised(nested("id", json!("3.10"))).is_err());

    sent(&bench, ETHERNET, json!({"ethernets": [port("21", json!({})), nested("number", json!(10))]}));
    assert!(bench.datastore().show().contains("<name>2.10</name>"));
    assert_eq!(bench.fetch(ETHERNET).unwrap().config.to_string().matches("subinterfaces").count(), 1);
    bench.reach(&bench.unwant(ETHERNET, expected).unwrap()).unwrap();
    let left = bench.datastore().show();
    assert!(left.contains("<name>2</name>") && !left.contains("2.10"), "{left}");
}

#[test]
fn portfast_takes_the_flags_of_network_as_code() {
    let Some(bench) = Bench::switch("") else { return };
    let written =
        one_port(json!({"spanning_tree": {"portfast": true, "portfast_trunk": true, "portfast_edge": false}}));
    let expected = one_port(json!({"spanning_tree": {"portfast": "trunk"}}));
    assert_eq!(bench.provider.normalize(ETHERNET, written), Ok(expected));
}

#[test]
fn a_member_leaves_its_channel_before_it_changes_mode() {
    let Some(bench) = trunk("") else { return };
    let member = |mode| one_port(json!({"port_channel_id": 1, "port_channel_mode": mode}));
    assert_eq!(sent(&bench, ETHERNET, member("on")).len(), 1);
    let [leave, join] = sent(&bench, ETHERNET, member("active")).try_into().unwrap();
    assert!(leave.contains(r#"<channel-group nc:operation="remove">"#), "{leave}");
    assert!(join.contains("<number>1</number><mode>active</mode>"), "{join}");
}

#[test]
fn a_port_keeps_its_filter_while_it_moves_to_another_vrf() {
    let Some(bench) = Bench::switch("") else { return };
    let ipv4 = json!({"address": "198.51.100.1", "address_mask": 24, "access_group_in": "EDGE"});
    sent(&bench, ETHERNET, one_port(json!({"switchport": {"enable": false}, "ipv4": ipv4})));
    let requests = sent(&bench, ETHERNET, one_port(json!({"vrf_forwarding": "BLUE"})));
    assert!(requests.iter().all(|request| !request.contains("access-group")), "{requests:?}");
    assert_eq!(bench.fetch(ETHERNET).unwrap().config["ethernets"][0]["ipv4"]["address"], "198.51.100.1");
}

#[test]
fn losing_the_address_in_use_is_a_lockout_on_each_type_of_interface() {
    let addressed = json!({"address": IN_USE, "address_mask": 24});
    for (family, list) in
        [("interface_loopback", "loopbacks"), ("interface_port_channel", "port_channels"), ("interface_vlan", "vlans")]
    {
        let Some(bench) = Bench::switch("") else { return };
        let held = json!({list: [{"id": 9, "ipv4": addressed}, {"id": 8}]});
        sent(&bench, family, held);
        let of_setting = |name: &str, value| worst(&planned(&bench, family, json!({list: [{"id": 9, name: value}]})));
        let of_removing = |id| worst(&bench.plan(&bench.unwant(family, json!({list: [{"id": id}]})).unwrap()).unwrap());
        assert_eq!(of_setting("shutdown", json!(true)), Impact::Lockout, "{family}");
        assert_eq!(of_setting("vrf_forwarding", json!("BLUE")), Impact::Lockout, "{family}");
        assert_eq!(of_setting("ipv4", json!({"address_dhcp": true})), Impact::Lockout, "{family}");
        assert_eq!(of_setting("ipv4", json!({"access_group_in": "EDGE"})), Impact::Disruptive, "{family}");
        assert_eq!(of_setting("description", json!("in band")), Impact::Routine, "{family}");
        assert_eq!((of_removing(9), of_removing(8)), (Impact::Lockout, Impact::Disruptive), "{family}");
    }
}

#[test]
fn a_subinterface_or_a_leased_address_in_use_is_protected_too() {
    let in_band = json!({"subinterfaces": [{"number": 9, "ipv4": {"address": IN_USE, "address_mask": 24}}]});
    for held in [in_band, json!({"ipv4": {"address_dhcp": true}})] {
        let Some(bench) = Bench::switch("") else { return };
        sent(&bench, ETHERNET, one_port(held.clone()));
        assert_eq!(worst(&planned(&bench, ETHERNET, one_port(json!({"shutdown": true})))), Impact::Lockout);
        assert_eq!(worst(&bench.plan(&bench.unwant(ETHERNET, one_port(held)).unwrap()).unwrap()), Impact::Lockout);
    }
}

#[test]
fn taking_the_management_vlan_off_its_last_trunk_is_a_lockout() {
    let Some(mut bench) = trunk("<vlan-choices><vlans>9,10</vlans></vlan-choices>") else { return };
    bench.device.details["addresses"] = json!([[IN_USE, "Vlan9"]]);
    let trunks = |first: &str, second: &str| {
        let trunk = |id, vlans| port(id, json!({"switchport": {"mode": "trunk", "trunk_allowed_vlans": vlans}}));
        json!({"ethernets": [trunk("1/0/1", first), trunk("1/0/2", second)]})
    };
    let impact = |intent| worst(&planned(&bench, SWITCHPORT, intent));
    assert_eq!(impact(allowing(json!(10))), Impact::Lockout);
    assert_eq!(impact(one_port(json!({"switchport": {"mode": "access"}}))), Impact::Lockout);
    assert_eq!(impact(allowing(json!(9))), Impact::Disruptive);

    sent(&bench, SWITCHPORT, trunks("9,10", "9"));
    assert_eq!(impact(trunks("10", "9")), Impact::Disruptive);
    assert_eq!(impact(trunks("10", "10")), Impact::Lockout);
}
