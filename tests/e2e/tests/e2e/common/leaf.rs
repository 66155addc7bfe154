//! One set of manifests for a leaf, with its state, on each platform.

use linecard_e2e::{Cluster, Device, Fault, Status, config};
use serde_json::json;

use super::{EOS, IOSXE, NXOS, Platform, SONIC, differing};

fn converges_shows_its_state_and_goes_without_a_trace<D: Device>(platform: &Platform<D>, vendor: &str) {
    let cluster = Cluster::shared();
    let switch = cluster.add_with((platform.start)("leaf1"), "state: {interval: 1s}");
    if switch.platform() == "nxos" {
        cluster.apply(config("lldp", "leaf1", "feature: {lldp: true}\nlldp: {holdtime: 100}")).reaches("InSync");
    }
    let began = (platform.configured)(&switch);
    let objects: Vec<_> = platform.leaf().into_iter().map(|manifest| cluster.apply(manifest)).collect();
    objects.iter().for_each(|object| drop(object.reaches("InSync")));

    let (port, device) = (platform.ports[0][1], cluster.device("leaf1"));
    let is = |state: &'static str| move |status: &Status| status["operational"]["state"] == state;
    let [trunk, server, peer] = [("Interface", "trunk"), ("Interface", "server"), ("BGPPeer", "spine1")]
        .map(|(kind, name)| cluster.object(kind, name));
    switch.inject(Fault::Neighbor { port: port.into(), system: "access1".into(), remote_port: "Eth9".into() });
    trunk.until("is up", is("Up"));
    server.until("is up", is("Up"));
    let status = device.until("hears its neighbour", |status| status["neighborCount"] == 1);
    assert_eq!(status["neighbors"], json!([{"port": port, "system": "access1", "remotePort": "Eth9"}]));
    assert!(status["facts"]["lastBoot"].is_string() && !status["ports"].to_string().contains("5000000000"));
    cluster.kubectl(&["get", "devices"]).succeeds(&[vendor, &switch.stats().serial, "BOOTED", "PORTS"]);

    switch.inject(Fault::Down { name: port.into() });
    trunk.until("is down", is("Down"));
    device.until("lists the port as down", |it| {
        it["ports"].as_array().unwrap().contains(&json!({"name": port, "state": "Down"}))
    });
    cluster.kubectl(&["get", "interface", "trunk"]).succeeds(&["STATE", "Down", "InSync"]);
    if switch.platform() == "sonic" {
        let unknown = peer.until("is unknown", is("Unknown"));
        assert!(unknown["operational"]["reason"].as_str().unwrap().contains("frr_mgmt_framework_config"));
    } else {
        assert_eq!(peer.until("is established", is("Established"))["operational"]["prefixesReceived"], 3);
        cluster.kubectl(&["get", "bgppeers"]).succeeds(&["Established", "PREFIXESRECEIVED"]);
        switch.inject(Fault::Down { name: "192.0.2.1".into() });
        peer.until("is down", |status| is("Idle")(status) || is("Active")(status));
    }

    objects.iter().for_each(|object| _ = object.delete());
    objects.iter().for_each(|object| object.goes());
    assert_eq!(differing(&began, &(platform.configured)(&switch)), [""; 0]);
}

#[test]
fn on_iosxe() {
    converges_shows_its_state_and_goes_without_a_trace(&IOSXE, "Cisco");
}

#[test]
fn on_nxos() {
    converges_shows_its_state_and_goes_without_a_trace(&NXOS, "Cisco");
}

#[test]
fn on_eos() {
    converges_shows_its_state_and_goes_without_a_trace(&EOS, "Arista");
}

#[test]
fn on_sonic() {
    converges_shows_its_state_and_goes_without_a_trace(&SONIC, "SONiC");
}
