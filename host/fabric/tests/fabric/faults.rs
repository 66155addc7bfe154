//! A mistake fails the object that made it, and changes no switch.

use linecard_fabric::{Absent, Planner, Record};
use linecard_intent::{Field, Problem};

use crate::site::{Site, documents, faults, rewritten};

#[track_caller]
fn refuses(site: &Site, id: &str, spec: &str, why: &str) {
    let mut site = site.clone();
    let (before, record) = (site.sound(), site.record.clone());
    let plan = site.put(id, spec).plan();
    let faults = faults(&plan);
    assert!(matches!(&faults[..], [it] if it.starts_with(&format!("{id}: ")) && it.contains(why)), "{faults:?}");
    assert_eq!((documents(&plan), plan.record), (before, record), "{id}");
}

fn unbundled(server: &str, switch: &str) -> String {
    format!("unbundled: {{link: {{server: {{port: {server}}}, switch: {{port: {switch}}}}}}}")
}

#[test]
fn the_newer_object_fails() {
    let site = Site::example();
    let links = "links: [{server: {port: server-4/a}, switch: {port: leaf-1/Ethernet1/9}}, \
                 {server: {port: server-4/b}, switch: {port: leaf-2/Ethernet9}}]";
    for (id, spec, why) in [
        ("VPC/a", "subnets: {s: {subnet: 10.0.1.128/25}}", "subnet: 10.0.1.128/25 overlaps 10.0.1.0/24 of VPC/blue"),
        ("VPC/a", "subnets: {s: {subnet: 10.0.0.0/16}}", "overlaps"),
        ("VPC/a", "subnets: {s: {subnet: 10.0.8.0/24}, t: {subnet: 10.0.8.0/25}}", "overlaps 10.0.8.0/24 of VPC/a"),
        ("VPC/a", "subnets: {s: {subnet: 10.9.0.0/24}}", "is not in IPv4Namespace/default"),
        ("VPC/a", "subnets: {s: {subnet: 10.0.8.1/24}}", "has host bits"),
        ("VPC/a", "subnets: {s: {subnet: ten}}", "spec.subnets.s.subnet: \"ten\" is not an IPv4 address"),
        ("VPC/a", "subnets: {s: {subnet: 10.0.8.0/24, gateway: 10.0.8.255}}", "not a host of"),
        ("VPC/a", "subnets: {s: {subnet: 10.0.8.0/24, vlan: 100}}", "VLAN 100 is taken by VPC/blue"),
        ("VPC/a", "subnets: {s: {subnet: 10.0.8.0/24, vlan: 50}}", "VLAN 50 is not in VLANNamespace/default"),
        ("VPC/a", "subnets: {s: {subnet: 10.0.8.0/24, vni: 10000}}", "VNI 10000 is taken by VPC/blue"),
        ("VPC/a", "subnets: {s: {subnet: 10.0.8.0/24, hostBGP: true}}", "unknown field `hostBGP`"),
        ("VPC/a", "{mode: bridged, subnets: {s: {subnet: 10.0.8.0/24, isolated: true}}}", "only a routed VPC"),
        ("VPC/a-name-that-is-far-too-long", "subnets: {s: {subnet: 10.0.8.0/24}}", "24 characters"),
        ("Connection/a", &unbundled("server-4/a", "leaf-1/eth1/3"), "leaf-1/eth1/3 is taken by Connection/server-1"),
        ("Connection/a", &unbundled("server-4/eth0", "leaf-1/eth1/9"), "is taken by Connection/server-4"),
        ("Connection/a", &unbundled("server-4/a", "spine-1/eth1/9"), "Switch/spine-1 is a spine"),
        ("Connection/a", &unbundled("server-9/a", "leaf-1/eth1/9"), "Server/server-9 does not exist"),
        ("Connection/a", &format!("bundled: {{{links}}}"), "all must go to one Switch"),
        ("Connection/a", &format!("eslag: {{{links}}}"), "one redundancy.group"),
        ("Connection/a", "{}", "exactly one type"),
        ("Switch/a", "{role: server-leaf, asn: 65100}", "AS 65100 is taken by Switch/spine-"),
        ("Switch/a", "{role: server-leaf, vtepIP: 172.30.8.1/32}", "172.30.8.1 is taken by Switch/spine-1"),
        ("Switch/a", "{role: spine, deviceRef: {name: leaf-1}}", "Device/leaf-1 is taken by Switch/leaf-1"),
        ("Switch/a", "{role: spine, deviceRef: {name: a, namespace: theirs}}", "stay in their namespace"),
        ("Fabric/a", "{}", "this namespace is taken by Fabric/default"),
        ("VPCAttachment/a", "{subnet: blue/web, connection: server-1}", "is taken by VPCAttachment/web-1"),
        ("VPCAttachment/a", "{subnet: blue/db, connection: server-1, nativeVLAN: true}", "the native VLAN"),
        ("VPCAttachment/a", "{subnet: blue/wbe, connection: server-3}", "did you mean \"web\"?"),
        ("VPCAttachment/a", "{subnet: blue/web, connection: server-4}", "only bridged VPCs"),
        ("VPCAttachment/a", "{subnet: blue/web, connection: edge}", "leads to no Server"),
        ("VPCPeering/a", "permit: [{blue: {}, storage: {}}]", "VPC/storage is bridged"),
        ("VPCPeering/a", "permit: [{blue: {}}]", "two VPCs"),
        (
            "ExternalPeering/a",
            "permit: {vpc: {name: green}, external: {name: internet, prefixes: [{prefix: 10.0.9.0/24}]}}",
            "prefixes[0]: 10.0.9.0/24 is in IPv4Namespace/default",
        ),
        (
            "ExternalAttachment/a",
            "{external: internet, connection: edge, switch: {ip: 192.0.2.1/31, vlan: 20}, neighbor: {ip: 192.0.2.0, asn: 1}}",
            "shares its port with ExternalAttachment/edge",
        ),
    ] {
        refuses(&site, id, spec, why);
    }
}

#[test]
fn an_edit_that_does_not_fit_leaves_the_earlier_spec_in_force() {
    let site = Site::example();
    for (id, spec, why) in [
        ("VPC/blue", "subnets: {web: {subnet: 10.0.1.0/24}, db: {subnet: 10.0.3.0/24}}", "of VPC/green"),
        ("VPC/blue", "subnets: {web: {subnet: 10.0.1.0/24}}", "it would break VPCAttachment/db-2"),
        ("Switch/leaf-4", "role: spine", "it would break Connection/leaf-4-uplinks"),
        ("IPv4Namespace/default", "subnets: [10.0.0.0/22]", "it would break VPC/storage"),
        ("VLANNamespace/default", "ranges: [{from: 101, to: 999}]", "it would break VPC/blue"),
        ("Fabric/default", "spineASN: 65101", "is taken by Switch/leaf-1"),
    ] {
        refuses(&site, id, spec, why);
    }
}

#[test]
fn the_leaves_of_an_mclag_pair_carry_subnets_only_together() {
    let (mut site, leaf) = (Site::example(), "role: mixed-leaf\nredundancy: {group: g, type: mclag}\n");
    site.put("Switch/a", leaf).put("Switch/b", leaf).put("Connection/a", &unbundled("server-4/a", "a/eth1"));
    site.put("VLANNamespace/other", "ranges: [{from: 100, to: 999}]");
    site.put("Connection/out", "external: {link: {switch: {port: a/eth4}}}");
    let attachment = "{subnet: blue/web, connection: a}";
    refuses(&site, "VPCAttachment/a", attachment, "the group g has no mclagDomain Connection");
    refuses(&site, "Switch/c", leaf, "the pair is complete with a and b");

    let [peer, session] = [2, 3].map(|it| format!("[{{switch1: {{port: a/eth{it}}}, switch2: {{port: b/eth{it}}}}}]"));
    let before =
        site.put("Connection/g", &format!("mclagDomain: {{peerLinks: {peer}, sessionLinks: {session}}}")).sound();
    refuses(&site, "Switch/b", &format!("{leaf}vlanNamespaces: [other]"), "the same vlanNamespaces");
    let border = "{external: internet, connection: out, switch: {ip: 192.0.2.1/31}, neighbor: {ip: 192.0.2.0, asn: 1}}";
    refuses(&site, "ExternalAttachment/a", border, "shares its tunnel address");
    assert_eq!(rewritten(&before, &site.put("VPCAttachment/a", attachment).sound()), ["a", "b"]);
}

#[test]
fn a_sound_change_goes_through_beside_a_bad_one() {
    let mut site = Site::example();
    let before = site.sound();
    site.put("Switch/leaf-4", "role: spine").put("VPCAttachment/a", "{subnet: blue/db, connection: server-3}");
    let plan = site.plan();
    assert_eq!(plan.faults.keys().map(ToString::to_string).collect::<Vec<_>>(), ["Switch/leaf-4"]);
    assert_eq!(rewritten(&before, &documents(&plan)), ["leaf-3"]);
}

#[test]
fn an_exhausted_pool_fails_the_newcomer_until_there_is_room() {
    let link = "fabric: {links: [{spine: {port: spine-1/eth1/9}, leaf: {port: leaf-1/eth1/9}}]}";
    let bundle = "bundled: {links: [{server: {port: server-1/a}, switch: {port: leaf-1/eth1/9}}]}";
    let vpc = "subnets: {s: {subnet: 10.0.8.0/24}}";
    for (pool, full, id, spec, why) in [
        ("Fabric/default", "leafASNs: {from: 65101, to: 65104}", "Switch/a", "role: server-leaf", "no AS left"),
        ("Fabric/default", "protocolSubnet: 172.30.8.0/29", "Switch/a", "role: spine", "no address left"),
        ("Fabric/default", "fabricSubnet: 172.30.128.0/28", "Connection/a", link, "no /31 left"),
        ("Fabric/default", "portChannels: {from: 100, to: 100}", "Connection/a", bundle, "no number left"),
        ("Fabric/default", "vnis: {from: 10000, to: 10007}", "VPC/a", vpc, "no VNI left"),
        ("VLANNamespace/default", "ranges: [{from: 100, to: 103}]", "VPC/a", vpc, "no VLAN left"),
    ] {
        let mut site = Site::example();
        refuses(site.put(pool, full), id, spec, why);
        site.put(id, spec).put("Fabric/default", "{}").put("VLANNamespace/default", "ranges: [{from: 100, to: 104}]");
        site.sound();
    }
}

#[test]
fn a_deleted_object_stays_in_force_while_another_names_it() {
    let mut site = Site::example();
    let before = site.sound();
    for id in ["VLANNamespace/default", "VPC/green", "Switch/leaf-1", "Server/server-3", "External/internet"] {
        assert_eq!(site.clone().delete(id).sound(), before, "{id}");
    }
    refuses(
        site.delete("VPC/green"),
        "VPCAttachment/a",
        "{subnet: green/apps, connection: server-1}",
        "has been deleted",
    );
    let plan = site.delete("VPCAttachment/apps-3").delete("VPCPeering/blue--green").plan();
    assert!(plan.absent.is_empty() && !plan.model.vpcs.contains_key("green"));
}

#[test]
fn what_a_provider_refuses_fails_the_object_that_asked() {
    let mut site = Site::example();
    let before = site.sound();
    site.put("VPCAttachment/a", "{subnet: green/apps, connection: server-1}");
    let mut planner = Planner::new(&site.objects, &site.record, Absent::Remove);
    let plan = planner.plan().unwrap();
    let leaf = &plan.switches["leaf-1"];
    let at = |index| Field::dotted("spec.source.inline.vrfs").index(index).member("vni");
    let [old, new] = [0, 1].map(|index| Problem::invalid(&leaf.switch.id.object_name(), at(index), "no room"));
    assert!(!planner.refuse(&plan, leaf, &[old]) && planner.refuse(&plan, leaf, &[new]));
    let plan = planner.plan().unwrap();
    assert_eq!(faults(&plan), ["VPCAttachment/a: spec: Switch/leaf-1 cannot take vrfs[vpc-green].vni: no room"]);
    assert_eq!(documents(&plan), before);
}

#[test]
fn an_import_that_another_leaf_refuses_fails_the_attachment_that_needs_it() {
    let mut site = Site::example();
    let before = site.delete("VPCAttachment/san-4").sound();
    site.put("VPCAttachment/a", "{subnet: storage/san, connection: server-4}");
    let mut planner = Planner::new(&site.objects, &site.record, Absent::Remove);
    let plan = planner.plan().unwrap();
    let leaf = &plan.switches["leaf-1"];
    let at = Field::dotted("spec.source.inline.evpnInstances").index(1).member("routeTargets");
    assert!(planner.refuse(&plan, leaf, &[Problem::invalid(&leaf.switch.id.object_name(), at, "too many")]));
    let plan = planner.plan().unwrap();
    assert!(matches!(&faults(&plan)[..], [it] if it.starts_with("VPCAttachment/a: ") && it.ends_with("too many")));
    assert_eq!(documents(&plan), before);
}

#[test]
fn a_record_that_cannot_be_read_is_never_taken_for_empty() {
    assert!(Record::decode(b"").is_err() && Record::decode(b"{}").is_err());
    let newer = Record::decode(&crate::stability::gzip(r#"{"version": 2, "objects": []}"#)).unwrap_err();
    assert_eq!(newer.to_string(), "it has format 2, and this version of Linecard knows 1");
}
