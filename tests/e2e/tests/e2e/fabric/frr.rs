//! The plan as FRR and the Linux kernel judge it: two spines, four leaves and four servers, each in namespaces.

mod machine;
mod translate;

use std::collections::BTreeMap;
use std::io::{self, Write as _};
use std::os::unix::fs::MetadataExt as _;
use std::path::Path;
use std::process::{Child, Stdio};
use std::{env, fs};

use linecard_api::fabric::FabricObject;
use linecard_e2e::{object, until, until_eq};
use linecard_fabric::sample::{Hardware, Sample};
use linecard_fabric::{Absent, Plan, Planner, Record};
use linecard_test_support::run;
use serde_json::{Value, json};

use self::machine::Machine;

const DAEMONS: &str = "/usr/lib/frr";
const PING: &str = "/bin/ping";
/// The VPC of each server. Both have one prefix, so nothing but the fabric keeps them apart.
const SERVERS: [(u8, &str); 4] = [(1, "blue"), (2, "blue"), (3, "red"), (4, "red")];
const WITHIN_A_SUBNET: [(u8, u8); 4] = [(1, 2), (2, 1), (3, 4), (4, 3)];
const BETWEEN_VPCS: [(u8, u8); 4] = [(1, 3), (1, 4), (2, 3), (2, 4)];

fn can_run() -> bool {
    let is_root = fs::metadata("/proc/self").is_ok_and(|it| it.uid() == 0);
    let can_run = is_root && Path::new(DAEMONS).join("bgpd").exists() && Path::new(PING).exists();
    if !can_run {
        let needs = "this needs root, and Debian's frr and iputils-ping";
        assert!(env::var_os("CI").is_none(), "{needs}, and CI skips nothing");
        // Straight to the stream, as the harness hides what a passing test prints.
        writeln!(io::stderr(), "skipped: {needs}").unwrap();
    }
    can_run
}

/// The second leaf derives its route targets, as SONiC does, and the others are given theirs.
fn plan() -> Plan {
    let linux = |derives_route_targets| Hardware {
        platform: "linux".into(),
        first_port: "swp1".into(),
        port_step: 1,
        derives_route_targets,
    };
    let leaves = [false, true, false, false].map(linux).into();
    let mut manifests = Sample { spines: vec![linux(false); 2], leaves, servers_per_leaf: 1 }.wiring();
    manifests.extend([
        object("IPv4Namespace", "second", "subnets: [10.0.0.0/16]").0,
        object("VPC", "blue", "{mode: bridged, subnets: {s: {subnet: 10.0.1.0/24}}}").0,
        object("VPC", "red", "{ipv4Namespace: second, subnets: {s: {subnet: 10.0.1.0/24}}}").0,
    ]);
    for (number, vpc) in SERVERS {
        let spec = format!("{{subnet: {vpc}/s, connection: server-{number}--leaf-{number}, nativeVLAN: true}}");
        manifests.push(object("VPCAttachment", &format!("server-{number}"), &spec).0);
    }
    let objects: Vec<FabricObject> = serde_json::from_value(manifests.into()).unwrap();
    let plan = Planner::new(&objects, &Record::default(), Absent::Remove).plan().unwrap();
    assert!(plan.faults.is_empty(), "{:?}", plan.faults);
    plan
}

struct Network {
    machines: BTreeMap<String, Machine>,
}

impl Network {
    /// Returns once every planned session is up, and the servers of each subnet reach each other.
    fn converged(plan: &Plan, tamper: impl Fn(Value) -> Value) -> Self {
        let names = plan.model.switches.keys().chain(plan.model.servers.keys());
        let network = Self { machines: names.map(|name| (name.clone(), Machine::start())).collect() };
        for cable in plan.model.connections.values().flat_map(|it| &it.cables) {
            let (near, far) = (cable.near.as_port(), cable.across(&cable.near).unwrap());
            network.machines[&near.node].cable(&near.name, &network.machines[&far.node], &far.name);
        }
        for (number, _) in SERVERS {
            network.server(number).run(&format!("ip address add 10.0.1.1{number}/24 dev eth0"));
            network.server(number).run("ip link set dev eth0 up");
        }
        for (name, intent) in &plan.switches {
            configure(&network.machines[name], &tamper(json!(intent.document)));
        }
        for name in plan.switches.keys() {
            let links = if name.starts_with("spine") { 4 } else { 2 };
            until_eq(|| established(&network.machines[name]), [links; 2]);
        }
        until_eq(|| network.answered(&WITHIN_A_SUBNET), WITHIN_A_SUBNET);
        network
    }

    fn server(&self, number: u8) -> &Machine {
        &self.machines[&format!("server-{number}")]
    }

    /// The pairs of servers between which a ping is answered.
    fn answered(&self, pairs: &[(u8, u8)]) -> Vec<(u8, u8)> {
        let start = |&(from, to): &(u8, u8)| {
            let mut ping = self.server(from).command(PING);
            ping.args(["-c", "1", "-w", "2", &format!("10.0.1.1{to}")]).stdout(Stdio::null()).spawn().unwrap()
        };
        let pings: Vec<Child> = pairs.iter().map(start).collect();
        let outcome = |(pair, mut ping): (&(u8, u8), Child)| match ping.wait().unwrap().code() {
            Some(0) => Some(*pair),
            Some(1) => None,
            other => panic!("ping ended with {other:?}"),
        };
        pairs.iter().zip(pings).filter_map(outcome).collect()
    }
}

fn configure(switch: &Machine, intent: &Value) {
    run(switch
        .command("sh")
        .args(["-c", "echo 1 >/proc/sys/net/ipv4/ip_forward && install -d -o frr -g frr /run/frr"]));
    for line in translate::kernel(intent) {
        switch.run(&line);
    }
    for daemon in ["zebra", "bgpd"] {
        switch.run(&format!("{DAEMONS}/{daemon} --daemon --config_file /dev/null --vty_port 0"));
    }
    let lines = ["configure terminal".to_owned()].into_iter().chain(translate::bgp(intent));
    run(switch.command("vtysh").args(lines.flat_map(|line| ["-c".to_owned(), line])));
}

fn show(switch: &Machine, what: &str) -> Value {
    serde_json::from_str(&run(switch.command("vtysh").args(["-c", &format!("show {what} json")]))).unwrap()
}

/// How many sessions are up for the underlay, and for EVPN.
fn established(switch: &Machine) -> [usize; 2] {
    let summary = show(switch, "bgp summary");
    ["ipv4Unicast", "l2VpnEvpn"].map(|family| {
        let peers = summary[family]["peers"].as_object().into_iter().flatten();
        peers.filter(|(_, peer)| peer["state"] == "Established" && peer["pfxRcd"].as_u64() > Some(0)).count()
    })
}

#[test]
fn sessions_come_up_and_a_ping_crosses_vxlan_only_within_its_vpc() {
    if !can_run() {
        return;
    }
    let plan = plan();
    let network = Network::converged(&plan, |intent| intent);
    assert_eq!(network.answered(&BETWEEN_VPCS), []);

    let (leaf, far_end) = (&network.machines["leaf-1"], plan.model.switches["leaf-2"].vtep.unwrap());
    let has_both_spines = |route: &String| route.matches("nexthop via").count() == 2;
    until("both spines carry the tunnel", || leaf.run(&format!("ip route show {far_end}")), has_both_spines);
    drop(network.machines["spine-1"].run("ip link set dev swp1 down"));
    until_eq(|| established(leaf), [1, 1]);
    until_eq(|| network.answered(&WITHIN_A_SUBNET), WITHIN_A_SUBNET);
}

/// The planner would refuse this, so it is done to its output.
#[test]
fn with_one_vni_for_both_vpcs_the_same_check_finds_the_leak() {
    if !can_run() {
        return;
    }
    let plan = plan();
    let [blue, red] = ["blue", "red"].map(|vpc| plan.model.vpcs[vpc].subnets["s"].vni.to_string());
    let tamper = |intent: Value| serde_json::from_str(&intent.to_string().replace(&red, &blue)).unwrap();
    assert_ne!(Network::converged(&plan, tamper).answered(&BETWEEN_VPCS), []);
}
