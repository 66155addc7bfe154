//! No change of code changes a device that is in sync, until someone approves it.

use linecard_e2e::{Cluster, Device, Fault, Object, assert_mentions, config, object, until_eq, vlans};
use serde_json::json;

use super::{FIRST, MISTAKEN, SECOND, exec_banner, greeting, is_written_by, serves, store, stored};

#[test]
fn a_writer_overrides_one_family_on_the_devices_that_it_selects() {
    let cluster = Cluster::alone();
    let [(chosen, net), (_other, other_net)] = ["chosen", "other"].map(|name| greeting(&cluster, name));
    cluster.device("chosen").label("banners: short");
    let selective = stored(&cluster, "selective", &FIRST.bytes).with("deviceSelector: {matchLabels: {banners: short}}");
    let provider = cluster.apply(selective);

    let status = serves(&provider, &FIRST);
    assert_eq!(status["serving"]["version"], "0.7.1");
    assert_eq!(status["serving"]["families"], json!(["banner"]));
    assert_eq!(status["deviceNames"], json!([format!("{}/chosen", cluster.namespace())]));
    cluster.kubectl(&["get", "providers"]).succeeds(&["selective", "iosxe", "Serving"]);
    is_written_by(&cluster, &net, &FIRST);

    // Only the bundled family has this key, and only the bundled provider has VLANs.
    other_net.intend("banner: {login: welcome}").reaches("InSync");
    net.intend("banner: {login: welcome}").reports("Invalid").saying(&["login"]);
    cluster.apply(config("vlans", "chosen", &vlans(&["10 DATA"]))).reaches("InSync");
    assert_eq!(chosen.vlans(), ["10 DATA"]);

    // What takes over must find the device in sync before it may write, whatever made it take over.
    provider.edit("priority: -1").until("serves no device", |status| status["devices"] == 0);
    net.reaches("Held").saying(&["approved"]);
}

#[test]
fn an_edit_of_the_intent_at_the_same_moment_lets_no_mistaken_version_by() {
    let cluster = Cluster::alone();
    let (switch, net) = greeting(&cluster, "sw1");
    let provider = cluster.apply(stored(&cluster, "racing", &FIRST.bytes));
    serves(&provider, &FIRST);
    store(&cluster, "racing", &MISTAKEN.bytes);
    is_written_by(&cluster, &net, &FIRST);
    provider.reaches("Held");
    assert_eq!(exec_banner(&switch), None);
}

#[test]
fn a_version_that_would_change_a_device_is_held_across_a_restart_until_it_is_approved() {
    let cluster = Cluster::alone();
    let (switch, net) = greeting(&cluster, "sw1");
    let provider = cluster.apply(stored(&cluster, "held", &FIRST.bytes));
    serves(&provider, &FIRST);

    store(&cluster, "held", &MISTAKEN.bytes);
    let held = provider.reaches("Held").saying(&[&MISTAKEN.digest, "1 device", "spec.approvedDigests"]);
    let change = r#"banner.motd: absent -> "hello""#;
    let devices = json!([{"device": format!("{}/sw1", cluster.namespace()), "changes": [change]}]);
    assert_eq!(held["held"], json!({"digests": [MISTAKEN.digest], "deviceCount": 1, "devices": devices}));
    assert_eq!(held["serving"]["digest"], FIRST.digest);
    switch.is_left_alone();

    // The ConfigMap no longer holds the version that serves.
    cluster.start_operator(&[]);
    is_written_by(&cluster, &net, &FIRST);
    assert_eq!((&provider.status()["phase"], exec_banner(&switch)), (&json!("Held"), None));
    assert_eq!(net.events().iter().find(|event| event.starts_with("Warning")), None);

    serves(provider.edit(&MISTAKEN.approval()), &MISTAKEN);
    until_eq(|| exec_banner(&switch), switch.motd());
    net.reaches("InSync");
    let home = cluster.default_namespace();
    until_eq(|| home.names("ConfigMap").iter().filter(|name| name.starts_with("held-serving")).count(), 1);
}

#[test]
fn a_version_that_would_refuse_working_intent_is_held_until_the_intent_changes() {
    let cluster = Cluster::alone();
    let (_switch, net) = greeting(&cluster, "sw1");
    net.intend("banner: {motd: hello, login: welcome}").reaches("InSync");
    let provider = cluster.apply(stored(&cluster, "narrower", &FIRST.bytes));
    let held = provider.reaches("Held");
    assert_mentions(&held["held"]["devices"][0]["changes"].to_string(), &["DeviceConfig/sw1", "login"]);
    assert!(held["serving"].is_null());

    net.intend("banner: {motd: hello}").reaches("InSync");
    serves(provider.sync(), &FIRST);
}

#[test]
fn a_device_that_goes_away_does_not_release_what_was_held_for_it() {
    let cluster = Cluster::alone();
    let (switch, net) = greeting(&cluster, "sw1");
    let provider = cluster.apply(stored(&cluster, "patient", &MISTAKEN.bytes));
    provider.reaches("Held");
    switch.inject(Fault::Unplug);
    net.reaches("Unknown");
    let previewed_again = provider.edit("priority: 1").until("has been looked at", |_| true);
    assert_eq!(previewed_again["phase"], "Held");

    cluster.device("sw1").delete();
    serves(&provider, &MISTAKEN);
}

#[test]
fn a_device_that_missed_the_preview_is_previewed_when_it_returns() {
    let cluster = Cluster::alone();
    let (switch, net) = greeting(&cluster, "sw1");
    switch.inject(Fault::Unplug);
    net.reaches("Unknown");
    let provider = cluster.apply(stored(&cluster, "missed", &SECOND.bytes));
    serves(&provider, &SECOND);
    switch.inject(Fault::PowerOn);
    net.reaches("InSync");

    switch.inject(Fault::Unplug);
    net.reaches("Unknown");
    store(&cluster, "missed", &MISTAKEN.bytes);
    serves(&provider, &MISTAKEN);
    switch.inject(Fault::PowerOn);
    let held = net.reaches("Held").saying(&[&MISTAKEN.digest, "approved"]);
    assert_mentions(held.text_of("banner", "driftSummary"), &["banner motd"]);
    switch.is_left_alone();
    assert_eq!(switch.writes(), 1);

    provider.edit(&MISTAKEN.approval());
    net.reaches("InSync");
    assert_eq!(exec_banner(&switch).as_deref(), Some("hello"));
}

/// A Provider without which the bundled one would write the message of the day, and the digest of the bundled one.
fn standing_in<'a>(cluster: &'a Cluster, name: &str) -> (Object<'a>, String) {
    let provider = cluster.apply(stored(cluster, name, &MISTAKEN.bytes));
    serves(&provider, &MISTAKEN);
    let described = linecard_e2e::Cli::default().run(&["provider", "inspect", "bundled:iosxe"]).succeeds(&[]);
    (provider, described.split_whitespace().find(|word| word.starts_with("sha256:")).unwrap().to_owned())
}

#[test]
fn deleting_a_provider_is_held_if_what_takes_over_would_change_a_device() {
    let cluster = Cluster::alone();
    let (provider, bundled) = standing_in(&cluster, "leaving");
    let (switch, net) = greeting(&cluster, "sw1");

    let held = provider.delete().reaches("Held").saying(&["deleting this Provider", &bundled]);
    assert_eq!(held["held"]["devices"][0]["changes"], json!([r#"banner.motd: absent -> "hello""#]));
    is_written_by(&cluster, &net, &MISTAKEN);
    assert_eq!(switch.motd(), None);

    provider.edit(&format!("approvedDigests: ['{bundled}']")).goes();
    until_eq(|| switch.motd(), exec_banner(&switch));
    net.reaches("InSync");
}

#[test]
fn the_approval_of_a_deletion_counts_on_every_shard() {
    let cluster = Cluster::alone();
    cluster.kill_operator();
    cluster.forget_leases();
    let shards = ["--shard=0", "--shard=1"].map(|shard| cluster.replica(&["--shards=2", shard]));
    let (provider, bundled) = standing_in(&cluster, "sharded");
    let ready = || shards.iter().map(|it| it.metric(r#"linecard_devices{phase="Ready"}"#).unwrap_or_default());
    let (mut greetings, had_before) = (Vec::new(), Vec::from_iter(ready()));
    while greetings.len() < 4 || ready().zip(&had_before).any(|(now, before)| now <= *before) {
        greetings.push(greeting(&cluster, &format!("sw{}", greetings.len())));
    }

    provider.edit(&format!("approvedDigests: ['{bundled}']")).delete().goes();
    for (switch, net) in &greetings {
        until_eq(|| switch.motd(), exec_banner(switch));
        net.reaches("InSync");
    }
}

/// After an upgrade, a ledger names code that is gone. Forcing a Provider out while no operator runs gives the same.
#[test]
fn new_bundled_code_holds_each_device_that_it_would_change() {
    let cluster = Cluster::alone();
    let (former, bundled) = standing_in(&cluster, "former");
    let [(changed, held_net), (unchanged, net)] = ["changed", "unchanged"].map(|name| greeting(&cluster, name));
    unchanged.set_motd("hello");
    let settings = cluster.apply(object("Provider", "iosxe", "{source: {bundled: iosxe}, priority: -1}"));
    settings.reaches("Serving");

    cluster.kill_operator();
    former.patch(&json!({"metadata": {"finalizers": null}})).delete().goes();
    let older = json!({"status": {"serving": {"digest": MISTAKEN.digest}}}).to_string();
    cluster.kubectl(&["patch", "provider/iosxe", "--subresource=status", "--type=merge", "-p", &older]).succeeds(&[]);
    cluster.start_operator(&[]);

    settings.until("has the new code", |status| status["serving"]["digest"] == bundled);
    held_net.reaches("Held").saying(&[&bundled]);
    changed.is_left_alone();
    unchanged.is_left_alone();
    net.reaches("InSync");
    assert_eq!((changed.writes(), unchanged.writes()), (1, 1));

    settings.edit(&format!("approvedDigests: ['{bundled}']"));
    held_net.reaches("InSync");
    assert_eq!(changed.motd().as_deref(), Some("hello"));
}

#[test]
fn immediate_promotion_turns_the_gate_off() {
    let cluster = Cluster::alone();
    let (switch, _net) = greeting(&cluster, "sw1");
    let provider = cluster.apply(stored(&cluster, "hasty", &MISTAKEN.bytes).with("promotion: Immediate"));
    serves(&provider, &MISTAKEN);
    until_eq(|| exec_banner(&switch), Some("hello".to_owned()));
    // An edit before the write is read back would count as a failure to converge.
    switch.is_read_again();

    switch.load(&switch.show().replace("hello", "changed")).unwrap();
    provider.delete().goes();
    until_eq(|| switch.motd(), Some("hello".to_owned()));
}

#[test]
fn a_hold_on_the_device_lets_no_mistaken_version_by() {
    let cluster = Cluster::alone();
    let (switch, _net) = greeting(&cluster, "sw1");
    cluster.device("sw1").edit("holds: [{reason: freeze, expires: '2099-01-01T00:00:00Z'}]").reaches("Ready");
    cluster.apply(stored(&cluster, "frozen", &MISTAKEN.bytes)).reaches("Held");
    cluster.device("sw1").edit("holds: []");
    switch.is_left_alone();
}
