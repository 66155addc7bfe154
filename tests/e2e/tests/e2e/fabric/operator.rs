//! The fabric's controller, with a real API server.

use linecard_e2e::{
    Arista, Cli, Cluster, Device, Fault, Manifest, Object, Replica, assert_mentions, object, until, until_eq,
};
use linecard_test_support::repo_root;
use serde_json::{Value, json};

use super::{EXTERNAL, Switches, VPCS, WIRING};

fn apply_all<'a>(cluster: &'a Cluster, manifests: &[&str]) -> Vec<Object<'a>> {
    manifests.iter().flat_map(|text| Manifest::all_in(text)).map(|manifest| cluster.apply(manifest)).collect()
}

/// Changes only when a config is rewritten.
fn generations(cluster: &Cluster) -> Vec<Value> {
    cluster.list("DeviceConfig").into_iter().map(|mut it| it["metadata"]["generation"].take()).collect()
}

#[test]
fn two_spines_and_four_leaves_of_three_vendors_converge() {
    let (cluster, switches) = (Cluster::shared(), Switches::start());
    switches.manifests().into_iter().for_each(|manifest| drop(cluster.apply(manifest)));
    cluster.device("leaf-4").edit("agent: true").reports("AgentNotInstalled");
    let agent = Replica::start(&cluster.install_agent("leaf-4"), &["agent", "leaf-4"]);
    apply_all(&cluster, &[EXTERNAL, VPCS, WIRING]).iter().for_each(|object| drop(object.reaches("Ready")));
    let fabric = cluster.object("Fabric", "default");
    fabric.reaches("Ready").saying(&["in sync on 6 devices"]);
    assert!(cluster.list("DeviceConfig").iter().all(|it| it["spec"]["model"] == "Common"));
    cluster.linecard(&["plan"]).succeeds(&[]);

    let blue = cluster.object("VPC", "blue").status();
    let [vlan, vni, routed] = ["db vlan", "db vni", "vni"].map(|it| blue["allocated"][it].as_str().unwrap());
    let mapped = [format!("vxlan vlan {vlan} vni {vni}"), format!("vxlan vrf vpc-blue vni {routed}")];
    assert_mentions(
        &switches.leaf_2.show(),
        &[&mapped[0], &mapped[1], "ip address virtual 10.0.2.1/24", "lacp system-id"],
    );
    assert_mentions(&switches.leaf_1.show(), &["vpc-blue", "10.0.1.1/24", "anycastGW", "10.0.2.10", "198.51.100.0"]);
    assert_mentions(&switches.leaf_4.show(), &["VXLAN_TUNNEL_MAP", "untagged"]);
    agent.says("audit: apply config=DeviceConfig/");
    assert!(!cluster.own_log().iter().any(|line| line.contains("leaf-4") && line.ends_with("link: write")));
    assert!(!switches.leaf_2.show().contains("vpc-green") && !switches.spine_1.show().contains("vpc-"));

    // One attachment reaches one switch, and goes without a trace.
    let (writes, configured) = (switches.writes(), switches.leaf_3.show());
    cluster.linecard(&["fabric", "vpc", "attach", "blue/web", "server-3"]).succeeds(&["created"]);
    let attachment = cluster.object("VPCAttachment", "blue-web--server-3");
    attachment.reaches("Ready");
    assert_mentions(&switches.leaf_3.show(), &["ip address virtual 10.0.1.1/24", "ip helper-address 10.0.2.10"]);
    attachment.delete();
    until_eq(|| switches.leaf_3.show(), configured);
    fabric.reaches("Ready");
    assert_eq!(switches.written_since(writes), ["leaf-3"]);

    // Mistakes, and what a platform cannot do, fail the object that asked.
    let (writes, before) = (switches.writes(), generations(&cluster));
    let late = cluster.apply(object("VPC", "late", "subnets: {s: {subnet: 10.0.1.0/25}}"));
    late.reaches("Failed").saying(&["spec.subnets.s.subnet", "overlaps 10.0.1.0/24 of VPC/blue"]);
    late.announces("overlaps");
    let leaf = cluster.object("Switch", "leaf-4");
    leaf.edit("derivesRouteTargets: false")
        .reaches("Failed")
        .saying(&["routeTargets", "its earlier spec stays in force"]);
    fabric.until("names both", |it| it.message().contains("not in force as written: Switch/leaf-4, VPC/late"));
    assert_eq!((generations(&cluster), switches.writes()), (before, writes));

    cluster.linecard(&["fabric", "inspect", "vpc", "blue"]).succeeds(&[vni, "leaf-2,leaf-3", "green,internet"]);
    cluster.linecard(&["fabric", "inspect", "bgp", "leaf-1", "leaf-2"]).succeeds(&["Established", "ext-internet"]);
    let sessions = cluster.linecard(&["fabric", "inspect", "bgp", "leaf-4", "spine-1", "-o", "json"]);
    let sessions: Vec<Value> = serde_json::from_str(&sessions.stdout).unwrap();
    let of_sonic: Vec<_> = sessions.iter().filter(|it| it["switch"] == "leaf-4").map(|it| &it["state"]).collect();
    assert_eq!(of_sonic, ["Established", "Unknown"], "only spine-1 can speak for it");
    cluster.kubectl(&["get", "switches"]).succeeds(&["ASN", "65100", "mixed-leaf"]);

    cluster.object("Namespace", cluster.namespace()).delete().goes();
    assert_eq!(switches.writes(), writes);
}

const SMALL: [(&str, &str, &str); 11] = [
    ("Fabric", "default", "config: {driftDetectInterval: 1s}"),
    ("IPv4Namespace", "default", "subnets: [10.0.0.0/16]"),
    ("VLANNamespace", "default", "ranges: [{from: 100, to: 199}]"),
    ("Switch", "spine", "role: spine"),
    ("Switch", "leaf", "role: server-leaf"),
    ("Server", "host", "{}"),
    ("Connection", "up", "fabric: {links: [{spine: {port: spine/Ethernet1}, leaf: {port: leaf/Ethernet1}}]}"),
    ("Connection", "down", "unbundled: {link: {server: {port: host/eth0}, switch: {port: leaf/Ethernet2}}}"),
    ("VPC", "early", "subnets: {s: {subnet: 10.0.0.0/24}}"),
    ("VPC", "used", "subnets: {s: {subnet: 10.0.1.0/24}}"),
    ("VPCAttachment", "used", "{subnet: used/s, connection: down}"),
];

/// A spine and a leaf, converged.
fn small(cluster: &Cluster, device: &str) -> [Arista; 2] {
    let switches = ["spine", "leaf"].map(|name| cluster.add_with(Arista::start(name), device));
    let objects = SMALL.map(|(kind, name, spec)| cluster.apply(object(kind, name, spec)));
    objects.iter().rev().for_each(|object| drop(object.reaches("Ready")));
    switches
}

#[test]
fn apply_hands_over_a_fabric_so_that_it_gets_the_numbers_that_were_planned() {
    let (cluster, cli) = (Cluster::shared(), Cli::default());
    let objects = SMALL.iter().filter(|(kind, ..)| !matches!(*kind, "Switch" | "Connection" | "VPCAttachment"));
    let manifests: Vec<_> = objects.rev().map(|(kind, name, spec)| object(kind, name, spec).0.to_string()).collect();
    cli.write("fabric.yaml", &manifests.join("\n---\n"));
    let files = cli.folder().join("manifests");
    let files = ["--cluster", "-f", files.to_str().unwrap()];

    let planned = cluster.linecard(&[&["fabric", "inspect", "vpc"][..], &files].concat()).stdout;
    assert_mentions(&planned, &["early", "used"]);
    let said = cluster.linecard(&[&["apply"][..], &files].concat()).stdout;
    assert!(said.starts_with("Fabric/default created") && said.trim_end().ends_with("VPC/used created"), "{said}");
    cluster.object("VPC", "used").reaches("Ready");
    assert_eq!(cluster.linecard(&["fabric", "inspect", "vpc"]).stdout, planned);
}

#[test]
fn a_miscabled_link_is_put_on_its_connection() {
    let cluster = Cluster::shared();
    let [spine, leaf] = small(&cluster, "state: {interval: 1s}");
    let hears = |port: &str, system: &str, remote_port: &str| Fault::Neighbor {
        port: port.into(),
        system: system.into(),
        remote_port: remote_port.into(),
    };
    let (up, down) = (cluster.object("Connection", "up"), cluster.object("Connection", "down"));
    assert_eq!(up.status().condition("Cabled")["status"], "Unknown");
    spine.inject(hears("Ethernet1", "leaf", "Ethernet1"));
    leaf.inject(hears("Ethernet1", "spine.example.net", "Ethernet1"));
    up.until("is cabled", |it| it.condition("Cabled")["status"] == "True");

    let writes = leaf.writes();
    leaf.inject(hears("Ethernet2", "other-host", "eth0"));
    down.reports("Miscabled").saying(&["leaf/Ethernet2 hears other-host/eth0, not host/eth0"]);
    down.announces("Miscabled");
    up.reaches("Ready");
    cluster.linecard(&["fabric", "inspect", "lldp"]).exits(1, &["Miscabled", "other-host/eth0", "spine.example.net"]);
    assert_eq!(leaf.writes(), writes);
}

#[test]
fn a_replacement_gets_all_that_the_switch_had_and_the_old_one_is_left() {
    let cluster = Cluster::shared();
    let [spine, old] = small(&cluster, "state: {disabled: true}");
    let (writes, leaf) = ([spine.writes(), old.writes()], cluster.object("Switch", "leaf"));
    leaf.edit("deviceRef: {name: spare}").reports("WaitingForReference").saying(&["Device/spare does not exist"]);
    let new = cluster.add(Arista::start("spare"));
    leaf.reaches("Ready");
    let from_bgp = |switch: &Arista| switch.show().split_once("router bgp").unwrap().1.to_owned();
    assert_eq!((from_bgp(&new), [spine.writes(), old.writes()]), (from_bgp(&old), writes));
}

#[test]
fn numbers_outlast_a_restart_and_nothing_is_planned_from_part_of_the_picture() {
    let cluster = Cluster::alone();
    let [spine, leaf] = small(&cluster, "state: {disabled: true}");
    let (fabric, used) = (cluster.object("Fabric", "default"), cluster.object("VPC", "used"));
    let (numbers, writes) = (used.status()["allocated"].clone(), [spine.writes(), leaf.writes()]);

    // Numbered anew, the second VPC would get the numbers of the first.
    cluster.kill_operator();
    cluster.object("VPC", "early").delete().goes();
    cluster.start_operator(&[]);
    cluster.linecard(&["fabric", "vpc", "create", "a", "--subnet", "10.0.0.0/24"]).succeeds(&["VPC/a created"]);
    cluster.object("VPC", "a").reaches("Ready");
    assert_eq!(used.status()["allocated"], numbers);

    let crd = "vpcattachments.fabric.linecard.dev";
    cluster.kubectl(&["delete", "crd", crd, "--timeout=90s"]).succeeds(&[]);
    let without = until("the Fabric notices", || fabric.status(), |it| it["phase"] != "Ready");
    let definition = repo_root().join("crds/vpcattachments.yaml");
    cluster.kubectl(&["create", "--filename", definition.to_str().unwrap()]).succeeds(&[]);
    cluster.kubectl(&["wait", "--for=condition=Established", &format!("crd/{crd}")]).succeeds(&[]);
    without.saying(&[crd, "left as they are"]);
    fabric.edit("mclagSessionVLAN: 3000").reports("Dismantled").saying(&["VPCAttachment/used went with its CRD"]);
    cluster.apply(object("VPCAttachment", "used", "{subnet: used/s, connection: down}")).reaches("Ready");

    let record = cluster.object("FabricRecord", "fabric");
    let mut backup = record.get();
    record.delete().goes();
    fabric.edit("mclagSessionVLAN: 3001").reports("RecordUnavailable").saying(&["restore it"]);
    backup["metadata"] = json!({"name": "fabric"});
    cluster.apply(Manifest(backup));
    fabric.edit("mclagSessionVLAN: 3002").reaches("Ready");

    fabric.delete().goes();
    cluster.object("DeviceConfig", "leaf-fabric").goes();
    cluster.apply(object("Fabric", "next", "config: {driftDetectInterval: 1s}")).reaches("Ready");
    leaf.is_left_alone();
    assert_eq!(([spine.writes(), leaf.writes()], &used.reaches("Ready")["allocated"]), (writes, &numbers));
}
