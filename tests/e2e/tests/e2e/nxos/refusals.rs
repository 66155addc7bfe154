//! What is never written to a Nexus, and what a strict source may not imply.

use linecard_e2e::{Cli, Cluster, Device, Manifest, Nexus, vlans};

use super::{PORT, ethernet, native, strict};

/// One run tells of every config's faults, and starting `linecard` is what takes time.
#[track_caller]
fn refused_unread(cases: Vec<(Manifest, &str)>) {
    let switch = Nexus::start("nx1");
    let cli = Cli::with(&switch);
    for (number, (manifest, _)) in cases.iter().enumerate() {
        let mut manifest = manifest.clone();
        manifest.0["metadata"]["name"] = format!("case-{number:02}").into();
        cli.put(manifest);
    }
    let said = cli.apply().fails(&[]);
    for (number, (_, expected)) in cases.iter().enumerate() {
        let is_told = |line: &str| line.contains(&format!("/case-{number:02}:")) && line.contains(expected);
        assert!(said.lines().any(is_told), "case {number} does not say {expected:?}:\n{said}");
    }
    assert_eq!(switch.steps(), []);
}

#[test]
fn a_broken_contract_or_an_unsupported_field_is_refused_before_any_contact() {
    let hostname = "system: {hostname: a}";
    refused_unread(vec![
        (strict(hostname).with("modelSource: {format: netascode-iosxe}"), "modelSource.format"),
        (strict(hostname).with("modelSource: {modelVersion: 0.4.0}"), r#"takes "0.3.0""#),
        (strict(hostname).with("modelSource: {schemaDigest: 'sha256:00'}"), "modelSource.schemaDigest"),
        (strict(hostname).with("modelSource: {resolved: false}"), "modelSource.resolved"),
        (strict(hostname).with("modelSource: {exporter: tool@latest}"), "modelSource.exporter"),
        (strict(hostname).with("modelSource: {sourceRevision: main}"), "modelSource.sourceRevision"),
        (strict("nxos: {global: {configuration: {system: {hostname: a}}}}"), "flattened"),
        (strict("interface_ethernet: {ethernets: [{id: 1/1}]}"), "inline.interface_ethernet"),
        (strict(&ethernet("interface_groups: [uplinks]")), "interface_groups"),
        (strict("feature: {lldp: enabled}"), "feature.lldp"),
        (strict("feature_set: {fex: enabled}"), "feature_set.fex"),
        (native("feature: {hmm: true}"), "feature.hmm"),
        (native(&ethernet("colour: red")), "colour"),
        (native(hostname).with("managedFamilies: [system, mpls]"), r#"unknown family "mpls""#),
        // Network as Code drops this one without a word.
        (native(&ethernet("switchport: {trunk_allowed_vlans: {idz: [1]}}")), "trunk_allowed_vlans"),
    ]);
}

#[test]
fn the_operator_fails_a_broken_contract_without_reading_the_configuration() {
    let cluster = Cluster::shared();
    let switch = cluster.add(Nexus::start("nx1"));
    let net = cluster.apply(strict(&vlans(&["10 DATA"])).with("modelSource: {modelVersion: 0.4.0}"));
    net.reaches("Failed").saying(&["spec.modelSource.modelVersion"]);
    assert_eq!(switch.writes(), 0);
    net.edit("modelSource: {modelVersion: 0.3.0}").reaches("InSync");
    assert_eq!(switch.vlans(), ["1 default", "10 DATA"]);
}

#[test]
fn management_features_are_never_disabled() {
    const FEATURES: [(&str, &str); 5] = [
        ("nxapi", "fmNxapi"),
        ("ssh", "fmSsh"),
        ("scp_server", "fmScpServer"),
        ("sftp_server", "fmSftpServer"),
        ("tacacs", "fmTacacsplus"),
    ];
    for (feature, class) in FEATURES {
        let switch = Nexus::start("nx1");
        switch.set(&format!("sys/fm/{}", class[2..].to_lowercase()), class, "adminSt: enabled");
        Cli::with(&switch).put(native(&format!("feature: {{{feature}: false}}"))).apply().fails(&[feature]);
        assert_eq!(switch.writes(), 0);
    }
}

#[test]
fn pruning_spares_vlan_1_physical_ports_and_management_features() {
    let switch = Nexus::start("nx1");
    let cli = Cli::with(&switch);
    let rest = format!("feature: {{scp_server: true}}\n{}", ethernet("description: ours"));
    cli.put(native(&(vlans(&["1 default", "10 DATA"]) + &rest))).converges();
    cli.put(native("{}").with("managedFamilies: [vlan, feature, interface_ethernet]")).converges();
    assert_eq!(switch.vlans(), ["1 default"]);
    assert_eq!((switch.value(PORT, "id").as_deref(), switch.value(PORT, "descr")), (Some("eth1/1"), None));
    assert_eq!(switch.value("sys/fm/scpserver", "adminSt").unwrap(), "enabled");
    assert_eq!(switch.payloads().iter().filter(|body| body.contains("deleted")).count(), 1);
}

#[test]
fn a_strict_source_implies_neither_layer_2_nor_no_shutdown() {
    let switch = Nexus::start("nx1");
    let cli = Cli::with(&switch);
    cli.put(strict(&ethernet("description: a"))).apply().fails(&["1/1", "shutdown"]);
    switch.set(PORT, "l1PhysIf", "adminSt: up, layer: Layer3");
    cli.put(strict(&ethernet("description: b"))).apply().fails(&["1/1", "Layer 3"]);
    assert_eq!(switch.writes(), 0);

    switch.set(PORT, "l1PhysIf", "adminSt: down");
    cli.put(strict(&ethernet("shutdown: false, switchport: {enabled: true}"))).converges();
    assert_eq!(["adminSt", "layer"].map(|it| switch.value(PORT, it).unwrap()), ["up", "Layer2"]);
}

#[test]
fn a_native_source_keeps_the_state_and_layer_that_it_omits() {
    let switch = Nexus::start("nx1");
    switch.set(PORT, "l1PhysIf", "adminSt: down, layer: Layer3, userCfgdFlags: 'admin_layer,admin_state'");
    let intent = format!("feature: {{lldp: enabled}}\n{}", ethernet("description: a, mtu: 9000"));
    Cli::with(&switch).put(native(&intent).of_kind("NXOSConfig")).converges();
    let values = ["adminSt", "layer", "mtu", "userCfgdFlags"].map(|it| switch.value(PORT, it).unwrap());
    assert_eq!(values, ["down", "Layer3", "9000", "admin_state,admin_layer,admin_mtu"]);
}

#[test]
fn a_feature_stays_on_while_configuration_that_is_not_ours_rests_on_it() {
    let switch = Nexus::start("nx1");
    let cli = Cli::with(&switch);
    cli.put(native("feature: {bgp: true, ospf: true}\nospf: {ospf_processes: [{name: '1'}]}")).converges();
    switch.set("sys/bgp", "bgpEntity", "adminSt: enabled");
    switch.set("sys/bgp/inst", "bgpInst", "asn: '65001'");
    cli.put(native("{}")).apply().succeeds(&["bgp stays on the device", "bgpEntity"]);
    assert!(switch.show().contains("65001") && !switch.show().contains("ospf"), "{}", switch.show());
}

#[test]
fn a_move_between_vrfs_that_would_lose_an_ospf_key_is_refused() {
    let switch = Nexus::start("nx1");
    let ospf = "ospf: {process: '1', area: 0, authentication: md5, message_digest_key_id: 1, message_digest_key: abc}";
    let routed = ethernet(&format!("switchport: {{enabled: false}}, {ospf}"));
    let process = "feature: {ospf: true}\nospf: {ospf_processes: [{name: '1'}]}\nvrf: {vrfs: [{name: RED}]}";
    Cli::with(&switch).put(native(&format!("{process}\n{routed}"))).converges();
    Cli::with(&switch).put(native(&ethernet("vrf: RED"))).plan().fails(&["loses ospf.message_digest_key"]);
}
