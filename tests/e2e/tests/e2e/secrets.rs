//! Secrets reach the device and nothing else, and neither drift for ever nor miss a rotation.

use std::{fs, io};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;
use linecard_api::Kind;
use linecard_e2e::{
    Cli, Cluster, Device, Effect, Fault, Manifest, Rule, Step, Switch, assert_mentions, config, native, secret, until,
    until_eq,
};
use serde_json::Value;

/// Every planted value starts so, and nothing else does.
const PLANTED: &str = "pl4nted";
const KEY: &str = "snmp-server/user/names/v3/auth-config/password";

const POLLER: &str = "
snmp_server:
  users:
    - name: poller
      group: monitoring
      v3_authentication:
        algorithm: sha
        password: {$secretKeyRef: {name: snmp, key: password}}
";

/// A secret as the key of a list, and one in a leaf that no schema calls secret.
const MORE_SECRETS: &str = "
  community:
    - name: {$secretKeyRef: {name: snmp, key: community}}
      ro: true
banner:
  motd: {$secretKeyRef: {name: snmp, key: motd}}
";

fn planted(round: u32) -> Manifest {
    let [password, community, motd] =
        ["password", "community", "<motd>&"].map(|key| format!("{PLANTED}-{key}-{round}"));
    secret("snmp", &[("password", &password), ("community", &community), ("motd", &motd)])
}

fn everything_secret() -> Manifest {
    config("net", "sw1", &format!("{}{MORE_SECRETS}", POLLER.trim_end()))
}

/// Secrets that Linecard is never told of, and finds on the device.
fn plant_by_hand(switch: &Switch) {
    let community = format!(r#"<community-config xmlns=":snmp"><name>{PLANTED}-by-hand</name></community-config>"#);
    switch.by_hand(&native(&format!("<snmp-server>{community}</snmp-server>")));
    switch.set_motd(&format!("{PLANTED}-earlier-motd"));
}

#[track_caller]
fn assert_clean(place: &str, text: &str, switch: &Switch) {
    for needle in [PLANTED, &switch.login().password] {
        let leak = text.lines().find(|line| line.contains(needle));
        assert_eq!(leak, None, "a secret is in {place}");
    }
}

fn unpacked(ledger: &Value) -> String {
    let packed = BASE64_STANDARD.decode(ledger["spec"]["data"].as_str().unwrap()).unwrap();
    io::read_to_string(GzDecoder::new(packed.as_slice())).unwrap()
}

#[test]
fn a_planted_secret_is_in_no_object_event_or_log() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    plant_by_hand(&switch);
    let search = || {
        for kind in Kind::all().map(|kind| kind.name).chain(["Event", "ConfigMap"]) {
            assert_clean(kind, &format!("{:#}", Value::from(cluster.list(kind))), &switch);
        }
        let ledger = unpacked(&cluster.object("DeviceLedger", "sw1").get());
        assert_clean("the ledger", &ledger, &switch);
        assert_clean("the log", &cluster.operator_log(), &switch);
        ledger
    };

    cluster.apply(planted(1));
    let net = cluster.apply(everything_secret().with("{dryRun: true, driftPolicy: report}"));
    assert_mentions(net.reaches("Planned").text_of("banner", "plan"), &["motd"]);
    search();

    // The device echoes the command that it refuses.
    switch.once(Step::Edit, Effect::Refuse);
    net.edit("dryRun: false").reports("Refused").saying(&["motd"]);
    net.sync().reaches("InSync");
    assert_mentions(&switch.show(), &["pl4nted-community-1", "pl4nted-&lt;motd&gt;&amp;-1"]);

    switch.set_motd(&format!("{PLANTED}-drifted-motd"));
    net.reaches("Drifted");
    cluster.apply(config("rival", "sw1", "banner: {motd: rival}")).reaches("Conflict");
    assert_mentions(&search(), &["snmp_server"]);

    cluster.apply(planted(2));
    until_eq(|| switch.values("snmp-server/community-config/name"), ["pl4nted-by-hand", "pl4nted-community-2"]);
    net.reaches("InSync");
    net.intend("{banner: {}, snmp_server: {}}").reaches("InSync");
    search();
}

#[test]
fn a_planted_secret_is_in_no_plan_rendering_or_state_file() {
    let switch = Switch::start("sw1");
    plant_by_hand(&switch);
    let cli = Cli::with(&switch);
    cli.put(planted(1)).put(everything_secret());
    let mut said = [cli.render(&[]), cli.render(&["--blame"])].map(|it| it.succeeds(&["motd", "poller"])).concat();
    said += &cli.plan().finds_changes(&["banner.motd", "poller"]);
    switch.inject(Fault::At(Rule::new(Step::Edit, Effect::Refuse).times(2)));
    said += &cli.apply().fails(&["Device refused"]);
    said += &cli.converges();
    said += &cli.put(planted(2)).converges();
    let unfit = secret("snmp", &[("password", "pl4nted\nend"), ("community", PLANTED), ("motd", PLANTED)]);
    said += &cli.put(unfit).apply().fails(&["v3_authentication.password"]);
    assert_clean("the output", &said, &switch);
    for file in fs::read_dir(cli.folder().join("state")).unwrap() {
        let bytes = fs::read(file.unwrap().path()).unwrap();
        let text = io::read_to_string(GzDecoder::new(&bytes[..]))
            .unwrap_or_else(|_| String::from_utf8(bytes.clone()).unwrap());
        assert_clean("the state", &text, &switch);
    }
}

#[test]
fn a_secret_that_reads_back_hashed_is_written_only_when_it_or_the_hash_changes() {
    let cluster = Cluster::alone();
    let switch = cluster.switch("sw1");
    cluster.apply(planted(1));
    let net = cluster.apply(config("net", "sw1", POLLER));
    net.reaches("InSync");
    let first = switch.values(KEY);
    assert!(first.len() == 1 && !first[0].contains(PLANTED), "{first:?}");

    // A new operator has to recognise the fingerprints that the last one made.
    cluster.start_operator(&[]);
    switch.is_left_alone();

    cluster.apply(planted(2));
    let rotated = until("the key is rotated", || switch.values(KEY), |key| *key != first);
    net.until("has a new revision", |status| status["revisionRef"]["name"] == "net-v2");

    switch.load(&switch.show().replace(&rotated[0], &first[0])).unwrap();
    until_eq(|| switch.values(KEY), rotated);
    switch.is_read_again();
    assert_eq!(switch.writes(), 3);
}

#[test]
fn a_hash_that_the_device_holds_is_not_written_and_another_is_written_once() {
    let noc = |hash| {
        config("users", "sw1", &format!("aaa: {{usernames: [{{name: noc, secret: '{hash}', secret_encryption: 9}}]}}"))
    };
    let switch = Switch::start("sw1");
    switch.by_hand(&native("<username><name>noc</name><secret><encryption>9</encryption><secret>$9$salt$first</secret></secret></username>"));
    let cli = Cli::with(&switch);
    cli.put(noc("$9$salt$first")).converges();
    assert_eq!(switch.writes(), 0);
    cli.put(noc("$9$salt$second")).converges();
    cli.apply().succeeds(&[]);
    assert_eq!(switch.writes(), 1);
}

#[test]
fn a_secret_for_a_user_with_a_password_is_refused_and_the_user_stays() {
    let switch = Switch::start("sw1");
    switch.by_hand(&native("<username><name>noc</name><password><encryption>7</encryption><password>020507550A</password></password></username>"));
    let before = switch.show();
    let cli = Cli::with(&switch);
    cli.put(config("users", "sw1", &format!("aaa: {{usernames: [{{name: noc, secret: {PLANTED}-secret}}]}}")));
    assert_clean("the output", &cli.apply().fails(&["both a user password and a user secret"]), &switch);
    assert_eq!(switch.show(), before);
}
