//! From a manifest to a configured switch, with and without a cluster.

use linecard_e2e::{Cli, Cluster, Device, Step, Switch, assert_mentions, config, vlans};
use linecard_lab::iosxe::{Datastore, Options};

const THREE_VLANS: [&str; 3] = ["100 DATA", "200 VOICE", "300 MGMT"];

#[test]
fn kubectl_applies_vlans_and_drift_is_reported_and_then_repaired() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    switch.name_vlan(999, "UNCLAIMED");
    switch.set_motd("Nobody claims this");
    let before = switch.show();

    let manifest = config("access", "sw1", &vlans(&THREE_VLANS)).with("driftPolicy: report");
    cluster.kubectl_apply(&manifest.0.to_string()).succeeds(&["created"]);
    cluster.kubectl(&["wait", "--for=condition=Ready", "deviceconfig/access", "--timeout=90s"]).succeeds(&[]);
    assert_eq!(switch.vlans(), ["100 DATA", "200 VOICE", "300 MGMT", "999 UNCLAIMED"]);
    let applied = switch.show();
    switch.is_left_alone();
    assert_eq!(switch.writes(), 1);

    let access = cluster.object("DeviceConfig", "access");
    switch.name_vlan(100, "something-else");
    let drifted = access.reaches("Drifted");
    let summary = "observed vlan 100 name: \"something-else\"\ndesired  vlan 100 name: \"DATA\"\n";
    assert_eq!(drifted.text_of("vlan", "driftSummary"), summary);
    assert_eq!(drifted.condition("Ready")["status"], "False");
    switch.is_left_alone();

    access.edit("driftPolicy: revert").reaches("InSync");
    access.announces("DriftReverted");
    assert_eq!(switch.show(), applied);
    assert_eq!((switch.writes(), switch.stats().saves), (2, 0));

    access.edit("managedFamilies: [vlan]").intend("{}").reaches("InSync");
    assert_eq!(switch.show(), before, "what nobody claimed is as it was");
    assert_eq!(switch.stats().logins, 1, "one session served every run");
}

#[test]
fn four_thousand_vlans_apply_in_one_write_and_one_drifted_name_is_repaired_alone() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let wanted: Vec<_> = (2..=4005).filter(|id| !(1002..=1005).contains(id)).map(|id| format!("{id} V{id}")).collect();
    assert_eq!(wanted.len(), 4000);

    let many = cluster.apply(config("many", "sw1", &vlans(&wanted)));
    many.reaches("InSync");
    assert_eq!(switch.vlans(), wanted);
    assert_eq!(switch.writes(), 1);

    switch.name_vlan(3000, "oops");
    many.announces("reverted vlans[id=3000].name");
    assert_eq!(switch.vlans(), wanted);
    assert_eq!(switch.writes(), 2);
    assert_eq!(switch.payloads()[1].matches("<id>").count(), 1);
}

#[test]
fn plan_and_apply_work_without_a_cluster() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(config("access", "sw1", &vlans(&THREE_VLANS)));

    cli.validate().succeeds(&[]);
    assert_eq!(switch.stats().logins, 0);
    cli.plan().finds_changes(&["+ vlan.vlans[id=100].name: \"DATA\""]);
    assert!(!switch.steps().contains(&Step::Lock) && !cli.folder().join("state").exists());

    cli.converges();
    assert_eq!(switch.vlans(), THREE_VLANS);
    cli.apply().succeeds(&["in sync"]);
    assert_eq!(switch.writes(), 1);

    switch.name_vlan(100, "something-else");
    cli.plan().finds_changes(&["\"something-else\" -> \"DATA\"", "drift"]);
    cli.converges();
    assert_eq!(switch.vlans(), THREE_VLANS);
    switch.until("has no session", |stats| stats.open_sessions == 0);
}

#[test]
fn every_datastore_framing_and_login_is_served() {
    let switches = [
        Switch::start_with("running", Options { datastore: Datastore::Running, ..Options::default() }),
        Switch::start_with("framing", Options { old_framing: true, ..Options::default() }),
        Switch::start_with("key", Options { key_login: true, ..Options::default() }),
    ];
    let cli = Cli::default();
    for switch in &switches {
        cli.add(switch);
        cli.put(config(switch.name(), switch.name(), &vlans(&THREE_VLANS)));
    }
    cli.converges();
    for switch in &switches {
        assert_eq!(switch.vlans(), THREE_VLANS, "{}", switch.name());
    }
}

#[test]
fn text_that_looks_like_markup_stays_text() {
    let switch = Switch::start("sw1");
    let text = "</banner></motd><hostname>oops</hostname> &amp; ]]>]]> \"so\"\n##\nend";
    Cli::with(&switch).put(config("motd", "sw1", &format!("banner: {{motd: {text:?}}}"))).converges();
    assert_eq!(switch.motd().as_deref(), Some(text));
    assert_eq!(switch.values("hostname"), ["sw1"]);
}

#[test]
fn a_dry_run_shows_its_plan_and_write_startup_saves_once() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let access =
        cluster.apply(config("access", "sw1", &vlans(&["10 DATA"])).with("{dryRun: true, writeStartup: true}"));
    assert_mentions(access.reaches("Planned").text_of("vlan", "plan"), &["vlans[id=10].name", "\"DATA\""]);
    switch.is_read_again();
    assert_eq!((switch.writes(), switch.stats().saves), (0, 0));

    access.edit("dryRun: false").reaches("InSync");
    assert_mentions(&switch.startup(), &["DATA"]);
    switch.is_left_alone();
    assert_eq!(switch.stats().saves, 1);
}
