//! What taking a change back does, and leaves alone.

use linecard_e2e::{Cluster, Device, Fault, Nexus, Object, config, object, secret, until_eq, vlans};

use super::{bundle, gated, policy, stands};

fn undo_while_soaking(cluster: &Cluster, policy: &Object) {
    policy.reaches("Soaking");
    cluster.linecard(&["rollout", "abort", "--restore"]).succeeds(&[]);
    policy.reaches("Aborted");
}

#[test]
fn edits_by_hand_come_back_and_a_paused_config_stays_paused() {
    let cluster = Cluster::shared();
    let ([switch], policy) = gated(&cluster, &vlans(&["10 TEN", "20 TWENTY"]), "{}");
    let paused = cluster.apply(config("paused", "sw1", &vlans(&["50 ONCE"])).with("driftPolicy: pause"));
    paused.reaches("Paused");
    policy.reaches("Complete");
    let reporting = |intent: &[&str]| bundle(&vlans(intent)).with("template: {spec: {driftPolicy: report}}");
    cluster.apply(reporting(&["10 TEN", "20 TWENTY"])).until("is in sync", |status| status["inSync"] == 1);
    [(10, "HAND10"), (20, "HAND20"), (50, "HAND50")].iter().for_each(|(id, name)| switch.name_vlan(*id, name));

    policy.edit("soak: 1h");
    cluster.apply(reporting(&["10 NEW"]));
    undo_while_soaking(&cluster, &policy);
    switch.is_left_alone();
    assert_eq!(switch.vlans(), ["10 HAND10", "20 HAND20", "50 HAND50"]);
    paused.reaches("Paused");
}

#[test]
fn a_rotated_secret_stays_and_the_device_says_so() {
    let cluster = Cluster::shared();
    cluster.apply(secret("snmp", &[("community", "first-secret")]));
    let snmp = "snmp_server: {community: [{name: {$secretKeyRef: {name: snmp, key: community}}, ro: true}]}";
    let ([switch], policy) = gated(&cluster, snmp, "soak: 1h");
    cluster.apply(secret("snmp", &[("community", "second-secret")]));
    undo_while_soaking(&cluster, &policy);
    assert!(stands(&cluster, "sw1", "Failed")["message"].as_str().unwrap().contains("no longer known"));
    assert!(switch.show().contains("second-secret"));
}

#[test]
fn a_peer_comes_back_with_its_password() {
    let cluster = Cluster::shared();
    let switch = cluster.add_with(Nexus::start("sw1"), "{}");
    cluster.apply(secret("bgp", &[("key", "the-md5-key")]));
    let bgp = "bgp: [{asNumber: 65001, routerId: 198.51.100.1}]";
    let peers = "bgpPeers: [{address: 192.0.2.1, asNumber: 65000, password: {$secretKeyRef: {name: bgp, key: key}}}]";
    let common = |intent: &str| {
        object(
            "DeviceConfig",
            "bgp",
            &format!("{{deviceRef: {{name: sw1}}, model: Common, source: {{inline: {{{intent}}}}}}}"),
        )
    };
    cluster.apply(common(&format!("{bgp}, {peers}"))).reaches("InSync");
    let policy = cluster.apply(policy("onFailure: Restore"));
    stands(&cluster, "sw1", "Current");

    cluster.apply(common(bgp));
    assert_eq!(policy.reaches("Halted").saying(&["lost BGP session 192.0.2.1"])["restored"], 1);
    assert!(switch.show().contains("192.0.2.1") && switch.payloads().last().unwrap().contains("the-md5-key"));
    assert!(!cluster.device("sw1").get().to_string().contains("the-md5-key"));
}

#[test]
fn a_device_that_is_out_of_reach_is_restored_when_it_is_back() {
    let cluster = Cluster::shared();
    let ([switch], policy) = gated(&cluster, &vlans(&["10 OLD"]), "soak: 1h");
    cluster.apply(bundle(&vlans(&["10 NEW"])));
    policy.reaches("Soaking");
    switch.inject(Fault::Unplug);
    undo_while_soaking(&cluster, &policy);
    stands(&cluster, "sw1", "Failed");
    switch.inject(Fault::PowerOn);
    cluster.device("sw1").sync();
    until_eq(|| switch.vlans(), ["10 OLD"]);
    stands(&cluster, "sw1", "Pinned");
}
