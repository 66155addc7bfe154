//! Faults that users of other tools have reported, where it falls to the engine or the operator to prevent them.

use linecard_e2e::{
    Cli, Cluster, Device, Effect, Fault, Rule, Step, Switch, assert_mentions, config, native, port, until_eq, vlans,
};

fn ports(count: u32, leaves: &str) -> String {
    let entries: Vec<_> =
        (1..=count).map(|port| format!("{{type: GigabitEthernet, id: 1/0/{port}, {leaves}}}")).collect();
    format!("interface_ethernet: {{ethernets: [{}]}}", entries.join(", "))
}

const ACCESS_VLAN: &str = r#"<switchport-config><switchport>
    <access xmlns=":switch"><vlan><vlan>44</vlan></vlan></access></switchport></switchport-config>"#;

#[test]
fn a_change_that_does_not_converge_is_sent_once() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    switch.inject(Fault::At(Rule::new(Step::Edit, Effect::Ignore).touching("banner")));
    let net = cluster.apply(config("net", "sw1", &(vlans(&["10 DATA"]) + "banner: {motd: hello}")));
    let status = net.reports("DoesNotConverge").saying(&["does not converge", "motd"]);
    assert_eq!(status.family("vlan")["phase"], "InSync");
    switch.inject(Fault::Clear);
    switch.is_read_again();
    assert_eq!(switch.writes(), 2);
    net.sync().reaches("InSync");
}

#[test]
fn a_default_that_only_some_devices_report_is_no_difference() {
    let (terse, verbose) = (Switch::start("terse"), Switch::start("verbose"));
    let cli = Cli::default();
    for (switch, default) in
        [(&terse, ""), (&verbose, "<switchport-conf><switchport>true</switchport></switchport-conf>")]
    {
        switch.edit_port("1/0/1", "<mtu>9100</mtu>");
        switch.load(&switch.show().replace("</mtu>", &format!("</mtu>{default}"))).unwrap();
        cli.add(switch);
        cli.put(config(switch.name(), switch.name(), &port("1/0/1", "mtu: 9100")));
    }
    cli.plan().succeeds(&[]);
    cli.apply().succeeds(&[]);
    assert_eq!(terse.writes() + verbose.writes(), 0);
}

#[test]
fn a_trimmed_banner_is_not_drift_and_an_edited_one_is_repaired_once() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(config("motd", "sw1", r#"banner: {motd: "Staff only\n"}"#)).converges();
    switch.set_motd("Hello");
    assert_mentions(&cli.converges(), &["drift"]);
    assert_eq!((switch.motd().as_deref(), switch.writes()), (Some("Staff only"), 2));
}

#[test]
fn pruning_touches_only_what_is_owned_and_a_port_is_reset_rather_than_deleted() {
    let switch = Switch::start("sw1");
    switch.edit_port("1/0/9", &format!("<description>earlier</description>{ACCESS_VLAN}"));
    let before = switch.show();
    let cli = Cli::with(&switch);
    let owning = |intent: &str| {
        config("net", "sw1", intent).with("{managedFamilies: [interface_ethernet], pruneOnRelinquish: true}")
    };

    cli.put(owning(&port("1/0/9", "description: ours"))).converges();
    assert_eq!(switch.show(), before.replace("earlier", "ours"), "another tool's VLAN, and every other port, survive");
    cli.put(owning(&port("1/0/9", "description: ours, mtu: 9100, shutdown: true"))).converges();
    cli.put(owning("{}")).converges();
    assert_eq!(switch.show(), before);
}

#[test]
fn many_changes_are_one_batch_that_outwaits_the_devices_own_lock() {
    let switch = Switch::start("sw1");
    switch.inject(Fault::LockAfterWrite { millis: 800 });
    let cli = Cli::with(&switch);
    cli.put(config("ports", "sw1", &ports(24, "description: access")));
    cli.put(config("vlans", "sw1", &vlans(&["10 DATA"])).with("transactional: true")).converges();
    assert_eq!(switch.values("interface/GigabitEthernet/description").len(), 1 + 24);
    assert_eq!(switch.payloads().iter().filter(|payload| payload.contains("access")).count(), 1);
}

#[test]
fn a_held_lock_is_waited_for_and_what_its_holder_did_is_read_first() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    switch.inject(Fault::HoldLock);
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])).with("deletionPolicy: Delete"));
    until_eq(|| switch.steps().iter().filter(|step| **step == Step::Lock).count() >= 2, true);
    switch.name_vlan(10, "COLLEAGUE");
    switch.inject(Fault::Clear);
    net.reaches("InSync");
    net.delete().goes();
    assert_eq!(switch.vlans(), ["10 COLLEAGUE"]);
}

#[test]
fn someone_elses_staged_edit_is_neither_committed_nor_discarded() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let oops = || Fault::ForeignEdit { payload: native("<hostname>oops</hostname>") };
    switch.inject(oops());
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])));
    until_eq(|| switch.steps().iter().filter(|step| **step == Step::Lock).count() >= 3, true);
    assert!(switch.stats().candidate_dirty);
    assert_eq!((switch.writes(), switch.stats().commits), (0, 0));

    switch.inject(Fault::Clear);
    net.reaches("InSync");
    switch.once(Step::Commit, Effect::Stall);
    net.intend(&vlans(&["10 USERS"]));
    switch.until("is about to commit", |stats| stats.stalled == 1);
    assert!(switch.fault(oops()).is_err(), "the candidate is locked from the first edit to the commit");
    switch.inject(Fault::Release);
    net.reaches("InSync");
    assert_eq!(switch.values("hostname"), ["sw1"]);
}

#[test]
fn a_rollback_keeps_unsaved_work() {
    let switch = Switch::start("sw1");
    switch.set_motd("not saved");
    let before = switch.show();
    switch.once(Step::Confirm, Effect::Refuse);
    let cli = Cli::with(&switch);
    cli.put(config("net", "sw1", &vlans(&["10 DATA"])).with("transactional: true")).apply().fails(&["rolled back"]);
    assert_eq!((switch.show(), switch.stats().rollbacks), (before, 1));

    cli.apply().fails(&["not tried again"]);
    assert_eq!(switch.writes(), 1);
    cli.apply_with(&["--retry"]).succeeds(&[]);
}

#[test]
fn a_silent_device_keeps_no_other_waiting() {
    let cluster = Cluster::shared();
    let [silent, other] = ["silent", "other"].map(|name| cluster.switch(name));
    silent.once(Step::Edit, Effect::Stall);
    let stuck = cluster.apply(config("silent", "silent", &vlans(&["10 DATA"])));
    silent.until("is silent", |stats| stats.stalled == 1);
    cluster.apply(config("other", "other", &vlans(&["10 DATA"]))).reaches("InSync");
    assert_eq!((other.writes(), silent.stats().stalled), (1, 1));
    silent.inject(Fault::Release);
    stuck.reaches("InSync");
}

#[test]
fn after_a_write_times_out_the_device_is_read_and_nothing_is_sent_twice() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    cluster.device("sw1").edit("timeouts: {idle: 3s}").reaches("Ready");
    switch.once(Step::Commit, Effect::StallAfter);
    let net =
        cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])).with("{deletionPolicy: Delete, writeStartup: true}"));
    net.reaches("InSync");
    assert_eq!((switch.writes(), switch.stats().unsaved), (1, false));
    net.delete().goes();
    assert!(switch.vlans().is_empty(), "the write is known to be ours");
}

#[test]
fn a_device_that_is_away_is_unknown_and_is_read_afresh_when_it_returns() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])).with("driftPolicy: report"));
    net.reaches("InSync");
    switch.inject(Fault::Unplug);
    let away = net.reaches("Unknown").saying(&["connection"]);
    assert_eq!([&away["drift"], &away.condition("Ready")["status"]], ["unknown", "Unknown"]);
    cluster.device("sw1").reaches("Unreachable");

    switch.name_vlan(10, "MEANWHILE");
    switch.inject(Fault::PowerOn);
    assert_mentions(net.reaches("Drifted").text_of("vlan", "driftSummary"), &["MEANWHILE"]);
}

#[test]
fn an_idle_device_causes_no_write_to_the_cluster_and_status_starts_no_run() {
    let cluster = Cluster::shared();
    let [polled, resting] = ["polled", "resting"].map(|name| cluster.switch(name));
    cluster.device("resting").reaches("Ready");
    let rested = cluster.apply(config("resting", "resting", &vlans(&["10 DATA"])).with("driftDetectInterval: 1h"));
    let net = cluster.apply(config("polled", "polled", &vlans(&["10 DATA"])).with("driftPolicy: report"));
    net.reaches("InSync");
    polled.name_vlan(10, "BY-HAND");
    net.announces("Drifted");
    rested.announces("InSync");

    let objects = || ["Device", "DeviceConfig", "DeviceLedger", "ApplyLog", "Event"].map(|kind| cluster.list(kind));
    let (before, reads) = (objects(), resting.stats().reads);
    polled.is_read_again();
    assert_eq!(objects(), before);

    let patch =
        ["patch", "deviceconfig", "resting", "--subresource=status", "--type=merge", "-p", "status: {drift: x}"];
    cluster.kubectl(&patch).succeeds(&["patched"]);
    polled.is_read_again();
    assert_eq!(resting.stats().reads, reads);
}

#[test]
fn fifty_configs_that_arrive_together_cost_one_write() {
    let cluster = Cluster::shared();
    let configs: Vec<_> = (10..60)
        .map(|id| cluster.apply(config(&format!("vlan-{id}"), "sw1", &vlans(&[format!("{id} V{id}")]))))
        .collect();
    for config in &configs {
        config.reports("DeviceNotFound");
    }
    let switch = cluster.switch("sw1");
    for config in &configs {
        config.reaches("InSync");
    }
    assert_eq!((switch.vlans().len(), switch.writes()), (50, 1));
}

#[test]
fn access_list_entries_that_swap_numbers_both_end_up_present() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    for hosts in [["192.0.2.1", "192.0.2.2"], ["192.0.2.2", "192.0.2.1"]] {
        let entry = |sequence: u32, host: &str| {
            let ends = format!("source: {{host: {host}}}, destination: {{any: true}}");
            format!("{{sequence: {sequence}, action: permit, protocol: ip, {ends}}}")
        };
        let list = format!("{{name: EDGE, entries: [{}, {}]}}", entry(10, hosts[0]), entry(20, hosts[1]));
        cli.put(config("acl", "sw1", &format!("access_list_extended: {{extended: [{list}]}}"))).converges();
        let rules = "ip/access-list/extended/access-list-seq-rule";
        assert_eq!(switch.values(&format!("{rules}/sequence")), ["10", "20"]);
        assert_eq!(switch.values(&format!("{rules}/ace-rule/host-address")), hosts);
    }
}
