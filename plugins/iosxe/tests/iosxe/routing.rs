//! VRFs, static routes, OSPF and BGP.

use linecard_sdk::{Error, Goal, Impact, Value, json};

use crate::bench::Bench;
use crate::model::Model;

/// A switch that has been given this intent.
pub(crate) fn having(family: &str, intent: Value) -> Option<Bench> {
    let bench = Bench::switch("")?;
    send(&bench, family, intent);
    Some(bench)
}

pub(crate) fn send(bench: &Bench, family: &str, intent: Value) -> Vec<String> {
    bench.reach(&bench.want(family, intent).unwrap()).unwrap()
}

/// Why intent cannot be planned.
pub(crate) fn refusal(bench: &Bench, family: &str, intent: Value) -> String {
    match bench.want(family, intent).and_then(|goal| bench.plan(&goal)) {
        Err(Error::InvalidIntent(invalid)) => invalid.message,
        other => panic!("not refused: {other:?}"),
    }
}

fn reached_in(vrf: Option<&str>, mut bench: Bench) -> Bench {
    bench.device.details["addresses"] = json!([["192.0.2.250", "Vlan9", vrf]]);
    bench
}

fn impact(bench: &Bench, goal: &Goal) -> Impact {
    bench.plan(goal).unwrap().iter().map(|change| change.impact).max().unwrap()
}

/// The goal of removing the innermost leaf or entry of this intent, and nothing around it.
fn without_last(bench: &Bench, family: &str, intent: Value) -> Goal {
    let mut goal = bench.unwant(family, intent).unwrap();
    goal.removals.drain(..goal.removals.len() - 1);
    goal
}

#[test]
fn removing_the_vrf_or_address_family_in_use_is_a_lockout() {
    let vrf = |name| json!({"name": name, "address_family_ipv4": {}, "address_family_ipv6": {}});
    let Some(bench) = having("vrf", json!({"vrfs": [vrf("OOB"), vrf("RED")]})) else { return };
    let bench = reached_in(Some("OOB"), bench);
    let of_removing = |entry| impact(&bench, &without_last(&bench, "vrf", json!({"vrfs": [entry]})));
    let of_wanting = |entry| impact(&bench, &bench.want("vrf", json!({"vrfs": [entry]})).unwrap());
    assert_eq!(of_removing(json!({"name": "OOB"})), Impact::Lockout);
    assert_eq!(of_removing(json!({"name": "OOB", "address_family_ipv4": {}})), Impact::Lockout);
    assert_eq!(of_wanting(json!({"name": "OOB", "address_family_ipv4": {"enable": false}})), Impact::Lockout);
    assert_eq!(of_removing(json!({"name": "OOB", "address_family_ipv6": {}})), Impact::Disruptive);
    assert_eq!(of_removing(json!({"name": "RED"})), Impact::Disruptive);
    assert_eq!(of_wanting(json!({"name": "OOB", "description": "Out of band"})), Impact::Routine);
}

#[test]
fn an_address_on_no_interface_is_presumed_to_be_in_the_built_in_vrf() {
    let Some(bench) = having("vrf", json!({"vrfs": [{"name": "Mgmt-vrf"}, {"name": "RED"}]})) else { return };
    let of_removing = |name| impact(&bench, &bench.unwant("vrf", json!({"vrfs": [{"name": name}]})).unwrap());
    assert_eq!([of_removing("Mgmt-vrf"), of_removing("RED")], [Impact::Lockout, Impact::Disruptive]);
}

fn route(vrf: Option<&str>, length: u8, next_hops: Value) -> Value {
    let prefix = if length == 0 { "0.0.0.0" } else { "198.51.100.0" };
    let mut route = json!({"prefix": prefix, "mask": length, "next_hops": next_hops});
    route.as_object_mut().unwrap().extend(vrf.map(|vrf| ("vrf".to_owned(), vrf.into())));
    json!({"static_routes": [route]})
}

#[test]
fn removing_the_default_route_in_use_is_a_lockout() {
    for (own, other) in [(Some("OOB"), None), (None, Some("OOB"))] {
        let Some(bench) = Bench::switch("") else { return };
        let bench = reached_in(own, bench);
        for (vrf, length) in [(own, 0), (own, 24), (other, 0)] {
            send(
                &bench,
                "static_route",
                route(vrf, length, json!([{"ip": "192.0.2.1"}, {"ip": "192.0.2.2", "distance": 200}])),
            );
        }
        let verdict = |vrf, length, hops| {
            let change = bench.plan(&without_last(&bench, "static_route", route(vrf, length, hops))).unwrap().remove(0);
            (change.impact, change.note.is_some())
        };
        assert_eq!(verdict(own, 0, json!([])), (Impact::Lockout, true));
        assert_eq!(verdict(own, 0, json!([{"ip": "192.0.2.1"}])), (Impact::Lockout, true));
        assert_eq!(verdict(own, 0, json!([{"ip": "192.0.2.2"}])), (Impact::Disruptive, true));
        assert_eq!(verdict(own, 24, json!([])), (Impact::Disruptive, true));
        assert_eq!(verdict(other, 0, json!([])), (Impact::Disruptive, false));
    }
}

#[test]
fn a_new_next_hop_arrives_before_the_old_one_goes() {
    let through = |ip| route(None, 24, json!([{"ip": ip}]));
    let Some(bench) = having("static_route", through("192.0.2.1")) else { return };
    let desired = bench.want("static_route", through("192.0.2.2")).unwrap().desired;
    let sent = bench.reach(&Goal { desired, ..without_last(&bench, "static_route", through("192.0.2.1")) }).unwrap();
    assert_eq!(sent.iter().map(|edit| edit.contains("remove")).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_hop_with_an_interface_and_an_address_leaves_no_hop_by_the_interface_alone() {
    let hop = json!({"interface_type": "Vlan", "interface_id": "9", "ip": "192.0.2.1"});
    let Some(bench) = having("static_route", route(None, 24, json!([{"ip": "192.0.2.2"}, hop]))) else { return };
    let hops = || bench.fetch("static_route").unwrap().config["static_routes"][0]["next_hops"].take();
    assert_eq!(hops(), json!([{"ip": "192.0.2.2"}, hop]));
    bench.reach(&without_last(&bench, "static_route", route(None, 24, json!([hop])))).unwrap();
    assert_eq!(hops(), json!([{"ip": "192.0.2.2"}]));
}

#[test]
fn routes_that_the_device_cannot_hold_are_refused() {
    let Some(bench) = Bench::switch("") else { return };
    let vlan = json!({"interface_type": "Vlan", "interface_id": 9});
    let both = json!([vlan, {"interface_type": "Vlan", "interface_id": 9, "ip": "192.0.2.1"}]);
    for (intent, reason) in [
        (route(None, 8, json!([{"ip": "192.0.2.1"}])), "bits set outside its mask"),
        (route(None, 24, json!([])), "needs next_hops"),
        (route(None, 24, both), "with and without an address"),
        (route(None, 24, json!([{"ip": "192.0.2.1", "global": true}])), "needs vrf"),
    ] {
        let said = refusal(&bench, "static_route", intent);
        assert!(said.contains(reason), "{said}");
    }
}

#[test]
fn an_ospf_network_is_written_as_the_device_stores_it() {
    let process =
        |ip| json!({"ospf_processes": [{"id": 1, "networks": [{"ip": ip, "wildcard": "0.0.0.255", "area": 0}]}]});
    let Some(bench) = having("ospf", process("192.0.2.0")) else { return };
    assert!(send(&bench, "ospf", process("192.0.2.77")).is_empty());
}

#[test]
fn making_an_interface_passive_is_disruptive_only_in_a_running_process() {
    let Some(bench) = having("ospf", json!({"ospf_processes": [{"id": 1}]})) else { return };
    let of_passive = |id| {
        let process = json!({"id": id, "passive_interfaces": [{"interface_type": "Vlan", "interface_id": 9}]});
        impact(&bench, &bench.want("ospf", json!({"ospf_processes": [process]})).unwrap())
    };
    assert_eq!([of_passive(1), of_passive(2)], [Impact::Disruptive, Impact::Routine]);
}

#[test]
fn exceptions_to_passive_by_default_need_release_17_18() {
    let exceptions = json!([{"interface_type": "Vlan", "interface_id": 9}]);
    let intent =
        json!({"ospf_processes": [{"id": 1, "passive_interface_default": true, "non_passive_interfaces": exceptions}]});
    let Some((older, newer)) = Bench::switch("").zip(Model::load("cat9k", "17.18").map(Bench::new)) else { return };
    let refused = older.plan(&older.want("ospf", intent.clone()).unwrap());
    assert!(matches!(&refused, Err(Error::Unsupported(why)) if why.contains("17.18")), "{refused:?}");
    newer.learn_keys(&newer.table("ospf"));
    let sent = send(&newer, "ospf", intent);
    assert!(sent.len() == 1 && sent[0].contains("<default></default><disable-interface><Vlan><name>9<"), "{sent:?}");
}

fn peering(in_family: Value) -> Value {
    json!({
        "as_number": 64500,
        "neighbors": [{"ip": "192.0.2.1", "remote_as": 64501}],
        "address_family": {"ipv4_unicast": {"neighbors": [in_family]}},
    })
}

#[test]
fn a_neighbour_arrives_active_and_with_its_filters_and_leaves_nothing() {
    let intent = peering(json!({"ip": "192.0.2.1", "route_maps": [{"direction": "out", "name": "OURS"}]}));
    let Some(bench) = Bench::switch("") else { return };
    let sent = send(&bench, "bgp", intent.clone());
    assert!(sent.len() == 1 && ["<remote-as>", "<activate>", "OURS"].iter().all(|it| sent[0].contains(it)), "{sent:?}");
    bench.reach(&bench.unwant("bgp", intent).unwrap()).unwrap();
    assert_eq!(bench.datastore().show(), "");
}

#[test]
fn the_bgp_process_stays_for_a_neighbour_that_someone_else_added() {
    let intent = peering(json!({"ip": "192.0.2.1"}));
    let Some(bench) = having("bgp", intent.clone()) else { return };
    let theirs = "<neighbor><id>192.0.2.9</id><remote-as>64509</remote-as></neighbor>";
    bench.edit_by_hand(&format!(r#"<router><bgp xmlns="bgp"><id>64500</id>{theirs}</bgp></router>"#));
    bench.reach(&bench.unwant("bgp", intent).unwrap()).unwrap();
    assert_eq!(
        bench.datastore().show(),
        format!("<native><router><bgp><id>64500</id>{theirs}</bgp></router></native>")
    );
}

#[test]
fn the_bgp_process_is_not_removed_with_what_no_key_models() {
    let Some(bench) = having("bgp", json!({"as_number": 64500})) else { return };
    bench.edit_by_hand(
        r#"<router><bgp xmlns="bgp"><id>64500</id><bgp><maxas-limit>50</maxas-limit></bgp></bgp></router>"#,
    );
    assert!(bench.reach(&bench.unwant("bgp", json!({"as_number": 64500})).unwrap()).is_err());
    assert!(bench.datastore().show().contains("maxas-limit"));
}

#[test]
fn another_as_number_moves_the_whole_process() {
    let Some(bench) = having("bgp", peering(json!({"ip": "192.0.2.1"}))) else { return };
    let mut expected = bench.fetch("bgp").unwrap().config;
    expected["as_number"] = 65546.into();
    let goal = bench.want("bgp", json!({"as_number": "1.10"})).unwrap();
    assert_eq!(impact(&bench, &goal), Impact::Disruptive);
    bench.reach(&goal).unwrap();
    assert_eq!(bench.fetch("bgp").unwrap().config, expected);
    assert!(!bench.datastore().show().contains("64500"));
}

#[test]
fn send_community_passes_between_its_bare_and_its_named_forms() {
    let Some(bench) = Bench::switch("") else { return };
    for (kind, held) in
        [("both", ">both<"), ("standard", "<send-community></send-community>"), ("extended", ">extended<")]
    {
        send(&bench, "bgp", peering(json!({"ip": "192.0.2.1", "send_community": kind})));
        assert!(bench.datastore().show().contains(held), "{}", bench.datastore().show());
    }
}

#[test]
fn a_classful_network_is_the_same_with_and_without_its_mask() {
    let announcing = |network| json!({"as_number": 64500, "address_family": {"ipv4_unicast": {"networks": [network]}}});
    let Some(bench) = having("bgp", announcing(json!({"network": "192.0.2.0"}))) else { return };
    assert!(send(&bench, "bgp", announcing(json!({"network": "192.0.2.0", "mask": "255.255.255.0"}))).is_empty());
    assert_eq!(
        send(&bench, "bgp", announcing(json!({"network": "10.0.0.0", "mask": 24})))[0].matches("with-mask").count(),
        2
    );
}

#[test]
fn bgp_intent_that_the_device_cannot_hold_is_refused() {
    let Some(bench) = Bench::switch("") else { return };
    let timers = json!({"ip": "192.0.2.1", "timers_keepalive": 30, "timers_holdtime": 10});
    for (intent, reason) in [
        (json!({"neighbors": [{"ip": "192.0.2.1"}]}), "needs as_number"),
        (json!({"as_number": 64500, "neighbors": [timers]}), "timers_holdtime must be above"),
        (peering(json!({"ip": "192.0.2.1", "activate": false})), "leave it out"),
    ] {
        let said = refusal(&bench, "bgp", intent);
        assert!(said.contains(reason), "{said}");
    }
}
