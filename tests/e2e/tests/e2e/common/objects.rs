//! Typed objects: their order, their faults, their drift and their deletion.

use linecard_e2e::{
    Cli, Cluster, Device, Manifest, Step, Switch, assert_mentions, config, config_map, object, secret, vlans,
};
use linecard_test_support::repo_root;
use rand::seq::SliceRandom;

use super::{EOS, IOSXE, NXOS, SONIC, differing, typed};

fn as_stream(manifests: &[Manifest]) -> String {
    manifests.iter().map(|manifest| format!("---\n{}\n", manifest.0)).collect()
}

fn fifty_shuffled() -> Vec<Manifest> {
    let mut manifests = IOSXE.leaf();
    let vlan = |id: usize| typed("VLAN", &format!("vlan-{id}"), &format!("id: {id}"));
    manifests.extend((100..150 - manifests.len()).map(vlan));
    manifests.shuffle(&mut rand::rng());
    manifests
}

fn applied(cluster: &Cluster, manifests: &[Manifest]) {
    cluster.kubectl_apply(&as_stream(manifests)).succeeds(&[]);
    manifests.iter().for_each(|it| drop(cluster.object(it.kind(), it.name()).reaches("InSync")));
}

#[test]
fn fifty_objects_in_any_order_converge_in_a_few_runs_on_one_session_and_all_go_again() {
    let cluster = Cluster::alone();
    let (switch, manifests) = (cluster.switch("leaf1"), fifty_shuffled());
    let began = switch.show();
    cluster.device("leaf1").reaches("Ready");
    applied(&cluster, &manifests);
    let runs = switch.steps().into_iter().filter(|step| *step == Step::Unlock).count();
    println!("{runs} locks were taken");
    assert!(runs <= 16 && switch.stats().logins == 1, "{runs} locks: {:?}", switch.stats());

    manifests.iter().for_each(|it| _ = cluster.object(it.kind(), it.name()).delete());
    manifests.iter().for_each(|it| cluster.object(it.kind(), it.name()).goes());
    assert_eq!(differing(&began, &switch.show()), [""; 0]);
}

#[test]
fn deleting_their_device_namespace_or_definition_sends_no_write() {
    let cluster = Cluster::alone();
    let (switch, leaf) = (cluster.switch("leaf1"), IOSXE.leaf());
    applied(&cluster, &leaf);
    let writes = switch.writes();

    for kind in ["vlans", "bgppeers"] {
        let (name, file) = (format!("crd/{kind}.linecard.dev"), repo_root().join(format!("crds/{kind}.yaml")));
        cluster.kubectl(&["delete", &name, "--timeout=90s"]).succeeds(&[]);
        cluster.kubectl(&["create", "--filename", file.to_str().unwrap()]).succeeds(&[]);
        cluster.kubectl(&["wait", "--for=condition=Established", &name]).succeeds(&[]);
    }
    cluster.object("Interface", "gateway").reports("WaitingForReference");
    cluster.device("leaf1").delete().goes();
    cluster.object("Interface", "gateway").delete().goes();

    let switch = cluster.add(switch);
    cluster.object("Interface", "trunk").reaches("InSync");
    cluster.object("Namespace", cluster.namespace()).delete().goes();
    assert_eq!(switch.writes(), writes);
}

#[test]
fn an_object_waits_for_what_it_names_and_what_is_named_waits_to_go() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("leaf1");
    let gateway =
        cluster.apply(typed("Interface", "gateway", "name: Vlan10\ntype: RoutedVLAN\nvlanRef: {name: staff}"));
    let peer = cluster.apply(typed("BGPPeer", "spine", "address: 192.0.2.1\nasNumber: 65000"));
    let waiting = gateway.reports("WaitingForReference").saying(&["spec.vlanRef", "VLAN/staff"]);
    peer.reports("WaitingForReference").saying(&["a BGP"]);
    assert_eq!((waiting["phase"].as_str(), switch.writes()), (Some("Pending"), 0));

    let vlan = cluster.apply(typed("VLAN", "staff", "id: 10\nname: STAFF"));
    gateway.reaches("InSync");
    vlan.reaches("InSync");
    vlan.delete().reports("InUse").saying(&["Interface/gateway"]);
    assert_eq!(switch.vlans(), ["10 STAFF"]);
    gateway.delete().goes();
    vlan.goes();
    assert_eq!(switch.vlans(), [""; 0]);
}

#[test]
fn a_vlan_outlasts_the_ports_that_carry_it_though_they_do_not_wait_for_it() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("leaf1");
    let port = |number: u8, switchport: &str| {
        let spec = format!("name: GigabitEthernet1/0/{number}\ntype: Physical\nswitchport: {{{switchport}}}");
        let port = cluster.apply(typed("Interface", &format!("port-{number}"), &spec));
        port.reaches("InSync");
        port
    };
    let access = port(1, "mode: Access, accessVlan: 10");
    port(2, "mode: Trunk, allowedVlans: [20, 30]");
    let vlan = |name: &str, id: u16| cluster.apply(typed("VLAN", name, &format!("id: {id}\nname: V{id}")));
    let [staff, guest, unused, twin, _] =
        [("staff", 10), ("guest", 20), ("unused", 40), ("twin", 30), ("other-twin", 30)].map(|(name, id)| {
            let vlan = vlan(name, id);
            vlan.reaches("InSync");
            vlan
        });

    staff.delete().reports("InUse").saying(&["Interface/port-1"]);
    guest.delete().reports("InUse").saying(&["Interface/port-2"]);
    unused.delete().goes();
    twin.delete().goes();
    assert_eq!(switch.vlans(), ["10 V10", "20 V20", "30 V30"]);

    access.delete().goes();
    staff.goes();
    port(2, "mode: Trunk, allowedVlans: [30]");
    guest.goes();
    assert_eq!(switch.vlans(), ["30 V30"]);
}

#[test]
fn an_edit_that_is_not_written_does_not_reach_the_device_through_what_names_it() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("leaf1");
    cluster.apply(typed("VRF", "red", "name: RED")).reaches("InSync");
    let spec = "prefix: 192.0.2.0/24\nvrfRef: {name: red}\nnextHops: [{address: 198.51.100.1}]";
    let route = cluster.apply(typed("StaticRoute", "out", spec));
    route.reaches("InSync");
    let before = switch.show();

    cluster.apply(typed("VRF", "red", "name: BLUE\ndryRun: true"));
    route.reports("WaitingForReference").saying(&["VRF/red, which is a dry run"]);
    cluster.apply(typed("VRF", "red", "name: RED"));
    route.reaches("InSync");
    cluster.apply(typed("VRF", "red", "name: BLUE\nvni: 100"));
    route.reports("WaitingForReference").saying(&["VRF/red, which has a fault"]);
    assert_eq!(switch.show(), before);
}

#[test]
fn sonic_does_not_open_a_filtered_peer_for_want_of_a_policy() {
    let switch = (SONIC.start)("leaf1");
    let cli = Cli::with(&switch);
    let peer = "address: 192.0.2.1\nasNumber: 65001\naddressFamilies:\n  ipv4Unicast:\n    enabled: true";
    let statement = "{sequence: 10, actions: {routeDisposition: RejectRoute}}";
    cli.put(typed("BGP", "own", "asNumber: 65000\nrouterId: 198.51.100.1"));
    cli.put(typed("RoutingPolicy", "none", &format!("name: NONE\nstatements: [{statement}]")));
    cli.put(typed("BGPPeer", "spine", &format!("{peer}\n    importPolicyRef: {{name: none}}"))).converges();
    let before = switch.show();
    cli.put(typed("BGPPeer", "spine", peer)).apply().fails(&["the peer is filtered by NONE"]);
    assert_eq!(switch.show(), before);
}

#[test]
fn faults_drift_and_conflicts_are_told_in_the_objects_own_terms() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("leaf1");
    let vlan =
        cluster.apply(typed("VLAN", "staff", "id: 10\nname: STAFF\ndriftPolicy: report\ndriftDetectInterval: 1s"));
    vlan.reaches("InSync");
    cluster
        .apply(config("then-native", "leaf1", &vlans(&["10 OTHER"])))
        .reaches("Conflict")
        .saying(&["VLAN/staff is older"]);
    switch.name_vlan(10, "BY-HAND");
    assert_mentions(vlan.reaches("Drifted").text_of("vlan", "driftSummary"), &["observed spec.name", "BY-HAND"]);

    let long = format!("name: {}", "R".repeat(40));
    cluster.apply(typed("VRF", "long", &long)).reaches("Failed").saying(&["VRF/long: spec"]);
    cluster.apply(typed("VRF", "red", "name: RED\nvni: 100")).reaches("Failed").saying(&["VRF/red: spec.vni", "iosxe"]);
    assert!(!switch.show().contains("RED"));
}

#[test]
fn nonsense_is_refused_at_admission() {
    let cluster = Cluster::shared();
    cluster.apply(typed("VLAN", "fixed", "id: 10"));
    let rule = "{sequence: 1, action: Deny, sourceAddress: 0.0.0.0/0, destinationAddress";
    for (manifest, said) in [
        (typed("VLAN", "a", "id: 4095"), "4094"),
        (typed("VLAN", "fixed", "id: 10").with("deviceRef: {name: other}"), "cannot change"),
        (typed("Interface", "a", "name: Lo0\ntype: Loopback\nswitchport: {mode: Access}"), "only a Physical"),
        (
            typed("Interface", "a", "name: E1\ntype: Physical\nswitchport: {mode: Trunk, accessVlan: 2}"),
            "no accessVlan",
        ),
        (typed("Interface", "a", "name: E1\ntype: Physical\nipv4: {addresses: [300.0.0.1/24]}"), "prefix length"),
        (typed("Interface", "a", "name: E1.5\ntype: Subinterface\nencapsulation: {tag: 5}"), "a parentInterfaceRef"),
        (typed("BGP", "a", "asNumber: 0\nrouterId: 192.0.2.1"), "asNumber"),
        (typed("StaticRoute", "a", "prefix: '::/0'\nnextHops: [{address: 192.0.2.1}]"), "family"),
        (typed("AccessControlList", "a", &format!("name: A\nentries: [{rule}: '::/0'}}]")), "all IPv4"),
        (
            typed(
                "AccessControlList",
                "a",
                &format!("name: A\nentries: [{rule}: 0.0.0.0/0, sourcePort: {{from: 1}}}}]"),
            ),
            "TCP",
        ),
        (typed("EVPNInstance", "a", "vni: 1\ntype: Bridged"), "needs a vlanRef"),
        (typed("Banner", "a", "message: {}"), "one of inline"),
        (typed("SNMP", "a", "communities: [{group: ro}]"), "one of name and nameFrom"),
    ] {
        cluster.kubectl_apply(&manifest.0.to_string()).exits(1, &[said]);
    }
}

#[test]
fn one_bundle_puts_one_vlan_on_four_vendors() {
    let cli = Cli::default();
    let switches = ((IOSXE.start)("a"), (NXOS.start)("b"), (EOS.start)("c"), (SONIC.start)("d"));
    cli.add(&switches.0);
    cli.add(&switches.1);
    cli.add(&switches.2);
    cli.add(&switches.3);
    let template = "{spec: {model: Common, source: {inline: {vlans: [{id: 10, name: STAFF}]}}}}";
    cli.put(object("ConfigBundle", "staff", &format!("selector: {{}}\ntemplate: {template}"))).converges();
    assert!(
        [switches.0.show(), switches.1.show(), switches.2.show(), switches.3.show()]
            .iter()
            .all(|it| it.contains("STAFF"))
    );
}

#[test]
fn files_take_typed_objects_with_their_secrets_and_name_each_fault_by_line() {
    let switch = Switch::start("leaf1");
    let cli = Cli::with(&switch);
    let key = "{secretKeyRef: {name: keys, key: one}}";
    cli.put(secret("keys", &[("one", "planted-secret")])).put(config_map("texts", "motd", "Welcome"));
    cli.put(typed("User", "noc", &format!("username: noc\npassword: {key}\nroles: [{{name: network-admin}}]")));
    cli.put(typed("SNMP", "agent", &format!("communities: [{{nameFrom: {key}}}]")));
    cli.put(typed("Banner", "hello", "message: {configMapRef: {name: texts, key: motd}}"));
    assert!(!cli.converges().contains("planted"));
    assert_mentions(&switch.show(), &["Welcome", "planted-secret", "noc"]);

    let head =
        "apiVersion: linecard.dev/v1alpha1\nkind: Interface\nmetadata: {name: a}\nspec:\n  deviceRef: {name: leaf1}";
    for (rest, said) in [
        ("vrf: RED", "port.yaml:8"),
        ("vrfRef: {name: red}", "waits for VRF/red"),
        ("vrfRef: red", "expected only the name of a VRF"),
        ("mtu: 3", "spec.mtu"),
        ("dryrun: true", r#"did you mean "dryRun""#),
    ] {
        cli.write("port.yaml", &format!("{head}\n  name: Vlan5\n  type: RoutedVLAN\n  {rest}\n"))
            .validate()
            .fails(&[said]);
    }
}

#[test]
fn iosxe_gets_the_digest_of_a_public_key_and_takes_only_rsa() {
    let switch = Switch::start("leaf1");
    let cli = Cli::with(&switch);
    cli.put(typed("User", "noc", "username: noc\nsshPublicKey: {secretKeyRef: {name: keys, key: noc}}"));
    cli.put(secret("keys", &[("noc", "ssh-rsa AAAAB3NzaC1yc2EAAAADAQAB noc@example.com\n")])).converges();
    // As `base64 -d | md5sum` gives it.
    assert_mentions(&switch.show(), &["<key-hash-value>A5613DAC36241BD08D9A5C05A1ED602A<"]);
    cli.put(secret("keys", &[("noc", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5")]));
    cli.validate().fails(&["spec.sshPublicKey", "only an ssh-rsa key"]);
}

#[test]
fn routing_stays_on_under_a_route_that_may_not_be_removed() {
    let switch = Switch::start("leaf1");
    let cli = Cli::with(&switch);
    let route = "staticRoutes: [{prefix: 0.0.0.0/0, nextHops: [{address: 192.0.2.1}]}]";
    let common = |more: &str| config("net", "leaf1", &format!("vlans: [{{id: 10}}]\n{more}")).with("model: Common");
    cli.put(common(route)).converges();
    let before = switch.show();
    cli.put(common("")).apply().fails(&["could lock Linecard out", "static_route failed, and may still use"]);
    assert_eq!(switch.show(), before);
}
