//! A provider that misbehaves is stopped, and takes no other device with it.

use std::io::ErrorKind;
use std::net::TcpListener;

use linecard_e2e::{Cluster, config, until_eq};
use linecard_test_support::misfit;
use serde_json::json;
use tempfile::NamedTempFile;

use super::{greeting, stored};

#[test]
fn each_excess_is_stopped_with_its_reason_while_other_devices_converge() {
    let (component, file) = (misfit(), NamedTempFile::new().unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let cases = [
        ("loop", json!({"stunt": {"act": "loop"}}), "(CpuTime): it used more than 1s"),
        ("grow", json!({"stunt": {"act": "grow"}}), "(Memory)"),
        ("recurse", json!({"stunt": {"act": "recurse"}}), "(StackOverflow)"),
        ("flood", json!({"stunt": {"act": "flood"}}), "(LogFlood)"),
        ("huge", json!({"stunt": {"act": "huge"}}), "(ResultTooLarge)"),
        ("file", json!({"stunt": {"act": "open-file", "text": file.path()}}), "(FileAccess)"),
        (
            "socket",
            json!({"stunt": {"act": "connect", "number": listener.local_addr().unwrap().port()}}),
            "(NetworkAccess)",
        ),
        ("write", json!({"write-in-fetch": {"text": "anything"}}), "(WriteOutsideApply)"),
    ];

    let cluster = Cluster::alone();
    let provider = cluster.apply(stored(&cluster, "misfit", component).with("budgets: {cpuMilliseconds: 1000}"));
    provider.reaches("Serving").saying(&["asks for grants"]);
    let (bystander, net) = greeting(&cluster, "bystander");
    let victims = cases.map(|(name, intent, reason)| {
        let switch = cluster.switch(name);
        (switch, cluster.apply(config(name, name, &intent.to_string()).with("driftDetectInterval: 1h")), reason)
    });

    net.intend("banner: {motd: meanwhile}").reaches("InSync");
    for (switch, stunt, reason) in &victims {
        stunt.reports("ProviderStopped").saying(&["provider misfit", reason]);
        switch.is_tidy();
        assert_eq!(switch.writes(), 0, "{stunt}");
    }
    bystander.set_motd("by hand");
    until_eq(|| bystander.motd(), Some("meanwhile".to_owned()));
    assert_eq!(net.events().iter().find(|event| event.contains("Provider")), None);
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    // Nor does it take the other families of its own device.
    cluster.apply(config("neighbour", "recurse", "banner: {motd: hello}")).reaches("InSync");
}
