//! The Device itself: pausing, prerequisites, and telling one switch from another.

use linecard_e2e::{Cli, Cluster, Device, Effect, Fault, Rule, Step, Switch, config, vlans};
use linecard_lab::iosxe::Options;
use serde_json::json;

fn with_prerequisites(cluster: &Cluster, switch: &Switch) {
    let [login, device] = switch.manifests().try_into().unwrap();
    cluster.apply(login);
    cluster.apply(device.with("configPrereqs: {deletionPolicy: Delete, source: {inline: {banner: {motd: first}}}}"));
}

#[test]
fn a_paused_device_is_not_contacted() {
    let cluster = Cluster::shared();
    let [switch, witness] = ["sw1", "witness"].map(|name| cluster.switch(name));
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    cluster.apply(config("witness", "witness", &vlans(&["10 DATA"])));
    net.reaches("InSync");

    cluster.device("sw1").edit("paused: true").reaches("Paused");
    let paused = switch.until("has no session", |stats| stats.open_sessions == 0);
    net.intend(&vlans(&["10 USERS"])).reports("DevicePaused");
    witness.is_read_again();
    assert_eq!(switch.stats(), paused);

    cluster.device("sw1").edit("paused: false");
    net.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 USERS"]);
}

#[test]
fn nothing_is_written_before_the_prerequisites() {
    let cluster = Cluster::shared();
    let switch = Switch::start("sw1");
    switch.inject(Fault::At(Rule::new(Step::Edit, Effect::Refuse).touching("banner")));
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    with_prerequisites(&cluster, &switch);
    net.until("waits", |status| status.message().contains("waiting for DeviceConfig/sw1-prereqs"));
    assert!(switch.vlans().is_empty());

    switch.inject(Fault::Clear);
    cluster.object("DeviceConfig", "sw1-prereqs").sync();
    net.reaches("InSync");
    assert_eq!(switch.payloads().iter().map(|it| it.contains("<banner>")).collect::<Vec<_>>(), [true, true, false]);

    let device = cluster.device("sw1");
    device.edit("configPrereqs: null");
    device.until("saw the teardown", |status| status.condition("PrereqTeardownObserved")["status"] == "True");
    assert_eq!((switch.motd(), switch.vlans()), (None, vec!["10 DATA".to_owned()]));
}

#[test]
fn prerequisites_that_are_forced_away_in_mid_teardown_leave_a_warning() {
    let cluster = Cluster::shared();
    let switch = Switch::start("sw1");
    with_prerequisites(&cluster, &switch);
    let (device, prerequisites) = (cluster.device("sw1"), cluster.object("DeviceConfig", "sw1-prereqs"));
    prerequisites.reaches("InSync");

    switch.inject(Fault::Unplug);
    device.edit("configPrereqs: null");
    device.until("is tearing down", |status| status.condition("PrereqTeardownObserved")["reason"] == "TearingDown");
    prerequisites.patch(&json!({"metadata": {"finalizers": null}})).goes();
    device.until("saw the teardown", |status| status.condition("PrereqTeardownObserved")["status"] == "True");
    device.announces("Warning PrereqTeardownObserved");
    assert_eq!(switch.motd().as_deref(), Some("first"));
}

#[test]
fn a_kind_that_is_tied_to_another_platform_is_refused() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])).of_kind("NXOSConfig"));
    net.reaches("Failed").saying(&["NXOSConfig/net", "nxos"]);
    assert_eq!(switch.writes(), 0);
}

#[test]
fn deleting_a_device_with_prerequisites_does_not_wait_and_warns() {
    let cluster = Cluster::shared();
    let switch = Switch::start("sw1");
    with_prerequisites(&cluster, &switch);
    let prerequisites = cluster.object("DeviceConfig", "sw1-prereqs");
    prerequisites.reaches("InSync");

    let device = cluster.device("sw1");
    device.delete().goes();
    device.announces("Warning PrereqTeardownObserved");
    prerequisites.goes();
    assert_eq!(switch.motd().as_deref(), Some("first"));
}

#[test]
fn of_two_devices_that_are_one_switch_the_newer_is_not_written() {
    let cluster = Cluster::shared();
    let switch = Switch::start_with("sw1", Options { twin: true, ..Options::default() });
    let [login, older, newer] = switch.manifests().try_into().unwrap();
    cluster.apply(login);
    cluster.apply(older);
    cluster.apply(config("older", "sw1", &vlans(&["10 DATA"]))).reaches("InSync");
    cluster.apply(newer);
    let twin = cluster.apply(config("newer", "sw1-twin", &vlans(&["20 TWIN"])));
    assert_eq!(twin.reports("DuplicateDevice").saying(&["/sw1 is the same switch"])["phase"], "Conflict");
    assert_eq!(switch.vlans(), ["10 DATA"]);

    cluster.device("sw1").delete();
    twin.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA", "20 TWIN"]);
}

#[test]
fn the_cli_writes_one_switch_through_one_device_only() {
    let switch = Switch::start_with("sw1", Options { twin: true, ..Options::default() });
    let cli = Cli::with(&switch);
    cli.put(config("one", "sw1", &vlans(&["10 DATA"]))).put(config("two", "sw1-twin", &vlans(&["20 TWIN"])));
    cli.apply().fails(&["Device/sw1-twin", "the same switch"]);
    assert_eq!(switch.vlans(), ["10 DATA"]);
}

#[test]
fn the_cli_never_lets_a_later_twin_take_over_though_its_name_sorts_first() {
    let switch = Switch::start_with("sw1", Options { twin: true, ..Options::default() });
    let cli = Cli::with(&switch);
    cli.put(config("first", "sw1-twin", &vlans(&["10 FIRST"]))).apply().succeeds(&[]);
    cli.put(config("later", "sw1", &vlans(&["10 LATER"])));
    for _ in 0..2 {
        cli.apply_with(&["--concurrency", "1"]).fails(&["default/sw1-twin is the same switch"]);
    }
    assert_eq!(switch.vlans(), ["10 FIRST"]);
}

#[test]
fn a_sync_tries_a_rejected_password_again_on_a_device_without_configs() {
    let cluster = Cluster::shared();
    let switch = Switch::start("sw1");
    switch.inject(Fault::RejectLogins);
    let (switch, device) = (cluster.add(switch), cluster.device("sw1"));
    device.reports("LoginRejected");
    switch.inject(Fault::Clear);
    device.sync().reaches("Ready");
}

#[test]
fn a_changed_host_key_blocks_the_device_until_the_new_one_is_pinned() {
    let cluster = Cluster::shared();
    let (switch, device) = (cluster.switch("sw1"), cluster.device("sw1"));
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    net.reaches("InSync");
    let old = switch.login().fingerprint();
    assert_eq!(device.reaches("Ready")["hostKey"], old);

    switch.inject(Fault::ChangeHostKey);
    switch.inject(Fault::DropSessions);
    let new = switch.login().fingerprint();
    device.reports("HostKeyChanged").saying(&[&old, &new, "spec.ssh.hostKey"]);
    assert_eq!(net.intend(&vlans(&["10 USERS"])).reports("HostKeyChanged")["phase"], "Unknown");
    assert_eq!((switch.stats().logins, switch.stats().failed_logins), (1, 0), "the password was not sent");

    device.edit(&format!("ssh: {{hostKey: {new:?}}}"));
    net.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 USERS"]);
}

#[test]
fn the_cli_remembers_a_host_key() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(config("net", "sw1", &vlans(&["10 DATA"]))).apply().succeeds(&[]);
    switch.inject(Fault::ChangeHostKey);
    cli.plan().fails(&["Device/sw1", "spec.ssh.hostKey", &switch.login().fingerprint()]);
}

#[test]
fn old_ssh_algorithms_are_an_opt_in() {
    let switch = Switch::start_with("sw1", Options { old_ssh: true, ..Options::default() });
    let cli = Cli::with(&switch);
    cli.put(config("net", "sw1", &vlans(&["10 DATA"])));
    cli.apply().fails(&["diffie-hellman-group14-sha1", "curve25519", "spec.ssh.legacyAlgorithms"]);
    cli.put(switch.manifests().remove(1).with("ssh: {legacyAlgorithms: true}")).apply().succeeds(&[]);
    assert_eq!(switch.vlans(), ["10 DATA"]);
}
