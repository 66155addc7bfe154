//! Revisions, rollback, apply logs and the audit line.

use linecard_e2e::{Cluster, Effect, Step, assert_mentions, config, secret, until_eq, vlans, yaml};

#[test]
fn a_rollback_pins_until_it_is_cleared_and_removes_what_came_later() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 ONE"])).with("pruneOnRelinquish: false"));
    net.reaches("InSync");
    net.intend(&(vlans(&["10 TWO", "20 LATER"]) + "banner: {motd: later}")).reaches("InSync");
    net.edit("writeStartup: true").reaches("InSync");
    switch.name_vlan(10, "oops");
    net.announces("DriftReverted");
    assert_eq!(cluster.names("ConfigRevision"), ["net-v1", "net-v2"], "only new intent makes a revision");

    assert_eq!(net.edit("rollbackTo: net-v1").reaches("InSync")["revisionRef"]["name"], "net-v3");
    assert_eq!((switch.vlans(), switch.motd()), (vec!["10 ONE".to_owned()], None));
    assert_eq!(cluster.object("ConfigRevision", "net-v3").get()["spec"]["rollbackOf"], "net-v1");

    net.intend(&vlans(&["10 THREE"])).reaches("InSync").saying(&["net-v1"]);
    assert_eq!(switch.vlans(), ["10 ONE"]);
    assert_eq!(net.edit("rollbackTo: null").reaches("InSync")["revisionRef"]["name"], "net-v4");
    assert_eq!(switch.vlans(), ["10 THREE"]);
}

#[test]
fn a_rollback_to_a_missing_or_foreign_revision_writes_nothing() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let [net, _] = [("net", "10 OURS"), ("other", "20 THEIRS")].map(|(name, vlan)| {
        let config = cluster.apply(config(name, "sw1", &vlans(&[vlan])));
        config.reaches("InSync");
        config
    });
    for revision in ["net-v7", "other-v1"] {
        net.edit(&format!("rollbackTo: {revision}")).reaches("Failed").saying(&["spec.rollbackTo", revision]);
    }
    assert_eq!(switch.writes(), 2);
}

#[test]
fn revisions_and_apply_logs_are_bounded_and_go_with_their_config() {
    let cluster = Cluster::shared();
    let _switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 V1"])).with("revisionHistoryLimit: 2"));
    net.reaches("InSync");
    for number in 2..=22 {
        net.intend(&vlans(&[format!("10 V{number}")])).reaches("InSync");
    }
    assert_eq!(cluster.names("ConfigRevision"), ["net-v21", "net-v22"]);
    let mut numbers: Vec<_> =
        cluster.list("ApplyLog").iter().filter_map(|log| log["spec"]["number"].as_u64()).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(3..=22));

    net.delete();
    until_eq(|| cluster.names("ConfigRevision").len() + cluster.names("ApplyLog").len(), 0);
}

#[test]
fn each_attempt_leaves_an_apply_log_and_the_same_record_as_one_audit_line() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA", "20 VOICE"])));
    net.reaches("InSync");
    switch.once(Step::Edit, Effect::Refuse);
    net.intend(&vlans(&["10 DATA", "20 PHONES"])).reports("Refused");

    let mut logs = cluster.list("ApplyLog");
    logs.sort_by_key(|log| log["spec"]["number"].as_u64());
    let [applied, failed] = logs.iter().map(|log| &log["status"]).collect::<Vec<_>>().try_into().unwrap();
    assert_eq!(
        [&applied["result"], &applied["families"], &applied["revisionRef"]["name"]],
        ["Applied", "vlan", "net-v1"]
    );
    assert_eq!(applied["opCount"], 2);
    assert_eq!(failed["result"], "Failed");
    assert_mentions(failed["message"].as_str().unwrap(), &["Device refused one or more commands"]);
    assert_eq!(cluster.names("ConfigRevision"), ["net-v1"]);

    let audit: Vec<_> = cluster.own_log().into_iter().filter(|line| line.contains("audit")).collect();
    assert_eq!(audit.len(), 2, "{audit:?}");
    let [digest, duration] = ["providerDigest", "duration"].map(|field| applied[field].as_str().unwrap());
    assert!(digest.starts_with("sha256:") && duration.ends_with('s'), "{applied}");
    assert_mentions(&audit[0], &["Applied", "op_count=2", "net-v1", "sw1", digest, duration]);
}

#[test]
fn a_revision_keeps_apart_references_that_hold_the_same_value() {
    let cluster = Cluster::shared();
    let _switch = cluster.switch("sw1");
    cluster.apply(secret("words", &[("a", "the same"), ("b", "the same")]));
    let intent =
        "banner: {login: {$secretKeyRef: {name: words, key: a}}, motd: {$secretKeyRef: {name: words, key: b}}}";
    cluster.apply(config("net", "sw1", intent)).reaches("InSync");
    assert_eq!(cluster.object("ConfigRevision", "net-v1").get()["spec"]["intent"], yaml(intent));
}

#[test]
fn a_write_that_was_refused_is_not_shown_as_applied() {
    let cluster = Cluster::shared();
    let _switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 SAME", "20 SAME"])));
    assert!(net.reports("Refused")["lastAppliedAt"].is_null());
    assert!(net.intend(&vlans(&["10 DATA"])).reaches("InSync")["lastAppliedAt"].is_string());
}
