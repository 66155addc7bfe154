//! Picking up after a crash, or with the ledger gone.

use linecard_e2e::{Cluster, Device, Effect, Fault, Step, config, until, vlans};

#[test]
fn a_sigkill_in_mid_apply_leaves_no_lock_and_loses_no_ownership() {
    let cluster = Cluster::alone();
    let moments = [
        (Step::Lock, Effect::StallAfter),
        (Step::Edit, Effect::StallAfter),
        (Step::Commit, Effect::StallAfter),
        (Step::Unlock, Effect::Stall),
    ];
    let caught = moments.map(|(step, effect)| {
        let name = format!("{step:?}").to_lowercase();
        let switch = cluster.switch(&name);
        switch.name_vlan(10, "EARLIER");
        switch.once(step, effect);
        let net = cluster.apply(config(&name, &name, &vlans(&["10 DATA", "20 VOICE"])).with("deletionPolicy: Delete"));
        assert!(switch.until("is in mid-apply", |stats| stats.stalled == 1).locks_held > 0);
        (switch, net)
    });

    cluster.kill_operator();
    caught.iter().for_each(|(switch, _)| switch.is_tidy());
    cluster.start_operator(&[]);
    until("the successor waits", || caught[1].1.status(), |status| status.message().contains("left a write pending"));
    for (switch, net) in &caught {
        net.reaches("InSync");
        assert_eq!(switch.vlans(), ["10 DATA", "20 VOICE"], "{net}");
        net.delete().goes();
        assert_eq!(switch.vlans(), ["10 EARLIER"], "{net}");
    }
    assert_eq!(caught[2].0.writes(), 2, "what was committed before the crash was not sent again");
}

#[test]
fn a_sigkill_under_a_timer_rolls_back_unless_the_change_was_confirmed() {
    let cluster = Cluster::alone();
    let [(unconfirmed, lost), (confirmed, kept)] =
        [("before", Effect::Stall), ("after", Effect::StallAfter)].map(|(name, effect)| {
            let switch = cluster.switch(name);
            switch.once(Step::Confirm, effect);
            let net = cluster
                .apply(config(name, name, &vlans(&["10 DATA"])).with("{transactional: true, deletionPolicy: Delete}"));
            switch.until("is confirming", |stats| stats.stalled == 1);
            (switch, net)
        });

    cluster.start_operator(&[]);
    lost.reports("RolledBack");
    assert_eq!((unconfirmed.vlans().len(), unconfirmed.writes()), (0, 1));
    lost.sync().reaches("InSync");

    kept.reaches("InSync");
    assert_eq!(confirmed.writes(), 1);
    kept.delete().goes();
    assert!(confirmed.vlans().is_empty());
}

#[test]
fn with_the_ledger_lost_drift_is_still_drift_and_nothing_is_pruned() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA", "20 VOICE"])).with("driftPolicy: report"));
    net.reaches("InSync");
    switch.name_vlan(10, "BY-HAND");
    net.reaches("Drifted");

    let ledger = cluster.object("DeviceLedger", "sw1");
    ledger.delete();
    until("there is a ledger again", || ledger.get(), |ledger| !ledger.is_null());
    net.intend(&vlans(&["10 DATA"])).reaches("Drifted");
    net.announces("vlans[id=20] stays on the device: the ledger that knew what stood before was lost");
    assert_eq!(switch.vlans(), ["10 BY-HAND", "20 VOICE"]);
    assert_eq!(switch.writes(), 1);
}

#[test]
fn a_replacement_switch_is_configured_afresh_even_under_report() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let net = cluster.apply(config("net", "sw1", &vlans(&["10 DATA"])).with("driftPolicy: report"));
    net.reaches("InSync");
    switch.inject(Fault::PowerOff);
    net.reaches("Unknown");
    switch.inject(Fault::ChangeSerial { serial: format!("{}B", switch.stats().serial) });
    switch.inject(Fault::PowerOn);
    net.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA"]);
}
