//! The IOS-XE part of the Network as Code reference page, followed from top to bottom with its own manifests.

use std::collections::VecDeque;
use std::fs;

use linecard_e2e::{Cli, Cluster, Device, Object, Step, Switch, assert_mentions, native, object, until_eq, vlans};
use linecard_test_support::shared;

const NETWORK: &str = "cat9300-floor1-network";
const BUFFER_SIZE: &str = "logging/buffered-config/common-config/buffered/size-value";

/// Whole manifests and partial specs, in the page's order.
struct Page(VecDeque<String>);

impl Page {
    fn read() -> Option<Self> {
        let text = fs::read_to_string(shared()?.join("reference/network-as-code.txt")).unwrap();
        let (text, _) = text.split_once("\nNX-OS quick start\n").unwrap();
        let is_manifest = |block: &&str| block.starts_with("apiVersion:") || block.starts_with("spec:");
        Some(Self(text.split("\n\n").filter(is_manifest).map(|block| format!("{block}\n")).collect()))
    }

    #[track_caller]
    fn apply_next<'a>(&mut self, cluster: &'a Cluster, kind: &str, name: &str) -> Object<'a> {
        let created = format!("{}.config.cisco.vk/{name} created", kind.to_lowercase());
        cluster.kubectl_apply(&self.0.pop_front().unwrap()).succeeds(&[&created]);
        cluster.object(kind, name)
    }

    #[track_caller]
    fn patch_with_next(&mut self, cluster: &Cluster, config: &str) {
        patch(cluster, config, &self.0.pop_front().unwrap());
    }
}

#[track_caller]
fn patch(cluster: &Cluster, config: &str, patch: &str) {
    cluster.kubectl(&["patch", "iosxeconfig", config, "--type=merge", "-p", patch]).succeeds(&["patched"]);
}

/// What `kubectl get` prints, with single spaces and without the ages.
#[track_caller]
fn table(cluster: &Cluster, what: &str) -> Vec<String> {
    let arguments: Vec<&str> = ["get"].into_iter().chain(what.split(' ')).collect();
    let row = |line: &str| line.split_whitespace().collect::<Vec<_>>().split_last().unwrap().1.join(" ");
    cluster.kubectl(&arguments).succeeds(&["AGE"]).lines().map(row).collect()
}

#[test]
fn every_manifest_applies_unchanged_and_behaves_as_the_page_says() {
    let Some(mut page) = Page::read() else { return };
    let turn = Cluster::alone();
    let cluster = turn.default_namespace();
    let [floor1, floor2, floor3] = [1, 2, 3].map(|floor| cluster.switch(&format!("cat9300-floor{floor}")));

    quick_start(&mut page, &cluster, &floor1);
    several_families(&mut page, &cluster, &floor1);
    bundle(&mut page, &cluster, &floor2);
    rollback(&cluster, &floor1);
    hierarchy(&mut page, &cluster, &floor1, &floor2);
    template_and_transaction(&mut page, &cluster, &floor3);
    assert!(page.0.is_empty(), "not applied: {:?}", page.0);
}

fn quick_start(page: &mut Page, cluster: &Cluster, switch: &Switch) {
    let access = page.apply_next(cluster, "IOSXEConfig", "access-vlans");
    access.reaches("InSync");
    assert_eq!(table(cluster, "iosxeconfig"), ["NAME DEVICE PHASE DRIFT", "access-vlans cat9300-floor1 InSync none"]);
    assert_eq!(switch.vlans(), ["100 DATA", "200 VOICE", "300 MGMT"]);
    assert_eq!(switch.startup(), switch.show());

    let log = cluster.names("IOSXEConfigApplyLog").remove(0);
    let logs = table(cluster, "iosxelog -l config.cisco.vk/config=access-vlans");
    assert_eq!(logs, ["NAME DEVICE FAMILIES RESULT", &format!("{log} cat9300-floor1 vlan Applied")]);
    let described = cluster.kubectl(&["describe", "iosxeconfigapplylog", &log]).succeeds(&["Applied At:", "Duration:"]);
    let described = described.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(&described, &["Op Count: 3", "Result: Applied", "Revision Ref: Name: access-vlans-v1"]);

    switch.name_vlan(100, "something-else");
    // The page leaves the interval at five minutes.
    access.sync().reaches("Drifted");
    assert_eq!(table(cluster, "iosxeconfig")[1], "access-vlans cat9300-floor1 Drifted [vlan]");
    access.announces("Warning Drifted: family vlan: 1 leaf divergence (driftPolicy=report)");
    cluster.kubectl(&["describe", "iosxeconfig", "access-vlans"]).succeeds(&[
        "Family Statuses:",
        "observed vlan 100 name: \"something-else\"",
        "desired  vlan 100 name: \"DATA\"",
        "family vlan: 1 leaf divergence (driftPolicy=report)",
    ]);

    patch(cluster, "access-vlans", r#"{"spec":{"driftPolicy":"revert"}}"#);
    access.reaches("InSync");
    assert_eq!(switch.vlans()[0], "100 DATA");
}

fn several_families(page: &mut Page, cluster: &Cluster, switch: &Switch) {
    use_mst(switch);
    let status = page.apply_next(cluster, "IOSXEConfig", NETWORK).reaches("InSync");
    for family in ["vlan", "spanning_tree", "snmp_server", "logging"] {
        assert_eq!(status.family(family)["phase"], "InSync", "{family}");
    }
    assert_eq!(spanning_tree_mode(switch), "rapid-pvst");
    assert_eq!(switch.values("spanning-tree/extend/system-id"), [""]);
    assert_eq!(switch.values("snmp-server/community-config/name"), ["public"]);
    assert!(switch.values("snmp-server/community-config/permission").iter().all(|permission| permission == "ro"));
    assert_eq!(switch.values("snmp-server/location"), ["Floor 1 IDF"]);
    assert_eq!(switch.values("snmp-server/contact"), ["noc@example.com"]);
    assert_eq!(switch.values(BUFFER_SIZE), ["65536"]);
    assert!(!switch.stats().unsaved);
}

fn bundle(page: &mut Page, cluster: &Cluster, floor2: &Switch) {
    let bundle = page.apply_next(cluster, "IOSXEConfigBundle", "access-layer-vlans");
    cluster.kubectl(&["label", "device", "cat9300-floor1", "cat9300-floor2", "tier=access"]).succeeds(&[]);
    bundle.until("has two in sync", |status| status["inSync"] == 2);
    assert_eq!(
        table(cluster, "iosxeconfig -l config.cisco.vk/bundle=access-layer-vlans")[1..],
        [
            "access-layer-vlans-cat9300-floor1 cat9300-floor1 InSync none",
            "access-layer-vlans-cat9300-floor2 cat9300-floor2 InSync none",
        ]
    );
    assert_eq!(floor2.vlans(), ["100 DATA", "200 VOICE"]);
}

fn rollback(cluster: &Cluster, switch: &Switch) {
    let network = cluster.object("IOSXEConfig", NETWORK);
    network.edit("source: {inline: {logging: {buffered: 131072}}}").reaches("InSync");
    let second = switch.show();
    network.edit(&format!("source: {{inline: {{{}}}}}", vlans(&["400 LATER"]).trim())).reaches("InSync");
    assert_eq!(switch.vlans().last().unwrap(), "400 LATER");
    let revisions = || table(cluster, &format!("iosxeconfigrevision -l config.cisco.vk/config={NETWORK}"));
    assert_eq!(revisions()[0], "NAME CONFIG");
    assert_eq!(revisions()[1..], [1, 2, 3].map(|number| format!("{NETWORK}-v{number} {NETWORK}")));

    patch(cluster, NETWORK, r#"{"spec":{"rollbackTo":"cat9300-floor1-network-v2"}}"#);
    assert_eq!(network.reaches("InSync")["revisionRef"]["name"], format!("{NETWORK}-v4"));
    assert_eq!(switch.show(), second);
    network.edit("rollbackTo: null").reaches("InSync");
}

fn hierarchy(page: &mut Page, cluster: &Cluster, floor1: &Switch, floor2: &Switch) {
    use_mst(floor2);
    page.apply_next(cluster, "IOSXEConfigDefaults", "global");
    page.apply_next(cluster, "IOSXEDeviceGroupConfig", "campus-access");
    let spec = "{deviceRef: {name: cat9300-floor2}, managedFamilies: [snmp_server, logging, spanning_tree]}";
    cluster.apply(object("IOSXEConfig", "inherits", spec));
    until_eq(|| spanning_tree_mode(floor2), "rapid-pvst");
    until_eq(|| floor2.values("snmp-server/location"), ["Data Centre"]);
    until_eq(|| floor2.values(BUFFER_SIZE), ["32768"]);

    cluster.object("IOSXEConfig", NETWORK).until("has the layers", |status| status["layers"][1].is_string());
    assert_eq!(floor1.values("snmp-server/location"), ["Floor 1 IDF"], "a config wins over the defaults");
}

fn template_and_transaction(page: &mut Page, cluster: &Cluster, switch: &Switch) {
    page.apply_next(cluster, "IOSXETemplate", "standard-vlans");
    let spec = "{deviceRef: {name: cat9300-floor3}, managedFamilies: [vlan, ospf]}";
    let floor3 = cluster.apply(object("IOSXEConfig", "floor3", spec));
    page.patch_with_next(cluster, "floor3");
    floor3.reaches("InSync");
    assert_eq!(switch.vlans(), ["100 USERS", "300 IOT"]);

    page.patch_with_next(cluster, "floor3");
    floor3.reaches("InSync");
    assert_eq!(switch.values("router/router-ospf/ospf/process-id/router-id"), ["10.0.0.1"]);
    assert!(switch.steps().contains(&Step::Confirm));
    assert_eq!(switch.stats().saves, 0, "writeStartup is off unless it is asked for");
}

/// A device does not show a default.
fn spanning_tree_mode(switch: &Switch) -> String {
    switch.values("spanning-tree/mode").pop().unwrap_or("rapid-pvst".to_owned())
}

fn use_mst(switch: &Switch) {
    switch.by_hand(&native(r#"<spanning-tree><mode xmlns=":spanning-tree">mst</mode></spanning-tree>"#));
}

#[test]
fn the_cli_reads_the_same_manifests() {
    let Some(page) = Page::read() else { return };
    let switch = Switch::start("cat9300-floor1");
    let cli = Cli::with(&switch);
    let mut device = switch.manifests().remove(1);
    device.0["metadata"]["labels"]["tier"] = "access".into();
    let whole: Vec<String> = page.0.into_iter().filter(|block| block.starts_with("apiVersion")).collect();
    cli.put(device).write("page.yaml", &whole.join("---\n"));

    assert_mentions(&cli.converges(), &["IOSXEConfig/access-vlans", "IOSXEConfig/access-layer-vlans-cat9300-floor1"]);
    assert_eq!(switch.vlans(), ["100 DATA", "200 VOICE", "300 MGMT"]);
    assert_eq!(switch.values("snmp-server/location"), ["Floor 1 IDF"]);
}
