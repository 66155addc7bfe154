//! Taking over a network that Linecard did not configure.

use std::collections::BTreeSet;
use std::fs;

use linecard_e2e::{
    Arista, Cli, Cluster, Device, Fault, Nexus, Simulated, Sonic, Switch, assert_mentions, config, native, secret,
    vlans, yaml,
};
use linecard_test_support::shared;
use serde_json::Value;

fn sample(path: &str) -> Option<String> {
    Some(fs::read_to_string(shared()?.join("vendors").join(path)).unwrap())
}

fn import(cli: &Cli, name: &str) -> String {
    let outcome = cli.run(&["import", "-f", "manifests", name]);
    let text = outcome.stdout.clone();
    outcome.succeeds(&["driftPolicy: report"]);
    text
}

fn intent(imported: &str) -> Value {
    yaml(imported)["spec"]["source"]["inline"].take()
}

/// Each value with the names that lead to it. An entry of a list goes by its position.
fn leaves(value: &Value, path: &str) -> BTreeSet<String> {
    match value {
        Value::Object(members) => members.iter().flat_map(|(name, it)| leaves(it, &format!("{path}/{name}"))).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, it)| leaves(it, &format!("{path}/{index}"))).collect()
        }
        scalar => [format!("{path}: {scalar}")].into(),
    }
}

#[derive(Default)]
struct Expected<'a> {
    /// Some of those that are imported.
    families: &'a [&'a str],
    /// What the import must own up to.
    notes: &'a [&'a str],
    /// On the device, and not to be printed.
    secrets: Vec<String>,
    /// The ends of leaves that the sample sets to their defaults. A blank device has those already, and does not list them.
    defaults: &'a [&'a str],
}

fn assert_round_trip<D: Device>(old: &Simulated<D>, blank: &Simulated<D>, expected: Expected<'_>) {
    let cli = Cli::with(old);
    let imported = import(&cli, old.name());
    let original = intent(&imported);
    for family in expected.families {
        assert!(original.get(family).is_some(), "{family} was not imported:\n{imported}");
    }
    assert_mentions(&imported, expected.notes);
    for secret in &expected.secrets {
        assert!(old.show().contains(secret) && !imported.contains(secret), "{secret}:\n{imported}");
    }
    cli.write("imported.yaml", &imported).plan().succeeds(&["0 to add, 0 to change, 0 to delete."]);
    assert_eq!(old.writes(), 0);

    let copy = Cli::with(blank);
    copy.write("imported.yaml", &imported).converges();
    let (original, copied) = (leaves(&original, ""), leaves(&intent(&import(&copy, blank.name())), ""));
    let differing: Vec<_> = original.symmetric_difference(&copied).collect();
    let are_the_defaults = differing.iter().zip(expected.defaults).all(|(leaf, default)| leaf.ends_with(default));
    assert!(differing.len() == expected.defaults.len() && are_the_defaults, "{differing:#?}");
}

#[test]
fn iosxe_imports_to_an_empty_plan_and_to_its_own_copy() {
    let Some(sample) = sample("iosxe/examples/good-all-families.xml") else { return };
    let [old, blank] = ["sw1"; 2].map(Switch::start);
    old.by_hand(&sample);
    old.by_hand(&native("<ip><finger/></ip>"));
    let families = &["vlan", "vrf", "bgp", "ospf", "route_map", "access_list_extended", "interface_switchport"];
    let notes = &[
        "$secretKeyRef",
        "aaa.usernames[name=ops]\n",
        "snmp_server.snmp_communities[name=(secret)]",
        "system: native/ip/finger\n",
    ];
    let secrets = old.values("username/secret/secret");
    assert_eq!(secrets.len(), 2);
    let defaults = &["/clock/timezone_offset_minutes: 0", "/logging/trap_severity: \"informational\""];
    assert_round_trip(&old, &blank, Expected { families, notes, secrets, defaults });
    assert_eq!(blank.values("username/name"), ["admin"]);
}

#[test]
fn nxos_imports_to_an_empty_plan_and_to_its_own_copy() {
    let Some(sample) = sample("nxos/model/examples/vxlan-fabric/derived/leaf01.dme.json") else { return };
    let [old, blank] = ["sw1"; 2].map(Nexus::start);
    for operation in sample.parse::<Value>().unwrap()["operations"].as_array().unwrap() {
        old.post(operation["path"].as_str().unwrap(), &operation["body"].to_string()).unwrap();
    }
    old.set("sys/userext/role-auditors", "aaaRole", "name: auditors");
    let notes = &["system: aaaUserEp/aaaRole\n"];
    let families = &["feature", "vlan", "vrf", "bgp", "ospf", "evpn", "interface_nve"];
    let defaults = &["/mtu: 1500", "/system/mtu: 9216"];
    assert_round_trip(&old, &blank, Expected { families, notes, defaults, ..Expected::default() });
}

#[test]
fn eos_imports_to_an_empty_plan_and_to_its_own_copy() {
    let Some(sample) = sample("eos/samples/cli/avd-dc1-leaf1a.cfg") else { return };
    let [old, blank] = ["sw1"; 2].map(Arista::start);
    // The switch keeps its own address and account, and does not simulate the rest of these.
    let sample = sample.replace("username admin privilege 15 role network-admin nopassword\n", "");
    let left_out = ["interface Management1", "daemon TerminAttr", "transceiver ", "router bfd"];
    let sections = sample.split("\n!\n").filter(|section| !left_out.iter().any(|it| section.starts_with(it)));
    sections.for_each(|section| old.by_hand(section));
    let secrets: Vec<_> =
        sample.lines().filter_map(|line| Some(line.split_once(" password 7 ")?.1.to_owned())).collect();
    assert!(!secrets.is_empty());
    let families = &["vlan", "interface_ethernet", "mlag_configuration"];
    assert_round_trip(
        &old,
        &blank,
        Expected { families, notes: &["local_users[name=ansible]"], secrets, defaults: &[] },
    );
}

#[test]
fn sonic_imports_to_an_empty_plan_and_to_its_own_copy() {
    let Some(sample) = sample("sonic/samples/config_db-metal-stack-leaf.json") else { return };
    let [old, blank] = ["sw1"; 2].map(Sonic::start);
    old.load(&sample).unwrap();
    // The same ports, with nothing on them, and without the banner that the sample's release did not come with.
    let mut bare: Value = blank.show().parse().unwrap();
    bare.as_object_mut().unwrap().remove("BANNER_MESSAGE");
    bare["PORT"] = sample.parse::<Value>().unwrap()["PORT"].take();
    for port in bare["PORT"].as_object_mut().unwrap().values_mut() {
        port.as_object_mut().unwrap().retain(|field, _| ["lanes", "speed"].contains(&field.as_str()));
    }
    blank.load(&bare.to_string()).unwrap();
    let (families, notes) = (&["vlan", "interface_ethernet"], &["No key models", "MGMT_PORT"]);
    assert_round_trip(&old, &blank, Expected { families, notes, ..Expected::default() });
}

#[test]
fn an_entry_that_cannot_be_created_without_its_secret_is_left_out_and_the_one_around_it_is_not() {
    let [old, blank] = ["sw1"; 2].map(Arista::start);
    old.by_hand("tacacs-server host 192.0.2.7 key 7 0822455D0A16\ntacacs-server host 192.0.2.8");
    old.by_hand("snmp-server host 192.0.2.9 version 2c trap-word");
    old.by_hand("interface Ethernet1\n   no switchport\n   ip ospf message-digest-key 5 md5 7 121A0C041104");
    let secrets = ["0822455D0A16", "trap-word", "121A0C041104"].map(str::to_owned).into();
    let notes = &["ospf_message_digest_keys[id=5]: it could not be created", "host: \"192.0.2.8\""];
    assert_round_trip(
        &old,
        &blank,
        Expected { families: &["aaa", "interface_ethernet"], notes, secrets, defaults: &[] },
    );
    assert!(blank.show().contains("interface Ethernet1\n   no switchport"), "{}", blank.show());
}

#[test]
fn text_that_yaml_would_misread_and_a_quoted_password_are_handled() {
    let switch = Switch::start("sw1");
    for (id, name) in [(2, "on"), (3, "010"), (4, "1_000"), (5, "1.10")] {
        switch.name_vlan(id, name);
    }
    let password = switch.login().password;
    switch.set_motd(&format!("log in with {password}"));
    let database = "<snooping><database><url>ftp://noc:hunter2@192.0.2.9/db</url></database></snooping>";
    switch
        .by_hand(&native(&format!(r#"<ip><dhcp><snooping-conf xmlns=":dhcp">{database}</snooping-conf></dhcp></ip>"#)));
    let cli = Cli::with(&switch);
    let imported = import(&cli, "sw1");
    assert!(!imported.contains("hunter2") && imported.contains("#   dhcp.snooping_database_url"), "{imported}");
    assert!(!imported.contains(&password) && imported.contains("#   banner.motd"), "{imported}");
    cli.write("imported.yaml", &imported).plan().succeeds(&["in sync"]);
}

#[test]
fn many_devices_go_to_a_file_each_and_one_that_is_down_stops_no_other() {
    let (cli, switches) = (Cli::default(), ["sw1", "sw2", "sw3"].map(Switch::start));
    for switch in &switches {
        switch.name_vlan(10, &switch.name().to_uppercase());
        cli.add(switch);
    }
    switches[1].inject(Fault::Unplug);
    let import = |more: &[&str]| cli.run(&[&["import", "-f", "manifests", "--out", "intent"], more].concat());
    import(&["--families", "vlna"]).fails(&["\"vlan\"?"]);
    import(&["--families", "vlan"]).fails(&["Device/sw2: spec.address", "default/sw3: imported 1 family"]);
    let read = |name| fs::read_to_string(cli.folder().join(format!("intent/default_{name}.yaml")));
    assert_eq!(intent(&read("sw3").unwrap()), yaml(&vlans(&["10 SW3"])));
    assert!(read("sw2").is_err());
    import(&["sw1"]).fails(&["default_sw1.yaml is there already"]);

    switches[1].inject(Fault::Clear);
    switches[2].name_vlan(10, "LATER");
    import(&["--families", "vlan"]).succeeds(&["skipped 2 devices", "default/sw2: imported 1 family"]);
    assert_eq!(
        ["sw2", "sw3"].map(|name| intent(&read(name).unwrap())),
        ["10 SW2", "10 SW3"].map(|it| yaml(&vlans(&[it])))
    );
}

#[test]
fn from_a_cluster_it_hides_what_intent_takes_from_a_secret_and_the_operator_writes_nothing() {
    let cluster = Cluster::shared();
    let (switch, other) = (cluster.switch("sw1"), cluster.switch("other"));
    cluster.device("sw1").label("{site: delft}");
    cluster.apply(secret("words", &[("motd", "hush")]));
    cluster.apply(config("motd", "sw1", "banner: {motd: {$secretKeyRef: {name: words, key: motd}}}")).reaches("InSync");
    switch.name_vlan(10, "no");
    switch.by_hand(&native("<hostname>old</hostname>"));
    let writes = switch.writes();

    let outcome = cluster.linecard(&["import", "-l", "site=delft"]);
    let imported = outcome.stdout.clone();
    outcome.succeeds(&["hostname: old", "#   banner.motd"]);
    assert!(!imported.contains("hush") && !imported.contains(&format!("{}-imported", other.name())), "{imported}");
    cluster.kubectl_apply(&imported).succeeds(&[]);
    cluster.object("DeviceConfig", "sw1-imported").reaches("InSync");
    assert_eq!(switch.writes(), writes);
}
