//! The IOS-XE provider as a whole: releases and models, Cisco's sample, a Network as Code repository, and refusals.

use std::fs;

use linecard_e2e::{Cli, Device, Effect, Fault, Manifest, Rule, Step, Switch, config, object, port, yaml};
use linecard_lab::iosxe::{self, Model, Options, Release};
use linecard_test_support::shared;
use serde_json::{Value, json};

/// Each of these leaves lives somewhere else in one of the releases.
const MOVED_ON_ANY_DEVICE: &str = "
logging: {buffered_size: 65536}
system: {ip_domain_name: example.com}
interface_loopback: {loopbacks: [{id: 0, ipv6: {link_local_addresses: ['fe80::1']}}]}
";
const MOVED_ON_A_SWITCH: &str = "
spanning_tree: {vlans: [{id: 10, priority: 4096}]}
interface_ethernet: {ethernets: [{type: GigabitEthernet, id: 1/0/1, spanning_tree: {portfast: trunk}}]}
interface_switchport:
  ethernets: [{type: GigabitEthernet, id: 1/0/1, switchport: {mode: trunk, trunk_allowed_vlans: [12, 10, 11]}}]
";

fn families() -> Vec<String> {
    let described: Value =
        serde_json::from_str(&Cli::default().run(&["provider", "inspect", "-ojson", "bundled:iosxe"]).succeeds(&[]))
            .unwrap();
    described["families"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

/// The vendor's validator knows only 17.15, so here the lab's own schema of each release is the judge.
#[test]
fn each_release_is_written_by_its_own_paths_on_both_models() {
    let (cli, mut devices) = (Cli::default(), Vec::new());
    for model in [Model::Cat9k, Model::C8000v] {
        for release in [Release::V17_12, Release::V17_15, Release::V17_18] {
            let name = format!("{}-{}", model.name(), release.number().replace('.', "-"));
            let device = iosxe::Switch::start(&name, Options { model, release, ..Options::default() }).unwrap();
            let intent = MOVED_ON_ANY_DEVICE.to_owned() + if model == Model::Cat9k { MOVED_ON_A_SWITCH } else { "" };
            cli.write(&format!("{name}.yaml"), &linecard_lab::manifest(&device)).put(config(&name, &name, &intent));
            devices.push((device.show(), device, release));
        }
    }
    cli.converges();
    for (_, device, release) in &devices {
        let has = |node| device.show().contains(node);
        assert_eq!(has("<buffered-config>"), *release != Release::V17_12, "{}", device.name());
        assert_eq!(has("<link-local-address-container>"), *release == Release::V17_18, "{}", device.name());
        let managed = "managedFamilies: [logging, system, spanning_tree, interface_loopback, interface_ethernet, \
                       interface_switchport]";
        cli.put(config(device.name(), device.name(), "{}").with(managed));
    }
    cli.converges();
    for (before, device, _) in &devices {
        assert_eq!(&device.show(), before, "{}", device.name());
    }
}

#[test]
fn the_vendors_sample_is_read_by_every_family_and_found_as_it_is() {
    let Some(shared) = shared() else { return };
    let switch = Switch::start("sw1");
    switch.load(&fs::read_to_string(shared.join("vendors/iosxe/examples/good-all-families.xml")).unwrap()).unwrap();
    let mut intent = yaml(
        "
vlan: {vlans: [{id: 100, name: DATA}]}
interface_switchport:
  ethernets: [{type: GigabitEthernet, id: 1/0/1, switchport: {mode: trunk, trunk_allowed_vlans: '100,200-210'}}]
interface_ethernet:
  ethernets:
    - {type: GigabitEthernet, id: 1/0/3, ipv4: {access_group_in: WEB}, ospf: {process_ids: [{id: 1, areas: [0]}]}}
    - {type: GigabitEthernet, id: 1/0/4, port_channel_id: 1, port_channel_mode: active}
interface_vlan: {vlans: [{id: 100, vrf_forwarding: BLUE}]}
",
    );
    let families = families();
    for family in &families {
        intent.as_object_mut().unwrap().entry(family).or_insert(json!({}));
    }
    let cli = Cli::with(&switch);
    cli.put(config("sample", "sw1", &intent.to_string())).plan().succeeds(&[]);

    // Had a family not been read, a refusal to read it would go unnoticed.
    switch.inject(Fault::At(Rule::new(Step::Read, Effect::Refuse).touching("event")));
    cli.plan().fails(&["event_manager"]);
    assert_eq!(switch.writes(), 0);
}

#[test]
fn all_families_are_fetched_in_as_few_requests_as_one() {
    let switch = Switch::start("sw1");
    // With no VLAN in the configuration, the operational model has to be asked as well.
    switch.name_vlan(10, "DATA");
    let cli = Cli::with(&switch);
    let reads_for = |families: &[String]| {
        let mut intent: Value = families.iter().map(|family| (family.clone(), json!({}))).collect();
        intent["banner"] = json!({"motd": "hello"});
        let before = switch.stats().reads;
        cli.put(config("net", "sw1", &intent.to_string())).plan().finds_changes(&["hello"]);
        switch.stats().reads - before
    };
    // One request probes the device, and one fetches.
    assert_eq!([reads_for(&[]), reads_for(&families())], [2, 2]);
}

#[test]
fn a_sync_in_progress_is_outwaited_at_every_step() {
    let switch = Switch::start("sw1");
    for step in [Step::Read, Step::Lock, Step::Edit, Step::Commit, Step::Save] {
        switch.once(step, Effect::Busy);
    }
    let net = config("net", "sw1", "banner: {motd: hello}").with("writeStartup: true");
    Cli::with(&switch).put(net).converges();
    assert_eq!((switch.motd().as_deref(), switch.stats().saves), (Some("hello"), 1));
}

#[test]
fn what_is_referred_to_is_written_first_and_removed_last() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    let intent = "
logging: {source_interface_type: Vlan, source_interface_id: 9}
interface_vlan: {vlans: [{id: 9, vrf_forwarding: BLUE}]}
vrf: {vrfs: [{name: BLUE}]}
";
    let order_from = |first: usize| -> Vec<&str> {
        let subject = |edit: &String| ["<logging", "<Vlan", "<definition"].into_iter().find(|it| edit.contains(it));
        switch.payloads()[first..].iter().filter_map(subject).collect()
    };
    let managed = "managedFamilies: [logging, interface_vlan, vrf]";
    cli.put(config("net", "sw1", intent).with(managed)).converges();
    assert_eq!(order_from(0), ["<definition", "<Vlan", "<logging"]);
    let created = switch.payloads().len();
    cli.put(config("net", "sw1", "{}").with(managed)).converges();
    assert_eq!(order_from(created), ["<logging", "<Vlan", "<definition"]);
}

#[test]
fn losing_the_login_or_the_address_in_use_is_refused_unless_allowed() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    let readdressed = port("0/0", "ipv4: {address: 192.0.2.9, address_mask: 24}");
    for intent in [
        "aaa: {usernames: [{name: admin, privilege: 1}]}",
        &readdressed,
        &port("0/0", "ipv4: {address_dhcp: true}"),
        &port("0/0", "switchport: {enable: true}"),
    ] {
        cli.put(config("cut", "sw1", intent)).apply().fails(&["LOCKOUT", "allowLockout"]);
    }
    cli.put(config("cut", "sw1", "netconf_yang: {enable: false}")).apply().fails(&["netconf_yang"]);
    assert_eq!(switch.writes(), 0);

    cli.put(config("cut", "sw1", &readdressed).with("allowLockout: true")).apply().succeeds(&[]);
    assert!(!switch.stats().reachable);
}

#[test]
fn the_network_as_code_lab_is_applied_without_a_rewrite() {
    let Some(shared) = shared() else { return };
    let cli = Cli::default();
    let start = |name, model| Switch::start_with(name, Options { model, ..Options::default() });
    let [access, _, core, border] = &[
        start("access01", Model::Cat9k),
        start("access02", Model::Cat9k),
        start("core", Model::Cat9k),
        start("border", Model::C8000v),
    ]
    .map(|device| {
        cli.add(&device);
        device
    });
    for task in ["06-1", "06-2", "06-4", "06-5", "07-1", "07-2", "08-1", "08-3"] {
        let file = shared.join(format!("vendors/iosxe/model/examples/lab-task{task}.nac.yaml"));
        cli.write(&format!("{task}.nac.yaml"), &fs::read_to_string(file).unwrap());
    }
    // The examples name this template and do not come with it.
    fs::create_dir(cli.folder().join("tftpl")).unwrap();
    let template = "routing:\n  bgp:\n    as_number: ${BGP_AS_NUMBER}\n    neighbors:\n\
        %{ for peer in BGP_NEIGHBORS }\n      - {ip: ${peer.IP}, remote_as: ${peer.REMOTE_AS}}\n%{ endfor }\n";
    fs::write(cli.folder().join("tftpl/bgp.yaml.tftpl"), template).unwrap();

    // The examples readdress the port by which the router is reached, until it is reached by another.
    cli.plan().fails(&["LOCKOUT", "198.18.100.2"]);
    border.edit_port("1", r#"<ip nc:operation="remove"/>"#);
    let management = "<primary><address>127.0.0.1</address><mask>255.255.255.0</mask></primary>";
    border.edit_port("4", &format!("<ip><address>{management}</address></ip>"));

    cli.converges();
    assert_eq!(access.vlans(), ["10 DATA", "20 VOICE", "99 MGMT"]);
    assert_eq!(core.values("interface/Loopback/ip/address/primary/address"), ["198.51.100.10"]);
    assert_eq!(border.values("router/bgp/neighbor/id"), ["198.18.100.1", "198.18.100.5"]);
}

fn campus_envelope() -> Manifest {
    let envelope = yaml(
        "
iosxe:
  interface_groups:
    - name: TRUNK
      configuration:
        spanning_tree: {portfast: true, portfast_trunk: true}
        switchport:
          mode: trunk
          trunk_allowed_vlans: {vlans: {ids: [10], ranges: [{from: 20, to: 22}]}}
  global:
    configuration:
      dhcp: {snooping: true, snooping_vlans: {ids: [10]}}
      interfaces:
        port_channels: [{id: 1, interface_groups: [TRUNK]}]
        ethernets:
          - {type: GigabitEthernet, id: 1/0/1, port_channel_id: 1, port_channel_mode: active, interface_groups: [TRUNK]}
          - {type: GigabitEthernet, id: 1/0/2, switchport: {enable: true, mode: access, voice_vlan: 20}}
",
    );
    object("DeviceConfig", "campus", &json!({"deviceRef": {"name": "sw1"}, "source": {"inline": envelope}}).to_string())
}

#[test]
fn the_ports_of_an_envelope_are_split_among_families_and_undone_in_order() {
    let switch = Switch::start("sw1");
    let (cli, before) = (Cli::with(&switch), switch.show());
    cli.put(campus_envelope()).converges();
    let allowed = "interface/*/switchport-config/switchport/trunk/allowed/vlan-v2/vlan-choices/vlans";
    assert_eq!(switch.values(allowed), ["10,20-22", "10,20-22"]);
    assert_eq!(switch.values("interface/GigabitEthernet/channel-group/number"), ["1"]);

    let managed = "managedFamilies: [dhcp, interface_ethernet, interface_port_channel, interface_switchport]";
    cli.put(config("campus", "sw1", "{}").with(managed)).converges();
    assert_eq!(switch.show(), before);
}

#[test]
fn a_list_that_held_more_than_its_keys_can_say_is_not_put_back_without_it() {
    let switch = Switch::start("sw1");
    let rule = "<action>permit</action><protocol>ip</protocol><any/><dst-any/><ttl><eq>1</eq></ttl>";
    switch.by_hand(&linecard_e2e::native(&format!(
        "<ip><access-list><extended xmlns='http://cisco.com/ns/yang/Cisco-IOS-XE-acl'><name>R</name>\
         <access-list-seq-rule><sequence>10</sequence><ace-rule>{rule}</ace-rule></access-list-seq-rule>\
         </extended></access-list></ip>"
    )));
    let entry = "{sequence: 10, action: permit, protocol: tcp, source: {any: true}, destination: {any: true}}";
    let cli = Cli::with(&switch);
    let intent = format!("access_list_extended: {{extended: [{{name: R, entries: [{entry}]}}]}}");
    cli.put(config("net", "sw1", &intent)).plan().finds_changes(&["may lose ace-rule/ttl"]);
    cli.converges();
    cli.put(config("net", "sw1", "{}")).apply().succeeds(&["stays on the device", "ace-rule/ttl"]);
    assert!(switch.show().contains("tcp"));
}
