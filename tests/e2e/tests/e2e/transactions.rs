//! Changes that land whole or not at all, and cannot lock anyone out.

use linecard_e2e::{Cli, Cluster, Device, Effect, Fault, Rule, Step, Switch, config, port, vlans};
use linecard_lab::iosxe::{Datastore, OnCut, Options};

const MANAGEMENT_PORT: &str = "0/0";

fn three_families() -> String {
    vlans(&["10 DATA"]) + "banner: {motd: hello}\nlogging: {buffered: 65536}"
}

fn refuse_logging(switch: &Switch) {
    switch.inject(Fault::At(Rule::new(Step::Edit, Effect::Refuse).touching("logging")));
}

fn cutting_the_path_rolls_back_and_is_not_tried_again(on_cut: OnCut) {
    let cluster = Cluster::shared();
    let switch = cluster.add(Switch::start_with("sw1", Options { on_cut, ..Options::default() }));
    let before = switch.show();
    let cut = config("cut", "sw1", &(port(MANAGEMENT_PORT, "shutdown: true") + &vlans(&["10 DATA"])));
    let cut = cluster.apply(cut.with("{confirmTimeoutSeconds: 3, allowLockout: true, writeStartup: true}"));

    cut.reports("RolledBack").saying(&["not tried again"]);
    switch.is_left_alone();
    switch.is_tidy();
    assert_eq!(switch.show(), before);
    assert_eq!((switch.stats().rollbacks, switch.stats().saves), (1, 0));
    assert_eq!(cluster.list("ApplyLog")[0]["status"]["result"], "RolledBack");
    assert!(cluster.names("ConfigRevision").is_empty());

    cut.edit("confirmTimeoutSeconds: 60").intend(&vlans(&["10 DATA"])).reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA"]);
}

#[test]
fn a_cut_that_the_open_session_survives_is_caught_by_a_fresh_login() {
    cutting_the_path_rolls_back_and_is_not_tried_again(OnCut::Keep);
}

#[test]
fn a_cut_that_silences_the_session_is_undone_by_the_timer() {
    cutting_the_path_rolls_back_and_is_not_tried_again(OnCut::Freeze);
}

#[test]
fn a_cut_that_ends_the_session_is_undone_with_it() {
    cutting_the_path_rolls_back_and_is_not_tried_again(OnCut::Drop);
}

#[test]
fn a_foreseen_lockout_is_not_sent_unless_it_is_allowed() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(config("cut", "sw1", &port(MANAGEMENT_PORT, "shutdown: true"))).apply().fails(&["LOCKOUT", "allowLockout"]);
    assert_eq!(switch.writes(), 0);
}

#[test]
fn the_timer_is_confirmed_after_a_read_back_and_a_fresh_login_and_saving_is_last() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    switch.once(Step::Confirm, Effect::Stall);
    let net = config("net", "sw1", &three_families()).with("{confirmTimeoutSeconds: 120, writeStartup: true}");
    let net = cluster.apply(net);

    let confirming = switch.until("is asked to confirm", |stats| stats.stalled == 1);
    assert!(confirming.pending_timer);
    assert_eq!((confirming.logins, confirming.saves), (2, 0));
    switch.inject(Fault::Release);
    net.reaches("InSync");

    let mut steps = switch.steps();
    steps.retain(|step| matches!(step, Step::Read | Step::Edit | Step::Commit | Step::Confirm | Step::Save));
    steps.dedup();
    assert_eq!(steps[..5], [Step::Read, Step::Edit, Step::Commit, Step::Read, Step::Confirm]);
    assert_eq!((switch.stats().commits, switch.stats().saves), (2, 1));
    assert_eq!(switch.startup(), switch.show());
}

#[test]
fn one_bad_family_does_not_block_the_rest() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    refuse_logging(&switch);
    let net = cluster.apply(config("net", "sw1", &three_families()));
    let status = net.reports("Refused").saying(&["family logging", "Device refused one or more commands"]);
    assert_eq!(["banner", "logging", "vlan"].map(|name| &status.family(name)["phase"]), ["InSync", "Failed", "InSync"]);
    assert_eq!((switch.vlans(), switch.motd()), (vec!["10 DATA".to_owned()], Some("hello".to_owned())));
    switch.is_tidy();

    switch.inject(Fault::Clear);
    net.sync().reaches("InSync");
}

#[test]
fn with_one_bad_family_nothing_of_a_transaction_lands_and_other_configs_still_do() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    refuse_logging(&switch);
    let net = cluster.apply(config("net", "sw1", &three_families()).with("transactional: true"));
    cluster.apply(config("other", "sw1", &vlans(&["20 VOICE"]))).reaches("InSync");
    net.reaches("Failed").saying(&["Device refused one or more commands"]);
    switch.is_tidy();
    assert_eq!((switch.vlans(), switch.motd()), (vec!["20 VOICE".to_owned()], None));
}

#[test]
fn without_the_safeguard_a_config_fails_unwritten() {
    for (datastore, asked) in
        [(Datastore::Running, "transactional: true"), (Datastore::CandidateWithoutTimer, "confirmTimeoutSeconds: 60")]
    {
        let switch = Switch::start_with("sw1", Options { datastore, ..Options::default() });
        Cli::with(&switch)
            .put(config("net", "sw1", &three_families()).with(asked))
            .apply()
            .fails(&["nothing is written"]);
        assert_eq!(switch.writes(), 0);
    }
}

#[test]
fn without_the_safeguard_a_compatible_kind_falls_back_and_says_so() {
    let cluster = Cluster::shared();
    let switch =
        cluster.add(Switch::start_with("sw1", Options { datastore: Datastore::Running, ..Options::default() }));
    let net =
        cluster.apply(config("net", "sw1", &three_families()).with("confirmTimeoutSeconds: 60").of_kind("IOSXEConfig"));
    let status = net.reaches("InSync");
    assert!(
        status["transportFallbacks"].as_array().unwrap().iter().any(|it| it["type"] == "ConfirmedCommit"),
        "{status:?}"
    );
    net.announces("Warning TransportFallback: spec.confirmTimeoutSeconds");
    assert_eq!(switch.vlans(), ["10 DATA"]);
}
