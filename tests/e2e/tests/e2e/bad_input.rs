//! Each fault gives one message, which names the object, the path and the cause. Nothing is written.

use linecard_e2e::{
    Cli, Cluster, Device, Effect, Fault, Outcome, Rule, Step, Switch, assert_mentions, config, secret, vlans,
};

const HEAD: &str = "\
apiVersion: linecard.dev/v1alpha1
kind: DeviceConfig
metadata:
  name: access
spec:
  deviceRef: {name: sw1}
  source:
    inline:
      vlan:
        vlans:
          - id: 10
            name: DATA
";

/// What follows `HEAD`, from line 13 on; the line at fault; and its path and cause.
const BAD_INTENT: [(&str, u32, [&str; 2]); 5] = [
    ("            nmae: X\n", 13, ["spec.source.inline.vlan.vlans[0].nmae", "did you mean \"name\"?"]),
    ("      vlna: {}\n", 13, ["spec.source.inline.vlna", "did you mean \"vlan\"?"]),
    ("          - name: BIG\n            id: 5000\n", 14, ["spec.source.inline.vlan.vlans[1].id", "4094"]),
    ("          - id: 10\n", 13, ["spec.source.inline.vlan.vlans[1]", "duplicate entry"]),
    ("      banner:\n        motd: {$secretKeyRef: {name: nope, key: k}}\n", 14, ["inline.banner.motd", "\"nope\""]),
];
const BAD_YAML: [(&str, u32, [&str; 2]); 2] = [
    ("            name: AGAIN\n", 13, ["spec.source.inline.vlan.vlans[0]", "name"]),
    ("  driftPolcy: report\n", 13, ["spec.driftPolcy", "driftPolicy"]),
];

#[track_caller]
fn assert_one_error(outcome: Outcome, parts: &[&str]) {
    let said = outcome.fails(&[]);
    let errors: Vec<&str> = said.lines().filter(|line| line.starts_with("error")).collect();
    assert_eq!(errors.len(), 1, "{said}");
    assert_mentions(errors[0], parts);
}

fn ready_to_apply(switch: &Switch) -> Cli {
    let cli = Cli::with(switch);
    cli.write("access.yaml", HEAD);
    cli
}

#[test]
fn the_cli_names_the_file_and_line_of_bad_intent() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    for (tail, line, [path, cause]) in BAD_INTENT.into_iter().chain(BAD_YAML) {
        cli.write("access.yaml", &format!("{HEAD}{tail}"));
        let parts = [&format!("access.yaml:{line}:"), "DeviceConfig/access", path, cause];
        assert_one_error(cli.validate(), &parts);
        assert_one_error(cli.apply(), &parts);
    }
    assert_eq!(switch.stats().logins, 0);
}

#[test]
fn the_operator_names_the_path_of_bad_intent_and_recovers_when_it_is_mended() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let access = cluster.object("DeviceConfig", "access");
    for (tail, _, [path, cause]) in BAD_INTENT {
        cluster.kubectl_apply(&format!("{HEAD}{tail}")).succeeds(&[]);
        let status = access.reaches("Failed").saying(&["DeviceConfig/access", path, cause]);
        assert_eq!(status.message().matches("DeviceConfig/access").count(), 1, "{status:?}");
        access.announces(status.message());
    }
    assert_eq!(switch.writes(), 0);
    cluster.kubectl_apply(HEAD).succeeds(&[]);
    access.reaches("InSync");
}

#[test]
fn the_api_server_refuses_a_bad_spec() {
    let cluster = Cluster::shared();
    for (field, value) in [("driftPolcy", "report"), ("driftPolicy", "fight"), ("driftDetectInterval", "10ms")] {
        cluster.kubectl_apply(&format!("{HEAD}  {field}: {value}\n")).exits(1, &[&format!("spec.{field}")]);
    }
}

#[test]
fn the_cli_names_a_missing_login() {
    let switch = Switch::start("sw1");
    let cli = ready_to_apply(&switch);
    cli.remove("Secret", "sw1-login");
    assert_one_error(cli.apply(), &["Device-sw1.yaml:", "Device/sw1", "spec.credentialsRef", "\"sw1-login\""]);
}

#[test]
fn the_cli_tries_a_wrong_password_once() {
    let switch = Switch::start("sw1");
    let cli = ready_to_apply(&switch);
    cli.put(secret("sw1-login", &[("username", "admin"), ("password", "not-it")]));
    assert_one_error(cli.apply(), &["Device-sw1.yaml:", "Device/sw1", "spec.credentialsRef", "rejected"]);
    assert_eq!((switch.stats().failed_logins, switch.writes()), (1, 0));
}

#[test]
fn the_cli_names_a_dead_device_and_still_serves_the_others() {
    let (dead, alive) = (Switch::start("sw1"), Switch::start("sw2"));
    let cli = ready_to_apply(&dead);
    cli.add(&alive);
    cli.put(config("other", "sw2", &vlans(&["20 VOICE"])));
    dead.inject(Fault::Unplug);
    assert_one_error(cli.apply(), &["Device-sw1.yaml:", "Device/sw1", "spec.address", "connection"]);
    assert_eq!(alive.vlans(), ["20 VOICE"]);
}

#[test]
fn the_operator_does_not_retry_a_wrong_password_until_it_changes() {
    let cluster = Cluster::shared();
    let (switch, witness) = (Switch::start("sw1"), cluster.switch("witness"));
    cluster.apply(config("witness", "witness", &vlans(&["10 DATA"])));
    let [login, device] = switch.manifests().try_into().unwrap();
    cluster.apply(device).reports("Unresolved").saying(&["Device/sw1", "spec.credentialsRef", "\"sw1-login\""]);

    let access = cluster.apply(config("access", "sw1", &vlans(&["10 DATA"])));
    cluster.apply(secret("sw1-login", &[("username", "admin"), ("password", "not-it")]));
    cluster.device("sw1").reports("LoginRejected").saying(&["admin"]);
    for name in ["ONE", "TWO", "THREE"] {
        assert_eq!(access.intend(&vlans(&[format!("10 {name}")])).reports("LoginRejected")["phase"], "Unknown");
    }
    witness.is_read_again();
    assert_eq!((switch.stats().failed_logins, switch.writes()), (1, 0));

    cluster.apply(login);
    access.reaches("InSync");
}

#[test]
fn no_reply_panics_the_host_or_spoils_the_next_apply() {
    let steps =
        [Step::Hello, Step::Read, Step::Lock, Step::Edit, Step::Commit, Step::Confirm, Step::Unlock, Step::Save];
    let (cli, mut switches) = (Cli::default(), Vec::new());
    for step in steps {
        for effect in [Effect::Garbage, Effect::Drop, Effect::DropAfter, Effect::Refuse] {
            let name = format!("{step:?}-{effect:?}").to_lowercase();
            let switch = Switch::start(&name);
            switch.inject(Fault::At(Rule::new(step, effect)));
            cli.add(&switch);
            cli.put(config(&name, &name, &vlans(&["10 DATA"])).with("{transactional: true, writeStartup: true}"));
            switches.push(switch);
        }
    }
    let said = cli.apply().fails(&[]);
    assert!(!said.contains("panicked"), "{said}");
    for switch in &switches {
        assert!(said.lines().any(|line| line.starts_with("error") && line.contains(switch.name())), "{said}");
        switch.is_tidy();
        switch.inject(Fault::Clear);
    }
    cli.apply_with(&["--retry"]).succeeds(&[]);
    for switch in &switches {
        assert_eq!((switch.vlans(), switch.stats().unsaved), (vec!["10 DATA".to_owned()], false), "{}", switch.name());
    }
}
