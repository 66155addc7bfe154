//! Numbers stay, and a change reaches only the switches that it concerns.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use linecard_fabric::Record;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::site::{Documents, Site, rewritten};

pub(crate) fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn numbers(record: &Record) -> BTreeMap<String, BTreeMap<String, String>> {
    record.ids().map(|id| (id.to_string(), record.allocated(id))).collect()
}

/// Each makes its object if it is missing, and deletes it otherwise.
#[derive(Clone, Debug)]
enum Toggle {
    Leaf(u8),
    Vpc { number: u8, subnets: u8 },
}

fn toggles() -> impl Strategy<Value = Vec<Toggle>> {
    let vpc = (0..8_u8, 1..4_u8).prop_map(|(number, subnets)| Toggle::Vpc { number, subnets });
    prop::collection::vec(prop_oneof![(0..6_u8).prop_map(Toggle::Leaf), vpc], 1..16)
}

impl Toggle {
    /// Its objects, whose names sort before those of the example, and the switches that they may touch.
    fn objects(&self) -> (Vec<(String, String)>, Vec<String>) {
        match *self {
            Self::Leaf(number) => {
                let leaf = format!("a-{number}");
                let link = format!("{{spine: {{port: spine-1/eth2/{number}}}, leaf: {{port: {leaf}/eth1}}}}");
                let member = format!("{{server: {{port: {leaf}/eth0}}, switch: {{port: {leaf}/eth2}}}}");
                let objects = vec![
                    (format!("Switch/{leaf}"), "role: server-leaf".to_owned()),
                    (format!("Server/{leaf}"), "{}".to_owned()),
                    (format!("Connection/{leaf}-up"), format!("fabric: {{links: [{link}]}}")),
                    (format!("Connection/{leaf}-down"), format!("bundled: {{links: [{member}]}}")),
                ];
                (objects, vec![leaf, "spine-1".to_owned()])
            }
            Self::Vpc { number, subnets } => {
                let subnets = (0..subnets).map(|it| format!("s{it}: {{subnet: 10.0.{}.0/24}}", 16 + 4 * number + it));
                let objects = vec![
                    (format!("VPC/a-{number}"), format!("subnets: {{{}}}", subnets.collect::<Vec<_>>().join(", "))),
                    (format!("VPCAttachment/a-{number}"), format!("{{subnet: a-{number}/s0, connection: server-3}}")),
                ];
                (objects, vec!["leaf-3".to_owned()])
            }
        }
    }
}

fn assert_distinct(numbers: &BTreeMap<String, BTreeMap<String, String>>) {
    for suffix in ["vni", "vlan", "IP", "asn", "distinguisher"] {
        let held = numbers.iter().filter(|(id, _)| *id != "Switch/spine-2").flat_map(|(_, held)| held);
        let values: Vec<_> = held.filter(|(purpose, _)| purpose.ends_with(suffix)).map(|(_, value)| value).collect();
        assert_eq!(values.iter().collect::<BTreeSet<_>>().len(), values.len(), "{suffix}: {values:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn adding_or_removing_a_vpc_or_a_switch_renumbers_nothing_else(toggles in toggles()) {
        let mut site = Site::example();
        // The pools are small, so that they wrap round and hand out numbers that were freed.
        site.put("Fabric/default", "{leafASNs: {from: 65101, to: 65110}, vnis: {from: 10000, to: 10038}, fabricSubnet: 172.30.128.0/27}");
        let mut intent = site.put("VLANNamespace/default", "ranges: [{from: 100, to: 127}]").sound();
        for toggle in toggles {
            let (before, (objects, touched)) = (numbers(&site.record), toggle.objects());
            for (id, spec) in &objects {
                if before.contains_key(id) { site.delete(id) } else { site.put(id, spec) };
            }
            let (now, after) = (site.sound(), numbers(&site.record));
            for (id, _) in &objects {
                prop_assert_ne!(before.contains_key(id), after.contains_key(id));
            }
            for (id, held) in before.iter().filter(|(id, _)| objects.iter().all(|(own, _)| own != *id)) {
                prop_assert_eq!(after.get(id), Some(held), "{}", id);
            }
            assert_distinct(&after);
            prop_assert!(rewritten(&intent, &now).iter().all(|switch| touched.iter().any(|it| it == switch)));
            intent = now;
        }
    }
}

#[test]
fn a_new_attachment_rewrites_only_the_switches_that_it_touches() {
    let mut site = Site::example();
    let before = site.sound();
    for (subnet, connection, switches) in [
        ("blue/web", "server-3", &["leaf-3"][..]),
        ("green/apps", "server-1", &["leaf-1"]),
        ("storage/san", "server-2", &["leaf-2", "leaf-3"]),
    ] {
        let after =
            site.clone().put("VPCAttachment/a", &format!("{{subnet: {subnet}, connection: {connection}}}")).sound();
        assert_eq!(rewritten(&before, &after), switches);
    }
}

#[test]
fn a_switch_holds_only_what_it_needs() {
    let names = |all: &Documents, switch: &str, section: &str, key: &str| -> Vec<String> {
        all[switch][section].as_array().into_iter().flatten().map(|it| it[key].to_string().replace('"', "")).collect()
    };
    let all = Site::example().sound();
    assert_eq!(
        all["spine-1"].as_object().unwrap().keys().map(String::as_str).collect::<BTreeSet<_>>(),
        ["bgp", "bgpPeers", "interfaces", "lldp"].into()
    );
    assert_eq!(names(&all, "leaf-1", "vrfs", "name"), ["vpc-blue", "ext-internet"]);
    assert_eq!(names(&all, "leaf-2", "vrfs", "name"), ["vpc-blue"]);
    assert_eq!(names(&all, "leaf-4", "vlans", "id"), ["103"]);
    assert!(all["leaf-4"].get("vrfs").is_none() && all["leaf-4"]["vtep"].get("anycastGatewayMac").is_none());
}

#[test]
fn numbers_outlast_their_pool_and_their_fabric() {
    let mut site = Site::example();
    let before = site.sound();
    site.delete("Fabric/default").put("Fabric/next", "{vnis: {from: 5, to: 9}, protocolSubnet: 192.0.2.0/24}");
    assert_eq!(site.sound(), before);
}

#[test]
fn a_pool_passes_over_a_number_that_is_given_or_was_just_freed() {
    let mut site = Site::example();
    let vpc = |third: u8, more: &str| format!("subnets: {{s: {{subnet: 10.0.{third}.0/24, {more}}}}}");
    site.put("VPC/a", &vpc(8, "")).put("VPC/b", &vpc(9, "vlan: 104")).sound();
    assert_eq!(numbers(&site.record)["VPC/a"]["s vlan"], "105");
    site.delete("VPC/a").put("VPC/c", &vpc(8, "")).sound();
    assert_eq!(numbers(&site.record)["VPC/c"]["s vlan"], "106");
}

#[test]
fn two_connections_can_swap_ports_at_once() {
    let link = |server: &str, port: &str| {
        format!("unbundled: {{link: {{server: {{port: {server}}}, switch: {{port: {port}}}}}}}")
    };
    let mut site = Site::example();
    site.put("Connection/a", &link("server-3/eth1", "leaf-3/Ethernet9")).sound();
    site.put("Connection/a", &link("server-3/eth1", "leaf-3/Ethernet4"));
    let all = site.put("Connection/server-3", &link("server-3/eth0", "leaf-3/Ethernet9")).sound();
    let moved = all["leaf-3"]["interfaces"].as_array().unwrap().iter().find(|it| it["name"] == "Ethernet9").unwrap();
    assert_eq!(moved["switchport"]["nativeVlan"], 102);
}

#[test]
fn a_record_of_the_first_format_still_gives_its_numbers() {
    let record = Record::decode(&gzip(include_str!("../../fixtures/record-1.json"))).unwrap();
    let mut site = Site { record: record.clone(), ..Site::default() };
    site.put("Fabric/default", "{}").put("VLANNamespace/default", "ranges: [{from: 100, to: 999}]");
    let all = site.put("Switch/leaf-1", "{role: server-leaf, redundancy: {group: a, type: mclag}}").sound();
    assert_eq!(
        (&all["leaf-1"]["bgp"][0]["asNumber"], &all["leaf-1"]["bgp"][0]["routerId"]),
        (&65107.into(), &"172.30.8.9".into())
    );
    assert_eq!(site.record, record);
}
