//! `linecard agent`: one device's engine on the switch, with the operator standing back.

use linecard_e2e::{Cluster, Device, Fault, Object, Relay, Replica, Sonic, config, object, secret, until, until_eq};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

fn vlan(description: &str) -> String {
    format!("vlan: {{vlans: [{{id: 10, description: {description}}}]}}")
}

fn description(switch: &Sonic) -> Value {
    switch.config()["VLAN"]["Vlan10"]["description"].clone()
}

fn describe_by_hand(switch: &Sonic, text: &str) {
    switch.by_hand(&json!({"VLAN": {"Vlan10": {"vlanid": "10", "description": text}}}).to_string());
}

fn run(kubeconfig: &str) -> Replica {
    Replica::start(kubeconfig, &["agent", "sw1", "--lease-duration=8s", "--metrics-listen=127.0.0.1:0"])
}

/// A switch whose Device asks for an agent, and a config for it.
fn site(cluster: &Cluster) -> (Sonic, Object<'_>) {
    let switch = cluster.add_with(Sonic::start("sw1"), "{agent: true, state: {interval: 1s}}");
    (switch, cluster.apply(config("net", "sw1", &vlan("DATA"))))
}

#[test]
fn the_agent_does_the_work_and_the_operator_stands_back() {
    let cluster = Cluster::shared();
    let ((switch, net), device) = (site(&cluster), cluster.device("sw1"));
    net.reports("AgentNotInstalled").saying(&["linecard agent --manifests"]);
    let kubeconfig = cluster.install_agent("sw1");
    net.reports("AgentSilent");
    assert_eq!(switch.stats().logins, 0);

    let agent = run(&kubeconfig);
    net.reaches("InSync");
    net.announces("Applied");
    assert_eq!(description(&switch), "DATA");
    device.until("has a live agent", |status| status.condition("AgentAlive")["status"] == "True");
    assert_eq!(agent.metric(r#"linecard_runs_total{outcome="written"}"#), Some(1.0));

    describe_by_hand(&switch, "HAND");
    net.announces("DriftReverted");
    assert_eq!(description(&switch), "DATA");

    switch.inject(Fault::Down { name: "Ethernet0".into() });
    let is_down = |port: &Value| port["name"] == "Ethernet0" && port["state"] == "Down";
    device.until("has a port down", |status| status["ports"].as_array().is_some_and(|all| all.iter().any(is_down)));
    let labels = format!(r#"device="sw1",interface="Ethernet0",namespace="{}""#, cluster.namespace());
    assert_eq!(agent.metric(&format!("linecard_interface_up{{{labels}}}")), Some(0.0));

    let answer = cluster.object("ConfigMap", "sw1-agent");
    let over_three_runs = || {
        let before = [answer.version(), net.version()];
        (0..3).for_each(|_| switch.is_left_alone());
        (before, [answer.version(), net.version()])
    };
    until("it comes to rest", over_three_runs, |(before, after)| before == after);

    net.edit("deletionPolicy: Delete").reaches("InSync");
    net.delete().goes();
    assert_eq!(description(&switch), Value::Null);
    assert!(!cluster.own_log().iter().any(|line| line.contains("run{")), "the operator ran the engine");
}

#[test]
fn its_account_reaches_its_own_device_and_nothing_else() {
    let cluster = Cluster::shared();
    cluster.install_agent("sw1");
    let account = format!("--as=system:serviceaccount:{}:sw1-agent", cluster.namespace());
    let may = |question: &str| {
        let arguments: Vec<_> = ["auth", "can-i", &account].into_iter().chain(question.split(' ')).collect();
        cluster.kubectl(&arguments).code == Some(0)
    };
    until("the role counts", || may("get devices/sw1"), |may| *may);
    assert!(may("update deviceledgers/sw1") && may("get secrets/sw1-agent"));
    for question in [
        "get devices/sw2",
        "list devices",
        "patch devices/sw1",
        "patch devices/sw1 --subresource=status",
        "get deviceledgers/sw2",
        "get secrets/sw2-agent",
        "patch secrets/sw1-agent",
        "list secrets",
        "get deviceconfigs",
        "create configmaps",
        "update leases/sw2-agent",
    ] {
        assert!(!may(question), "{question}");
    }
}

#[test]
fn the_config_stays_while_the_cluster_is_away_and_the_missing_heartbeat_shows() {
    let cluster = Cluster::shared();
    let (switch, net) = site(&cluster);
    let relay = Relay::before(&cluster.install_agent("sw1"));
    let agent = run(relay.kubeconfig());
    net.reaches("InSync");
    let writes = switch.writes();

    relay.cut();
    net.intend(&vlan("LATER")).reports("AgentSilent");
    assert_eq!(cluster.device("sw1").reaches("Unreachable").condition("AgentAlive")["status"], "False");
    agent.says("is lost");
    // A start with no cluster in reach changes nothing either.
    drop(agent);
    let agent = run(relay.kubeconfig());
    agent.says("leaving the device as it is");
    assert_eq!((description(&switch), switch.writes()), (json!("DATA"), writes));

    relay.mend();
    net.reaches("InSync");
    assert_eq!(description(&switch), "LATER");
}

#[test]
fn a_device_passes_between_operator_and_agent_with_its_ledger_and_no_write() {
    let cluster = Cluster::shared();
    let switch = cluster.add(Sonic::start("sw1"));
    cluster.apply(secret("snmp", &[("community", "planted-community")]));
    let snmp = "snmp: {communities: [{name: {$secretKeyRef: {name: snmp, key: community}}, type: RO}]}";
    let net = cluster.apply(config("net", "sw1", &format!("{}\n{snmp}", vlan("DATA"))).with("driftPolicy: report"));
    net.reaches("InSync");
    let (device, writes) = (cluster.device("sw1"), switch.writes());

    let agent = run(&cluster.install_agent("sw1"));
    device.edit("agent: true").until("has a live agent", |status| status.condition("AgentAlive")["status"] == "True");
    // Only the ledger can tell this from new intent.
    describe_by_hand(&switch, "HAND");
    assert_eq!(net.reaches("Drifted")["drift"], "[vlan]");
    assert!(!agent.log().contains("planted-community"));

    agent.signal(Signal::SIGSTOP);
    device.edit("agent: false").reports("AgentLeaving");
    agent.signal(Signal::SIGCONT);
    assert!(device.reaches("Ready").condition("AgentAlive").is_null());
    assert_eq!(cluster.object("Secret", "sw1-agent").get()["data"]["orders"], "");
    agent.stop();
    switch.is_left_alone();
    assert_eq!((net.reaches("Drifted")["drift"].clone(), switch.writes()), (json!("[vlan]"), writes));
}

#[test]
fn the_operator_takes_over_for_good_from_an_agent_that_died() {
    let cluster = Cluster::shared();
    let (switch, net) = site(&cluster);
    let agent = run(&cluster.install_agent("sw1"));
    net.reaches("InSync");
    drop(agent);
    cluster.device("sw1").edit("agent: false").reaches("Ready");
    net.reaches("InSync");
    let settled = net.version();
    (0..6).for_each(|_| switch.is_left_alone());
    assert_eq!(net.version(), settled);
}

#[test]
fn an_agent_on_the_switch_of_an_older_device_writes_nothing() {
    let cluster = Cluster::shared();
    let switch = cluster.add(Sonic::start("first"));
    cluster.device("first").reaches("Ready");
    let mut twin = switch.manifests().pop().unwrap().with("agent: true");
    twin.0["metadata"]["name"] = "sw1".into();
    cluster.apply(twin);
    let net = cluster.apply(config("net", "sw1", &vlan("DATA")));
    let _agent = run(&cluster.install_agent("sw1"));
    net.reaches("Failed").saying(&["first"]);
    assert_eq!(switch.writes(), 0);
}

#[test]
fn a_rollout_gates_what_the_agent_writes() {
    let cluster = Cluster::shared();
    let (switch, net) = site(&cluster);
    let _agent = run(&cluster.install_agent("sw1"));
    net.reaches("InSync");
    let spec = "{selector: {}, waves: [1], soak: 1s, recovery: 1s, approval: FirstWave}";
    let policy = cluster.apply(object("RolloutPolicy", "all", spec));
    policy.until("is ready", |status| status["devices"] == 1 && status.condition("Ready")["status"] == "True");

    net.intend(&vlan("NEW")).reports("AwaitingRollout");
    describe_by_hand(&switch, "HAND");
    until_eq(|| description(&switch), "DATA");
    policy.reaches("AwaitingApproval");
    cluster.linecard(&["rollout", "approve"]).succeeds(&[]);
    net.reaches("InSync");
    assert_eq!(description(&switch), "NEW");
}
