//! Questions for a device, and its counters.

use linecard_e2e::{Cluster, Device, Fault, assert_mentions, block_on, config, until};

use super::{EOS, IOSXE, NXOS, Platform, SONIC, typed};

fn answers_and_shows_no_configuration<D: Device>(
    platform: &Platform<D>,
    [question, answer]: [&str; 2],
    dumps: &[&str],
) {
    let cluster = Cluster::shared();
    let switch = cluster.add((platform.start)("leaf1"));
    let ask =
        |name: &str, question: &str| cluster.apply(typed("DeviceOperation", name, &format!("query: '{question}'")));
    let operation = ask("asked", question);
    let status = operation.until("ends", |status| status["phase"].is_string());
    assert_mentions(&format!("{}{}", status["output"], status["message"]), &[answer]);
    for (number, dump) in dumps.iter().enumerate() {
        let status = ask(&format!("dump-{number}"), dump).until("ends", |status| status["phase"] == "Failed");
        assert_mentions(&status["message"].to_string(), &["may not show configuration"]);
    }
    operation.edit("ttl: 1s").goes();
    assert_eq!(switch.writes(), 0);
}

#[test]
fn each_platform_answers_a_question_and_refuses_a_dump() {
    let dumps = ["show running-config", "sh run", "show tech-support", "show version | tee flash:x", "reload"];
    answers_and_shows_no_configuration(&EOS, ["show version", "vEOS-lab"], &dumps);
    answers_and_shows_no_configuration(&NXOS, ["show version", "NXOS: version"], &dumps);
    answers_and_shows_no_configuration(
        &IOSXE,
        ["interfaces/interface", "oper-status: if-oper"],
        &["native", "vlans/<a>"],
    );
    answers_and_shows_no_configuration(&SONIC, ["APPL_DB/PORT_TABLE", "oper_status"], &["CONFIG_DB/PORT", "STATE_DB"]);
}

#[test]
fn an_answer_holds_no_secret_of_the_intent() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("leaf1");
    cluster.apply(config("snmp", "leaf1", "snmp_server: {snmp_communities: [{name: planted}]}")).reaches("InSync");
    switch.inject(Fault::Neighbor { port: "Gi1".into(), system: "planted".into(), remote_port: "Eth9".into() });
    let asked = cluster.apply(typed("DeviceOperation", "asked", "query: lldp-entries"));
    let output = asked.until("ends", |status| status["phase"] == "Succeeded")["output"].to_string();
    assert!(output.contains("Eth9") && !output.contains("planted"), "{output}");
}

#[test]
fn the_role_for_operations_reaches_nothing_else() {
    let cluster = Cluster::shared();
    cluster.kubectl(&["create", "rolebinding", "noc", "--clusterrole=linecard-operations", "--user=noc"]).succeeds(&[]);
    let may = |verb, what| cluster.kubectl(&["auth", "can-i", verb, what, "--as=noc"]).stdout.trim() == "yes";
    until("the role counts", || may("create", "deviceoperations"), |may| *may);
    assert!(!may("get", "deviceconfigs") && !may("get", "devices") && !may("create", "interfaces"));
}

#[test]
fn counters_of_every_platform_go_to_metrics() {
    let cluster = Cluster::alone();
    cluster.start_operator(&["--metrics-listen", "127.0.0.1:0"]);
    let on = "state: {interval: 1s}";
    let _switches = (
        cluster.add_with((IOSXE.start)("a"), on),
        cluster.add_with((NXOS.start)("b"), on),
        cluster.add_with((EOS.start)("c"), on),
        cluster.add_with((SONIC.start)("d"), on),
    );
    cluster.device("d").reaches("Ready");
    let url =
        cluster.operator_log().rsplit_once("metrics are at ").unwrap().1.split_whitespace().next().unwrap().to_owned();
    linecard_e2e::use_ring();
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let scrape = || block_on(async { client.get(&url).send().await?.text().await }).unwrap();
    for (device, [_, port]) in [("a", IOSXE.ports[0]), ("b", NXOS.ports[0]), ("c", EOS.ports[0]), ("d", SONIC.ports[0])]
    {
        let labels = format!(r#"device="{device}",interface="{port}",namespace="{}""#, cluster.namespace());
        let line = format!("linecard_interface_transmit_bytes_total{{{labels}}} 10000000000\n");
        until(&line, || scrape().contains(&line), |is_there| *is_there);
    }
}
