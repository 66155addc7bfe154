//! Defaults and groups beneath a config.

use linecard_e2e::{Cli, Cluster, Device, Manifest, Switch, config, config_map, object, secret, until_eq, vlans, yaml};

fn layer(kind: &str, name: &str, intent: &str) -> Manifest {
    let layer = object(kind, name, &format!("source: {{inline: {}}}", yaml(intent)));
    if kind == "ConfigDefaults" { layer } else { layer.with("selector: {}") }
}

fn ports(settings: &str) -> Manifest {
    let spec = "{selector: {}, family: interface_ethernet, list: ethernets}";
    object("InterfaceGroupConfig", "ports", spec)
        .with("interfaces: [{type: GigabitEthernet, id: 1/0/1}, {type: GigabitEthernet, id: 1/0/2}]")
        .with(&format!("settings: {settings}"))
}

fn descriptions(switch: &Switch) -> Vec<String> {
    switch.values("interface/GigabitEthernet/description").split_off(1)
}

#[test]
fn each_layer_wins_over_those_beneath_it_and_blame_says_which_did() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    // Layer n describes port n and every port after it.
    let from = |first: u32, text: &str| {
        let entries: Vec<_> =
            (first..=5).map(|port| format!("{{type: GigabitEthernet, id: 1/0/{port}, description: {text}}}")).collect();
        format!("interface_ethernet: {{ethernets: [{}]}}", entries.join(", "))
    };
    let later_ports: Vec<_> = (3..=5).map(|port| format!("{{type: GigabitEthernet, id: 1/0/{port}}}")).collect();
    cli.put(layer("ConfigDefaults", "all", &from(1, "defaults")))
        .put(layer("DeviceGroupConfig", "access", &from(2, "group")))
        .put(ports("{description: ports}").with(&format!("interfaces: [{}]", later_ports.join(", "))))
        .put(object("ConfigTemplate", "base", &format!("template: {:?}", from(4, "template"))))
        .put(config("own", "sw1", &from(5, "config")).with("source: {templateRef: {name: base}}"));

    let blame = cli.render(&["--blame"]).succeeds(&[]);
    for (value, origin) in [
        ("defaults", "defaults: ConfigDefaults/all"),
        ("group", "device group: DeviceGroupConfig/access"),
        ("ports", "interface group: InterfaceGroupConfig/ports"),
        ("template", "template: ConfigTemplate/base"),
        ("config", "config: DeviceConfig/own"),
    ] {
        let line = blame.lines().find(|line| line.contains(&format!("description: \"{value}\"")));
        assert!(line.is_some_and(|line| line.contains(origin)), "{origin}:\n{blame}");
    }
    cli.converges();
    assert_eq!(descriptions(&switch), ["defaults", "group", "ports", "template", "config"]);
}

#[test]
fn render_merges_by_key_settles_ties_and_keeps_to_the_managed_families() {
    let switch = Switch::start("sw1");
    let cli = Cli::with(&switch);
    cli.put(layer("ConfigDefaults", "all", &(vlans(&["10 LOW", "20 LOW", "30 LOW"]) + "banner: {motd: unmanaged}")))
        .put(layer("DeviceGroupConfig", "a", &vlans(&["10 A", "20 A"])))
        .put(layer("DeviceGroupConfig", "b", &vlans(&["10 B", "20 B"])))
        .put(layer("DeviceGroupConfig", "0", &vlans(&["20 URGENT"])).with("priority: 1"))
        .put(layer("DeviceGroupConfig", "z", &vlans(&["10 CORE"])).with("selector: {matchLabels: {tier: core}}"))
        .put(config("own", "sw1", "vlan: {vlans: [{id: 30, shutdown: true}]}"));

    let expected = "vlan: {vlans: [{id: 10, name: B}, {id: 20, name: URGENT}, {id: 30, name: LOW, shutdown: true}]}";
    assert_eq!(yaml(&cli.render(&[]).succeeds(&[])), yaml(expected));
}

#[test]
fn unset_removes_an_inherited_value_or_entry() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    cluster.apply(layer("DeviceGroupConfig", "access", &vlans(&["10 DATA", "20 VOICE", "30 MGMT"])));
    let own = cluster.apply(config("own", "sw1", "{}").with("managedFamilies: [vlan]"));
    until_eq(|| switch.vlans(), ["10 DATA", "20 VOICE", "30 MGMT"]);

    own.edit("source: {inline: {vlan: {vlans: [{id: 20, name: {$unset: true}}, {id: 30, $unset: true}]}}}");
    own.reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA", "20"]);
}

#[test]
fn an_edit_runs_just_the_devices_that_it_reaches() {
    let cluster = Cluster::shared();
    let (reached, bystander) = (cluster.switch("reached"), cluster.switch("bystander"));
    let only_reached = "selector: {matchLabels: {tier: access}}";
    let publish = |round: &str| {
        let motd = "banner: {motd: {$secretKeyRef: {name: words, key: motd}}}";
        [
            layer("DeviceGroupConfig", "access", &vlans(&[format!("10 GROUP-{round}")])).with(only_reached),
            ports(&format!("{{description: PORTS-{round}}}")).with(only_reached),
            object("ConfigTemplate", "base", &format!("template: {:?}", vlans(&[format!("20 TEMPLATE-{round}")]))),
            config_map("extra", "intent", &(vlans(&[format!("30 MAP-{round}")]) + motd)),
            secret("words", &[("motd", &format!("SECRET-{round}"))]),
        ]
    };
    for manifest in publish("1") {
        cluster.apply(manifest);
    }
    cluster.device("reached").label("tier: access");
    cluster.device("bystander").reaches("Ready");
    let rarely = "{driftDetectInterval: 1h, managedFamilies: [vlan, banner, interface_ethernet]}";
    cluster.apply(config("bystander", "bystander", &vlans(&["10 OWN"])).with(rarely)).reaches("InSync");
    let source = "source: {templateRef: {name: base}, configMapRef: {name: extra, key: intent}}";
    cluster.apply(config("reached", "reached", "{}").with(rarely).with(source)).reaches("InSync");

    let reads = bystander.stats().reads;
    for (manifest, sign) in publish("2").into_iter().zip(["GROUP-2", "PORTS-2", "TEMPLATE-2", "MAP-2", "SECRET-2"]) {
        cluster.apply(manifest);
        until_eq(|| reached.show().contains(sign), true);
    }
    assert_eq!(bystander.stats().reads, reads);

    cluster.device("bystander").label("tier: access");
    until_eq(|| descriptions(&bystander), ["PORTS-2", "PORTS-2"]);
    cluster.device("bystander").label("tier: null");
    until_eq(|| descriptions(&bystander).len(), 0);
}

#[test]
fn defaults_reach_every_namespace_and_deleting_them_removes_nothing() {
    let cluster = Cluster::alone();
    let neighbour = cluster.neighbour();
    let switches = [&cluster, &neighbour].map(|cluster| {
        cluster.apply(config("own", "sw1", &vlans(&["20 OWN"])));
        cluster.switch("sw1")
    });
    let defaults = cluster.apply(layer("ConfigDefaults", "all", &(vlans(&["10 ALL"]) + "banner: {motd: unmanaged}")));
    for switch in &switches {
        until_eq(|| switch.vlans(), ["10 ALL", "20 OWN"]);
    }
    let own = cluster.object("DeviceConfig", "own");
    own.until("lists the layer", |status| status["layers"][0] == "ConfigDefaults/all");

    defaults.delete();
    own.until("has lost the layer", |status| status["layers"].is_null());
    switches[0].is_read_again();
    for switch in &switches {
        assert_eq!(switch.vlans(), ["10 ALL", "20 OWN"]);
        assert_eq!(switch.motd(), None);
    }
}

#[test]
fn a_deleted_group_removes_nothing_and_puts_back_nothing() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    switch.name_vlan(10, "EARLIER");
    let group = cluster.apply(layer("DeviceGroupConfig", "access", &vlans(&["10 DATA", "20 VOICE"])));
    let interfaces = cluster.apply(ports("{description: access}"));
    let own = cluster.apply(config("own", "sw1", "{}").with("managedFamilies: [vlan, interface_ethernet]"));
    own.until("lists both layers", |status| status["phase"] == "InSync" && status["layers"][1].is_string());
    let applied = switch.show();

    group.delete();
    interfaces.delete();
    own.until("has lost the layers", |status| status["layers"].is_null());
    switch.is_read_again();
    assert_eq!(switch.show(), applied);
}

#[test]
fn a_deleted_template_config_map_or_secret_fails_the_claim_and_removes_nothing() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let inputs = [
        object("ConfigTemplate", "base", &format!("template: {:?}", vlans(&["10 TEMPLATE"]))),
        config_map("extra", "intent", &vlans(&["20 MAP"])),
        secret("words", &[("motd", "Staff only")]),
    ];
    for input in inputs.clone() {
        cluster.apply(input);
    }
    let own = config("own", "sw1", "banner: {motd: {$secretKeyRef: {name: words, key: motd}}}");
    let own = cluster.apply(own.with("source: {templateRef: {name: base}, configMapRef: {name: extra, key: intent}}"));
    own.reaches("InSync");
    let writes = switch.writes();

    for input in inputs {
        cluster.object(input.kind(), input.name()).delete();
        assert_eq!(own.reports("Unresolved").saying(&[input.name()])["phase"], "Failed");
        cluster.apply(input);
        own.reaches("InSync");
    }
    assert_eq!(switch.writes(), writes);
}

#[test]
fn a_family_that_is_misspelt_in_a_group_fails_the_configs_that_manage_it_and_removes_nothing() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let group = cluster.apply(layer("DeviceGroupConfig", "access", &vlans(&["10 DATA"])));
    let own = cluster.apply(config("own", "sw1", "{}").with("managedFamilies: [vlan]"));
    until_eq(|| switch.vlans(), ["10 DATA"]);

    group.edit("source: {inline: {vlan: null, vlans: {vlans: [{id: 10, name: DATA}]}}}");
    own.reaches("Failed").saying(&["DeviceGroupConfig/access", "spec.source.inline.vlans", "unknown family"]);
    cluster.device("sw1").announces("DoubtfulIntent");
    cluster.apply(config("other", "sw1", "banner: {motd: hello}")).reaches("InSync");
    assert_eq!(switch.vlans(), ["10 DATA"]);
}

#[test]
fn a_group_that_is_deleted_during_a_rollback_removes_nothing_when_that_ends() {
    let cluster = Cluster::shared();
    let switch = cluster.switch("sw1");
    let group = cluster.apply(layer("DeviceGroupConfig", "access", &vlans(&["10 GROUP"])));
    let own = cluster.apply(config("own", "sw1", &vlans(&["20 OWN"])));
    let applied = own.until("has the layer", |status| status["phase"] == "InSync" && status["layers"][0].is_string());
    own.edit(&format!("rollbackTo: {}", applied["revisionRef"]["name"])).reaches("InSync");

    group.delete();
    switch.is_read_again();
    own.edit("rollbackTo: null").reaches("InSync");
    assert_eq!(switch.vlans(), ["10 GROUP", "20 OWN"]);
}
