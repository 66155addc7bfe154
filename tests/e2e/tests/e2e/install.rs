//! The chart, the plain manifests, the tarball and the image.

mod packages;

use std::fs;
use std::process::Command;

use linecard_api::{Kind, Role};
use linecard_e2e::{Arista, Cluster, Device, Fault, Manifest, Replica, block_on, chart, config, until, vlans};
use linecard_test_support::{Daemon, free_port, repo_root, tool};
use serde_json::{Value, json};

const BOOT: &str = "provisioning.enabled=true,provisioning.url=https://192.0.2.5,provisioning.tlsSecret=boot";

#[test]
fn the_plain_manifests_are_the_chart_with_its_defaults() {
    let rendered = chart::render("linecard", "linecard-system", &[]).succeeds(&[]);
    let expected =
        format!("# Generated from deploy/chart by `LINECARD_REWRITE=1 cargo test plain_manifests`.\n{rendered}");
    let file = repo_root().join("deploy/linecard.yaml");
    if std::env::var_os("LINECARD_REWRITE").is_some() {
        fs::write(&file, &expected).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == expected, "run this test with LINECARD_REWRITE=1");
}

#[test]
fn the_chart_passes_server_side_validation_at_the_restricted_level() {
    let cluster = Cluster::shared();
    let level = "pod-security.kubernetes.io/warn=restricted";
    cluster.kubectl(&["label", "namespace", cluster.namespace(), level]).succeeds(&[]);
    let check = |values: &[&str]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, chart::render("checked", cluster.namespace(), values).succeeds(&[])).unwrap();
        let file = format!("--filename={}", file.path().display());
        cluster.kubectl(&[
            "apply",
            "--server-side",
            "--dry-run=server",
            "--validate=strict",
            "--warnings-as-errors",
            &file,
        ])
    };
    let placed = "nodeSelector.zone=a,tolerations[0].operator=Exists,image.pullSecrets={pull},podAnnotations.a=b";
    let more = "shards=2,metrics.dashboard=true,otlp.endpoint=http://collector:4318,env[0].name=A,env[0].value=b";
    check(&[BOOT, placed, more]).succeeds(&["deployment.apps/checked-1", "service/checked-provisioning"]);
    check(&[BOOT, "provisioning.tftp=true"]).exits(1, &["hostNetwork=true"]);
    chart::render("checked", "a", &["shard=2"]).exits(1, &["shard"]);
    chart::render("checked", "a", &["provisioning.enabled=true"]).exits(1, &["provisioning.url"]);
    chart::render("checked", "a", &[BOOT, "provisioning.url=http://192.0.2.5"]).exits(1, &["must be https"]);
    assert!(!chart::render("checked", "a", &[BOOT, "provisioning.tlsCaKey="]).succeeds(&[]).contains("provision-ca"));
}

#[test]
fn an_editor_writes_intent_and_no_record_and_a_viewer_nothing() {
    let cluster = Cluster::shared();
    let may_create = |user: &str| {
        let role = format!("--clusterrole=linecard-{user}");
        cluster.kubectl(&["create", "rolebinding", user, &role, "--user", user]).succeeds(&[]);
        let ask = || cluster.kubectl(&["auth", "can-i", "--list", "--as", user]).stdout;
        let rules = until("the role counts", ask, |rules| rules.contains("*.linecard.dev"));
        let creating = rules.lines().filter(|line| line.contains("[create") && !line.contains("k8s.io"));
        let mut names: Vec<_> = creating.filter_map(|line| line.split(' ').next()).map(str::to_owned).collect();
        names.sort();
        names
    };
    let is_record =
        |role| matches!(role, Role::Ledger | Role::LedgerChunk | Role::Revision | Role::ApplyLog | Role::FabricRecord);
    let intent = Kind::all().filter(|kind| kind.is_namespaced() && !is_record(kind.role));
    let mut intent: Vec<_> = intent.map(Kind::crd_name).collect();
    intent.sort();
    assert_eq!(may_create("editor"), intent);
    assert!(may_create("viewer").is_empty());
}

#[test]
fn confined_to_some_namespaces_it_serves_those_and_uninstalling_changes_no_switch() {
    let home = Cluster::alone();
    home.kill_operator();
    let [first, second, foreign] = [(); 3].map(|()| home.neighbour());
    let watched = format!("watchNamespaces={{{},{}}}", first.namespace(), second.namespace());
    let rendered = chart::render("confined", home.namespace(), &[&watched]).succeeds(&[]);
    home.kubectl_anywhere("apply", &rendered).succeeds(&[]);
    let operator = Replica::start(&home.kubeconfig_of("confined"), &chart::arguments(&rendered, &[]));

    let intent = || config("net", "sw1", &vlans(&["10 DATA"])).with("deletionPolicy: Delete");
    let [outside, switch, _other] = [&foreign, &first, &second].map(|cluster| {
        cluster.apply(intent());
        cluster.switch("sw1")
    });
    [&first, &second].iter().for_each(|cluster| drop(cluster.object("DeviceConfig", "net").reaches("InSync")));
    second.object("DeviceConfig", "net").delete().goes();
    assert_eq!(outside.stats().logins, 0);
    assert!(!operator.log().contains("forbidden"), "{}", operator.log());
    let account = format!("--as=system:serviceaccount:{}:confined", home.namespace());
    foreign.kubectl(&["auth", "can-i", "list", "secrets", &account]).exits(1, &["no"]);

    let writes = switch.writes();
    home.kubectl_anywhere("delete", &rendered).succeeds(&[]);
    operator.stop();
    // The key outlives the release, and would have later tests ask which operator they mean.
    home.object("Secret", "linecard-fingerprint-key").delete().goes();
    assert_eq!((switch.vlans(), switch.writes()), (vec!["10 DATA".to_owned()], writes));
    first.object("DeviceConfig", "net").reaches("InSync");
}

#[test]
fn a_namespace_whose_roles_have_gone_does_not_stop_the_others() {
    let home = Cluster::alone();
    home.kill_operator();
    let [kept, lost] = [(); 2].map(|()| home.neighbour());
    let watched = format!("watchNamespaces={{{},{}}}", kept.namespace(), lost.namespace());
    let rendered = chart::render("partial", home.namespace(), &[&watched]).succeeds(&[]);
    home.kubectl_anywhere("apply", &rendered).succeeds(&[]);
    lost.kubectl(&["delete", "rolebindings", "--all"]).succeeds(&["deleted"]);
    let account = format!("--as=system:serviceaccount:{}:partial", home.namespace());
    until(
        "the right has gone",
        || lost.kubectl(&["auth", "can-i", "list", "secrets", &account]).stdout,
        |it| it.starts_with("no"),
    );
    let [_switch, unseen] = [&kept, &lost].map(|cluster| {
        cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
        cluster.switch("sw1")
    });

    let operator = Replica::start(&home.kubeconfig_of("partial"), &chart::arguments(&rendered, &[]));
    kept.object("DeviceConfig", "net").reaches("InSync");
    operator.says("so its namespace is not served");
    let forbidden = || operator.metric(&format!(r#"linecard_namespace_forbidden{{namespace="{}"}}"#, lost.namespace()));
    assert_eq!((unseen.stats().logins, forbidden()), (0, Some(1.0)));
    home.kubectl_anywhere("apply", &rendered).succeeds(&[]);
    lost.object("DeviceConfig", "net").reaches("InSync");
    assert_eq!(forbidden(), None);

    operator.stop();
    home.kubectl_anywhere("delete", &rendered).succeeds(&[]);
    home.object("Secret", "linecard-fingerprint-key").delete().goes();
}

#[test]
fn prometheus_takes_the_alerts_and_has_an_answer_for_each_panel() {
    let cluster = Cluster::alone();
    cluster.kill_operator();
    let operator = cluster.replica(&[]);
    let switch = cluster.add_with(Arista::start("sw1"), "state: {interval: 1s}");
    cluster.apply(config("net", "sw1", "vlans: [{id: 10}]").with("model: Common")).reaches("InSync");
    cluster.apply(config("bad", "sw1", "nonsense: {}")).reaches("Failed");

    let monitoring = chart::render("a", "a", &["metrics.alerts=true,metrics.dashboard=true"]).succeeds(&[]);
    let find = |kind| Manifest::all_in(&monitoring).into_iter().find(|it| it.0["kind"] == kind).unwrap().0;
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let target = operator.says("metrics are at http://").split('/').next().unwrap().to_owned();
    let settings = json!({
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["alerts.yaml"],
        "scrape_configs": [{"job_name": "linecard", "static_configs": [{"targets": [target]}]}],
    });
    fs::write(folder.path().join("prometheus.yml"), settings.to_string()).unwrap();
    fs::write(folder.path().join("alerts.yaml"), find("PrometheusRule")["spec"].to_string()).unwrap();
    let mut command = Command::new(tool("prometheus"));
    let mut prometheus =
        Daemon::spawn(command.current_dir(&folder).arg(format!("--web.listen-address=127.0.0.1:{port}")));
    block_on(prometheus.listening(port));

    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let answers = |query: &str| {
        let url = reqwest::Url::parse_with_params(&format!("http://127.0.0.1:{port}/api/v1/query"), [("query", query)]);
        let ask = || block_on(async { client.get(url.clone().unwrap()).send().await?.text().await }).unwrap();
        until(query, ask, |answer| answer.contains(r#""value":["#));
    };
    answers(r#"ALERTS{alertname="LinecardConfigsFailing"}"#);
    let dashboard: Value = find("ConfigMap")["data"]["linecard.json"].as_str().unwrap().parse().unwrap();
    dashboard["panels"].as_array().unwrap().iter().for_each(|it| answers(it["targets"][0]["expr"].as_str().unwrap()));
    let stranger = cluster.switch("sw2");
    stranger.inject(Fault::RejectLogins);
    stranger.inject(Fault::PowerOff);
    stranger.inject(Fault::PowerOn);
    cluster.device("sw2").sync();
    answers(r#"ALERTS{alertname="LinecardDevicesFailing"}"#);
    drop(switch);
    answers(r#"ALERTS{alertname="LinecardDevicesUnreachable"}"#);
}
