//! Which certificates are believed, as a user meets it.

use std::process::Command;

use linecard_e2e::{Cli, Cluster, Device, Fault, Nexus, Outcome, config_map, linecard, vlans, yaml};
use linecard_lab::Identity;

use super::native;

#[test]
fn a_certificate_is_checked_before_the_password_is_sent() {
    let switch = Nexus::start("nx1");
    let Identity::Certificate { pem, pin } = switch.login().identity else { panic!("it has no certificate") };
    let cli = Cli::with(&switch);
    cli.put(native(&vlans(&["10 DATA"]))).put(config_map("authority", "ca.crt", &pem));
    let plan = |tls: &str| {
        let mut device = switch.manifests().remove(1);
        device.0["spec"]["tls"] = yaml(tls);
        cli.put(device).plan()
    };
    plan("{}").fails(&["Device/nx1", "spec.tls", &pin]);
    plan("{ca: {configMapRef: {name: authority}}, serverName: other}").fails(&["spec.tls", "other"]);
    assert_eq!(switch.steps(), []);
    plan("{ca: {configMapRef: {name: authority}}}").finds_changes(&["2 to add"]);
    plan("{insecure: true}").finds_changes(&["2 to add"]);
}

#[test]
fn a_changed_certificate_stops_the_operator_until_it_is_pinned() {
    let cluster = Cluster::shared();
    let switch = cluster.add(Nexus::start("nx1"));
    let net = cluster.apply(native(&vlans(&["10 DATA"])));
    net.reaches("InSync");
    switch.inject(Fault::ChangeHostKey);
    switch.inject(Fault::DropSessions);
    let (device, pin) = (cluster.device("nx1"), switch.login().fingerprint());
    device.reports("UntrustedCertificate").saying(&[&pin]);

    net.intend(&vlans(&["10 VOICE"])).reaches("Unknown");
    device.edit(&format!("tls: {{pin: '{pin}'}}"));
    net.reaches("InSync");
    assert_eq!(switch.vlans(), ["1 default", "10 VOICE"]);
}

#[test]
fn a_repository_is_reached_without_checks_only_when_that_is_asked_for() {
    let (switch, cli) = (Nexus::start("nx1"), Cli::default());
    let login = switch.login();
    cli.write("devices.yaml", &format!("nxos: {{devices: [{{name: nx1, url: 'https://{}'}}]}}", login.address));
    cli.write("global.yaml", "nxos: {global: {configuration: {system: {hostname: leaf}}}}");
    let apply = |password: &str, insecure: &str| {
        let mut command = Command::new(linecard());
        command.args(["apply", "-f", "manifests", "--state", "state"]).current_dir(cli.folder());
        command.envs([("NXOS_USERNAME", &*login.username), ("NXOS_PASSWORD", password), ("NXOS_INSECURE", insecure)]);
        Outcome::from(command.output().unwrap())
    };
    apply(&login.password, "").fails(&["devices.yaml", &login.fingerprint()]);
    assert!(!apply("not-this", "true").fails(&["devices.yaml", "login"]).contains("not-this"));
    assert_eq!(switch.stats().failed_logins, 1);
    apply(&login.password, "true").succeeds(&["applied"]);
    assert_eq!(switch.value("sys", "name").unwrap(), "leaf");
}
