//! What deleting an object does to a device. A finalizer never hangs.

use linecard_e2e::{Cluster, Device, Fault, Object, Switch, config, vlans};
use linecard_test_support::repo_root;

fn removable<'a>(cluster: &'a Cluster, intent: &str) -> Object<'a> {
    cluster.apply(config("net", "sw1", intent).with("deletionPolicy: Delete"))
}

fn applied(cluster: &Cluster) -> (Switch, Object<'_>) {
    let switch = cluster.switch("sw1");
    let net = removable(cluster, &vlans(&["10 DATA"]));
    net.reaches("InSync");
    (switch, net)
}

#[test]
fn by_default_the_device_stays_as_it_is() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    cluster.apply(config("witness", "sw1", &vlans(&["20 VOICE"]))).reaches("InSync");
    net.reaches("InSync");
    assert!(net.delete().get().is_null(), "it needs no finalizer");
    switch.is_left_alone();
    assert_eq!(switch.vlans(), ["10 DATA", "20 VOICE"]);
}

#[test]
fn the_delete_policy_puts_the_device_back_and_saves_it() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    switch.name_vlan(10, "EARLIER");
    let before = switch.show();
    let net = config("net", "sw1", &(vlans(&["10 DATA", "20 VOICE"]) + "banner: {motd: hello}"));
    let net = cluster.apply(net.with("{deletionPolicy: Delete, pruneOnRelinquish: false, writeStartup: true}"));
    net.reaches("InSync");
    net.delete().goes();
    assert_eq!([switch.show(), switch.startup()], [before.as_str(); 2]);
}

#[test]
fn a_config_that_was_never_written_goes_at_once() {
    let cluster = Cluster::shared();
    let intent = vlans(&["10 DATA"]);
    let net = removable(&cluster, &intent);
    net.reports("DeviceNotFound");
    net.delete().goes();

    let switch = Switch::start("sw1");
    switch.inject(Fault::Unplug);
    let switch = cluster.add(switch);
    removable(&cluster, &intent).reports("Unreachable");
    net.delete().goes();

    removable(&cluster, &vlans(&["5000 DATA"])).reports("Invalid");
    net.delete().goes();
    assert_eq!(switch.writes(), 0);
}

#[test]
fn with_the_device_unreachable_it_says_so_and_offers_to_orphan() {
    let cluster = Cluster::shared();
    let (switch, net) = applied(&cluster);
    switch.inject(Fault::Unplug);
    let waiting = net.delete().until("offers a way out", |status| status.message().contains("Orphan"));
    assert_eq!(waiting.condition("Ready")["reason"], "Unreachable");
    net.edit("deletionPolicy: Orphan").goes();
    assert_eq!(switch.vlans(), ["10 DATA"]);
}

#[test]
fn a_removal_that_had_to_wait_is_made_when_the_device_is_back() {
    let cluster = Cluster::shared();
    let (switch, net) = applied(&cluster);
    switch.inject(Fault::Unplug);
    net.delete().reports("Unreachable");
    switch.inject(Fault::PowerOn);
    net.goes();
    assert!(switch.vlans().is_empty());
}

#[test]
fn deleting_the_device_changes_nothing_and_frees_its_configs() {
    let cluster = Cluster::shared();
    let (switch, net) = applied(&cluster);
    cluster.device("sw1").delete().goes();
    net.delete().goes();
    switch.until("has no session", |stats| stats.open_sessions == 0);
    assert_eq!(switch.writes(), 1);
}

#[test]
fn deleting_the_namespace_changes_nothing() {
    let cluster = Cluster::shared();
    let (switch, _) = applied(&cluster);
    cluster.apply(config("rival", "sw1", &vlans(&["10 RIVAL"]))).reaches("Conflict");
    cluster.object("Namespace", cluster.namespace()).delete().goes();
    assert_eq!(switch.writes(), 1);
}

#[test]
fn deleting_a_compatible_definition_changes_nothing_and_the_operator_does_without_it() {
    let cluster = Cluster::alone();
    let switch = cluster.switch("sw1");
    let compatible = config("net", "sw1", &vlans(&["10 DATA"])).with("deletionPolicy: Delete").of_kind("IOSXEConfig");
    cluster.apply(compatible.clone()).reaches("InSync");

    cluster.kubectl(&["delete", "crd", "iosxeconfigs.config.cisco.vk", "--timeout=90s"]).succeeds(&[]);
    cluster.apply(config("native", "sw1", &vlans(&["20 VOICE"]))).reaches("InSync");
    let left = switch.vlans();

    let definition = repo_root().join("crds/compatible/iosxeconfigs.yaml");
    cluster.kubectl(&["create", "--filename", definition.to_str().unwrap()]).succeeds(&[]);
    cluster.kubectl(&["wait", "--for=condition=Established", "crd/iosxeconfigs.config.cisco.vk"]).succeeds(&[]);
    assert_eq!(left, ["10 DATA", "20 VOICE"]);
    cluster.apply(compatible).reaches("InSync");
}
