//! A fabric from files, with no cluster.

use std::fs;

use linecard_e2e::{Arista, Cli, Device, Nexus, Simulated, Sonic, assert_mentions, object};
use serde_json::Value;

use super::{EXTERNAL, Switches, VPCS, WIRING};

#[test]
fn what_init_and_vpc_print_is_taken_as_it_is() {
    let cli = Cli::default();
    let print = |file: &str, line: &str| {
        let outcome = cli.run(&line.split(' ').collect::<Vec<_>>());
        cli.write(file, &outcome.stdout);
        outcome.succeeds(&[]);
    };
    print("wiring.yaml", "fabric init --spines 2 --leaves 3");
    cli.validate().succeeds(&[]);
    print(
        "wiring.yaml",
        "fabric init --spines 2 --leaves 3 --spine-platform sonic,nxos --leaf-platform nxos,eos,sonic",
    );
    print("a.yaml", "fabric vpc create a --subnet 10.0.1.0/24 --dhcp-relay 10.0.2.9 --dry-run");
    print("b.yaml", "fabric vpc create b --subnet web=10.0.2.0/24 --dry-run");
    print("on-1.yaml", "fabric vpc attach a server-1--leaf-1 --native --dry-run");
    print("on-2.yaml", "fabric vpc attach b/web server-2--leaf-2 --dry-run");
    print("peering.yaml", "fabric vpc peer a b --dry-run");
    cli.render(&[]).succeeds(&["leaf-3-fabric", "vpc-a", "vpc-b", "10.0.2.9"]);

    let ask = |words: &[&str]| cli.run(&[&["fabric"], words, &["-f", "manifests"]].concat());
    let vpcs: Value = serde_json::from_str(&ask(&["inspect", "vpc", "b", "-o", "json"]).stdout).unwrap();
    assert_eq!([&vpcs[0]["gateway"], &vpcs[0]["leaves"][0], &vpcs[0]["peers"][0]], ["10.0.2.1", "leaf-2", "a"]);
    ask(&["inspect", "switch"]).succeeds(&["65100", "65103", "172.30.12.3"]);
    ask(&["inspect", "connection"]).succeeds(&["spine-1/Ethernet8", "172.30.128.0/31", "b/web"]);
    ask(&["inspect", "switch", "laef-1"]).fails(&["did you mean \"leaf-1\"?"]);
    ask(&["diagram"]).succeeds(&["graph TD", "---|unbundled|"]);
    ask(&["diagram", "-o", "svg"]).succeeds(&["<svg ", ">server-3</text>"]);

    print("on-3.yaml", "fabric vpc attach a server-3--leaf-3 --dry-run");
    cli.validate().fails(&["on-3.yaml:", "VPCAttachment/a-default--server-3--leaf-3", "only bridged VPCs"]);
}

const OF_TENANTS: [&str; 6] = ["vpc-blue", "ext-internet", "vxlan-100", "vlan101", "FABRIC-VLAN", "198.51.100."];

fn tenants_on(leaf: &Nexus) -> Vec<String> {
    leaf.configured().into_iter().filter(|line| OF_TENANTS.iter().any(|sign| line.contains(sign))).collect()
}

#[test]
fn numbers_are_kept_in_the_state_folder_and_only_prune_removes() {
    let (cli, switches) = (Cli::default(), Switches::start());
    switches.manifests().into_iter().for_each(|manifest| _ = cli.put(manifest));
    cli.write("wiring.yaml", WIRING).converges();
    let bare = [switches.leaf_2.show(), switches.leaf_4.show()];
    cli.write("vpcs.yaml", VPCS).write("external.yaml", EXTERNAL).converges();
    assert_mentions(&tenants_on(&switches.leaf_1).join("\n"), &OF_TENANTS);

    // It comes first, so numbering anew would move every other VPC.
    let writes = switches.writes();
    cli.put(object("VPC", "a", "subnets: {s: {subnet: 10.0.9.0/24}}")).apply().succeeds(&[]);
    cli.run(&["drift", "-f", "manifests", "--state", "state"]).succeeds(&[]);
    for file in ["vpcs.yaml", "external.yaml"] {
        fs::remove_file(cli.folder().join("manifests").join(file)).unwrap();
    }
    cli.apply().succeeds(&["VPC/blue", "--prune"]);
    assert_eq!(switches.writes(), writes);

    cli.apply_with(&["--prune"]).succeeds(&[]);
    cli.plan().succeeds(&[]);
    assert_eq!([switches.leaf_2.show(), switches.leaf_4.show()], bare);
    assert_eq!(tenants_on(&switches.leaf_1), [""; 0]);
    assert_eq!(switches.written_since(writes), ["leaf-1", "leaf-2", "leaf-3", "leaf-4"]);
}

/// Two leaves of one `method` group, with a server on both. `ports` are the first three of each.
fn pair<D: Device>(leaves: &[Simulated<D>; 2], method: &str, [server, peer, session]: [&str; 3]) -> Cli {
    let (cli, is_bridged) = (Cli::default(), leaves[0].platform() == "sonic");
    cli.put(object("Fabric", "default", "{}"));
    cli.put(object("IPv4Namespace", "default", "subnets: [10.0.0.0/16]"));
    cli.put(object("VLANNamespace", "default", "ranges: [{from: 100, to: 199}]"));
    for leaf in leaves {
        cli.add(leaf);
        let spec =
            format!("role: server-leaf\nredundancy: {{group: g, type: {method}}}\nderivesRouteTargets: {is_bridged}");
        cli.put(object("Switch", leaf.name(), &spec));
    }
    if method == "mclag" {
        let [peer, session] =
            [peer, session].map(|it| format!("{{switch1: {{port: a/{it}}}, switch2: {{port: b/{it}}}}}"));
        cli.put(object(
            "Connection",
            "pair",
            &format!("mclagDomain: {{peerLinks: [{peer}], sessionLinks: [{session}]}}"),
        ));
    }
    let links = ["a", "b"].map(|it| format!("{{server: {{port: host/{it}}}, switch: {{port: {it}/{server}}}}}"));
    cli.put(object("Server", "host", "{}"));
    cli.put(object("Connection", "host", &format!("{method}: {{links: [{}]}}", links.join(", "))));
    let mode = if is_bridged { "bridged" } else { "routed" };
    cli.put(object("VPC", "blue", &format!("{{mode: {mode}, subnets: {{s: {{subnet: 10.0.1.0/24}}}}}}")));
    cli.put(object("VPCAttachment", "host", "{subnet: blue/s, connection: host}"));
    cli
}

const NXOS_PORTS: [&str; 3] = ["Ethernet1/1", "Ethernet1/2", "Ethernet1/3"];

#[test]
fn an_mclag_pair_converges_on_each_platform() {
    fn check<D: Device>(start: fn(&str) -> Simulated<D>, ports: [&str; 3], signs: &[&str]) {
        let leaves = ["a", "b"].map(start);
        pair(&leaves, "mclag", ports).converges();
        let shared = ["65101", "172.30.12.1", "172.30.128.0", "172.30.128.1"];
        leaves.iter().for_each(|leaf| assert_mentions(&leaf.show(), &[signs, &shared].concat()));
    }
    check(Nexus::start, NXOS_PORTS, &["vpcDom", "vpcIf", "anycastIntf", "fmLldp"]);
    check(
        Arista::start,
        ["Ethernet1", "Ethernet2", "Ethernet3"],
        &["peer-link Port-Channel100", "mlag 102", "vxlan mlag source-interface Loopback1"],
    );
    check(
        Sonic::start,
        ["Ethernet0", "Ethernet4", "Ethernet8"],
        &["MCLAG_DOMAIN", "MCLAG_INTERFACE", r#""src_ip": "172.30.12.1""#],
    );
}

#[test]
fn what_a_platform_cannot_do_fails_the_connection_that_asked() {
    let leaves = ["a", "b"].map(Nexus::start);
    let said = pair(&leaves, "eslag", NXOS_PORTS).apply().fails(&["Connection/host", "cannot take", "ethernetSegment"]);
    assert_eq!((said.matches("error:").count(), leaves.map(|it| it.writes())), (1, [0, 0]), "{said}");
}
