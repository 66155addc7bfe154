//! Metrics, logs and traces, as a collector receives them.

use std::process::Command;

use linecard_e2e::{Cluster, Device, Replica, Sonic, block_on, config, until};
use linecard_test_support::{Daemon, free_port, repo_root, tool};
use serde_json::Value;

struct Collector {
    daemon: Daemon,
    flag: String,
}

impl Collector {
    fn start() -> Self {
        let (port, script) = (free_port(), repo_root().join("tests/e2e/otlp_collector.py"));
        let mut daemon = Daemon::spawn(Command::new(tool("python")).arg(script).arg(port.to_string()));
        block_on(daemon.listening(port));
        Self { daemon, flag: format!("--otlp-endpoint=http://127.0.0.1:{port}") }
    }

    /// What `service` has sent of `Metrics`, `Logs` or `Spans`.
    fn received(&self, service: &str, signal: &str, list: &str) -> Vec<Value> {
        let requests: Vec<Value> = self.daemon.output().lines().filter_map(|it| it.parse().ok()).collect();
        let sources = requests.iter().flat_map(|request| items(&request[format!("resource{signal}")]));
        let own = sources.filter(|source| attribute(&source["resource"], "service.name") == service);
        own.flat_map(|it| items(&it[format!("scope{signal}")])).flat_map(|it| items(&it[list])).cloned().collect()
    }

    #[track_caller]
    fn hears_of(&self, service: &str, device: &str) {
        let is_counter = |metric: &Value| {
            let is_port = |point: &Value| attribute(point, "device") == device && point["asDouble"] == 1e10;
            metric["name"] == "linecard_interface_transmit_bytes_total"
                && metric["sum"]["isMonotonic"] == true
                && items(&metric["sum"]["dataPoints"]).any(is_port)
        };
        until("a counter comes", || self.received(service, "Metrics", "metrics").iter().any(is_counter), |it| *it);
        let is_audit = |line: &Value| line["body"]["stringValue"] == "apply" && attribute(line, "families") == "vlan";
        until("the audit line comes", || self.received(service, "Logs", "logRecords").iter().any(is_audit), |it| *it);
        let has_whole_trace = |spans: &Vec<Value>| {
            let is_run = |it: &&Value| it["name"] == "run" && attribute(it, "device").ends_with(device);
            let has = |run: &Value, name| spans.iter().any(|it| it["name"] == name && it["traceId"] == run["traceId"]);
            spans.iter().filter(is_run).any(|run| has(run, "login") && has(run, "request"))
        };
        until("a run's trace comes", || self.received(service, "Spans", "spans"), has_whole_trace);
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn attribute<'a>(of: &'a Value, key: &str) -> &'a str {
    let found = items(&of["attributes"]).find(|attribute| attribute["key"] == key);
    found.and_then(|attribute| attribute["value"]["stringValue"].as_str()).unwrap_or_default()
}

#[test]
fn operator_and_agent_push_metrics_logs_and_traces() {
    let (cluster, collector) = (Cluster::alone(), Collector::start());
    let push = [collector.flag.as_str(), "--otlp-interval=1s", "--log-format=json"];
    cluster.start_operator(&push);
    let near = cluster.add_with(Sonic::start("near"), "state: {interval: 1s}");
    let far = cluster.add_with(Sonic::start("far"), "{agent: true, state: {interval: 1s}}");
    ["near", "far"].iter().for_each(|it| drop(cluster.apply(config(it, it, "vlan: {vlans: [{id: 10}]}"))));
    let agent = Replica::start(&cluster.install_agent("far"), &[&["agent", "far"], &push[..]].concat());

    collector.hears_of("linecard-operator", "near");
    collector.hears_of("linecard-agent", "far");
    let all = collector.daemon.output();
    assert!(!all.contains(&near.login().password) && !all.contains(&far.login().password));
    let lines: Vec<Value> = agent.log().lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().any(|line| line["target"] == "audit" && line["level"] == "INFO"));
}

#[test]
fn a_collector_that_is_away_holds_nothing_up() {
    let cluster = Cluster::shared();
    let _switch = cluster.add_with(Sonic::start("sw1"), "agent: true");
    let nobody = format!("--otlp-endpoint=http://127.0.0.1:{}", free_port());
    let arguments = ["agent", "sw1", &nobody, "--otlp-interval=1s", "--metrics-listen=127.0.0.1:0"];
    let agent = Replica::start(&cluster.install_agent("sw1"), &arguments);
    cluster.apply(config("net", "sw1", "vlan: {vlans: [{id: 10}]}")).reaches("InSync");
    assert_eq!(agent.get("/healthz"), "ok\n");
    agent.stop();

    let with_login = "--otlp-endpoint=http://me:planted@127.0.0.1:1";
    cluster.linecard(&["agent", "sw1", with_login]).fails(&["OTEL_EXPORTER_OTLP_HEADERS"]);
}
