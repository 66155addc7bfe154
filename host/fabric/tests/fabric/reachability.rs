//! Who reaches whom, in the eyes of the checker.

use std::collections::BTreeSet;

use ipnet::Ipv4Net;
use linecard_api::fabric::FabricKind;
use linecard_fabric::Id;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::checker::{Fate, Network};
use crate::site::{Documents, Site};

const SUBNETS: [(&str, &str); 3] =
    [("blue/web", "10.0.1.0/24"), ("blue/db", "10.0.2.0/24"), ("green/apps", "10.0.3.0/24")];
const FAR_AWAY: &str = "203.0.113.0/24";

fn net(text: &str) -> Ipv4Net {
    text.parse().unwrap()
}

/// Every leaf with the gateway must agree.
fn fate(all: &Documents, from: &str, to: &str) -> Fate {
    let mut fates = Network(all).fates(net(from), net(to).hosts().nth(9).unwrap());
    fates.dedup();
    assert_eq!(fates.len(), 1, "{from} to {to}: {fates:?}");
    fates.remove(0)
}

fn paths(all: &Documents) -> Vec<String> {
    let pairs =
        SUBNETS.iter().flat_map(|from| SUBNETS.iter().map(move |to| (from, to))).filter(|(from, to)| from != to);
    let open = pairs.filter(|(from, to)| fate(all, from.1, to.1) == Fate::Delivered(to.0.to_owned()));
    open.map(|(from, to)| format!("{} > {}", from.0, to.0)).collect()
}

#[test]
fn the_example_is_open_and_shut_where_it_says() {
    let all = Site::example().sound();
    assert_eq!(
        paths(&all),
        ["blue/web > blue/db", "blue/web > green/apps", "blue/db > blue/web", "green/apps > blue/web"]
    );
    assert_eq!(
        SUBNETS.map(|(_, from)| fate(&all, from, FAR_AWAY)),
        [Fate::LeftTheFabric, Fate::Dropped, Fate::Dropped]
    );
    let network = Network(&all);
    assert_eq!(SUBNETS.map(|(_, it)| network.announces(net(it))), [true, false, false]);
    let inbound = SUBNETS.map(|(_, it)| network.fates_from_outside(net(it).hosts().nth(9).unwrap()));
    assert_eq!(inbound, [[Fate::Delivered("blue/web".into())], [Fate::Dropped], [Fate::Dropped]]);
    assert!(network.accepts(net(FAR_AWAY)) && !network.accepts(net("10.0.1.128/25")));
}

#[test]
fn isolated_subnets_meet_only_by_permit() {
    let mut site = Site::example();
    let blue = "defaultIsolated: true\nsubnets: {web: {subnet: 10.0.1.0/24}, db: {subnet: 10.0.2.0/24}}\n";
    assert_eq!(paths(&site.delete("VPCPeering/blue--green").put("VPC/blue", blue).sound()), [""; 0]);
    let all = site.put("VPC/blue", &format!("{blue}permit: [[web, db]]")).sound();
    assert_eq!(paths(&all), ["blue/web > blue/db", "blue/db > blue/web"]);
}

#[test]
fn an_external_is_no_way_from_one_vpc_to_another_and_the_checker_would_see_it() {
    let mut site = Site::example();
    let peering = "permit: {vpc: {name: green}, external: {name: internet, prefixes: [{prefix: 0.0.0.0/0}]}}";
    let mut all = site.delete("VPCPeering/blue--green").put("ExternalPeering/green", peering).sound();
    assert_eq!(paths(&all), ["blue/web > blue/db", "blue/db > blue/web"]);
    for interface in all.values_mut().flat_map(|it| it["interfaces"].as_array_mut().unwrap()) {
        interface.as_object_mut().unwrap().remove("accessLists");
    }
    assert_eq!(paths(&all).len(), 6);
}

#[test]
fn the_checker_sees_two_vpcs_that_share_a_layer_3_vni() {
    let mut site = Site::example();
    let all = site.delete("VPCPeering/blue--green").sound();
    assert_eq!(fate(&all, SUBNETS[2].1, SUBNETS[0].1), Fate::Dropped);
    let vni = |vpc| site.record.allocated(&Id::new(FabricKind::Vpc, vpc))["vni"].clone();
    let merged = serde_json::to_string(&all).unwrap().replace(&vni("green"), &vni("blue"));
    assert_eq!(
        fate(&serde_json::from_str(&merged).unwrap(), SUBNETS[2].1, SUBNETS[0].1),
        Fate::Delivered("blue/web".into())
    );
}

const VPCS: usize = 5;

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn two_vpcs_meet_if_and_only_if_they_are_peered(
        servers in prop::array::uniform5(1..4_usize),
        peered in prop::collection::vec((0..VPCS, 0..VPCS), 0..5),
        with_exit in prop::collection::btree_set(0..VPCS, 0..4),
    ) {
        let (mut site, subnet) = (Site::example(), |vpc: usize| format!("10.0.{}.0/24", 20 + vpc));
        let peered: BTreeSet<_> = peered.into_iter().filter(|(one, other)| one != other).collect();
        for (vpc, server) in servers.iter().enumerate() {
            site.put(&format!("VPC/v{vpc}"), &format!("subnets: {{s: {{subnet: {}}}}}", subnet(vpc)));
            site.put(&format!("VPCAttachment/v{vpc}"), &format!("{{subnet: v{vpc}/s, connection: server-{server}}}"));
        }
        for (one, other) in &peered {
            site.put(&format!("VPCPeering/v{one}-v{other}"), &format!("permit: [{{v{one}: {{}}, v{other}: {{}}}}]"));
        }
        for vpc in &with_exit {
            let external = "{name: internet, prefixes: [{prefix: 0.0.0.0/0}]}";
            site.put(&format!("ExternalPeering/v{vpc}"), &format!("permit: {{vpc: {{name: v{vpc}}}, external: {external}}}"));
        }
        let all = site.sound();
        for from in 0..VPCS {
            for to in 0..VPCS {
                let is_open = from == to || peered.contains(&(from, to)) || peered.contains(&(to, from));
                let expected = if is_open { Fate::Delivered(format!("v{to}/s")) } else { Fate::Dropped };
                prop_assert_eq!(fate(&all, &subnet(from), &subnet(to)), expected, "v{} to v{}", from, to);
            }
            prop_assert_eq!(fate(&all, &subnet(from), FAR_AWAY) == Fate::LeftTheFabric, with_exit.contains(&from));
        }
    }
}
