//! What manifests written for ironcore's network-operator say, and those written for Linecard seldom do.

use std::fs;

use linecard_api::Kind;
use linecard_e2e::{Cli, Device, Simulated, assert_mentions};
use linecard_test_support::shared;
use serde_json::{Value, json};

use super::{EOS, IOSXE, NXOS, Platform, SONIC, differing, typed};

const BGP: &str = "asNumber: 65000
routerId: 198.51.100.1
addressFamilies:
  ipv4Unicast: {enabled: false, multipath: {enabled: true, ebgp: {maximumPaths: 37}}}
  l2vpnEvpn: {enabled: true}";
const EVPN_ONLY_PEER: &str = "address: 198.51.100.9
asNumber: 65000
addressFamilies:
  ipv4Unicast: {enabled: false}
  ipv6Unicast: {enabled: false}
  l2vpnEvpn: {enabled: true, sendCommunity: Both}";
const BRIDGED: &str = "vni: 10010
type: Bridged
vlanRef: {name: staff}
routeTargets: [{value: '65000:10', action: Both}]";

/// Gives what the device then holds.
fn takes_the_common_idioms<D: Device>(platform: &Platform<D>, more: &[(&str, &str)]) -> (Simulated<D>, Cli, String) {
    let switch = (platform.start)("leaf1");
    let (cli, began) = (Cli::with(&switch), (platform.configured)(&switch));
    let port = platform.with_its_ports("name: GigabitEthernet1/0/2\ntype: Physical\nadminState: Up\ndescription: ''");
    cli.put(typed("Interface", "port", &port)).put(typed("BGP", "own", BGP));
    cli.put(typed("BGPPeer", "spine", EVPN_ONLY_PEER));
    cli.put(typed("Syslog", "logs", "facilities: [{name: default, severity: Warning}]"));
    more.iter().for_each(|(kind, spec)| _ = cli.put(typed(kind, "staff", spec)));
    cli.converges();
    let held = (platform.configured)(&switch);
    let paths: Vec<_> = differing(&began, &held).into_iter().filter(|line| line.contains("37")).collect();
    assert_eq!(paths, [""; 0], "a family that is off was written");
    (switch, cli, held)
}

#[test]
fn on_iosxe() {
    let more = [("VLAN", "id: 10\nname: Front desk"), ("EVPNInstance", BRIDGED)];
    let (_switch, cli, held) = takes_the_common_idioms(&IOSXE, &more);
    assert_mentions(&held, &["Front desk", "<vni-range>10010<", "<ipv4-unicast>false<", "<severity-level>warnings<"]);
    cli.put(typed("BGP", "own", "asNumber: 65000\nrouterId: 198.51.100.1"));
    cli.validate().fails(&["BGPPeer/spine: spec.addressFamilies.ipv4Unicast.enabled", "a new peer gets IPv4 routes"]);
}

#[test]
fn on_nxos() {
    let management = "name: mgmt0\ntype: Physical\nadminState: Up\ndescription: Out of band";
    let more = [("VLAN", "id: 10\nname: Front desk"), ("EVPNInstance", BRIDGED), ("Interface", management)];
    let (switch, cli, held) = takes_the_common_idioms(&NXOS, &more);
    assert_mentions(&held, &["Front desk", "vxlan-10010", "Out of band", "severity=warnings"]);

    cli.put(typed("Interface", "own", "name: lo0\ntype: Loopback\nmtu: 1500")).converges();
    let writes = switch.writes();
    cli.put(typed("Interface", "own", "name: lo0\ntype: Loopback\nmtu: 9000"))
        .apply()
        .fails(&["spec.mtu", "only 1500"]);
    cli.put(typed("Interface", "own", "name: lo0\ntype: Loopback"));
    cli.put(typed("Interface", "staff", &management.replace("Up", "Down"))).apply().fails(&["could lock Linecard out"]);
    assert_eq!(switch.writes(), writes);
}

#[test]
fn on_eos() {
    let loopback = "name: lo0\ntype: Loopback\nmtu: 9000";
    let more = [("VLAN", "id: 10"), ("EVPNInstance", BRIDGED), ("Interface", loopback)];
    let (_switch, cli, held) = takes_the_common_idioms(&EOS, &more);
    let lines = ["vxlan vlan 10 vni 10010", "mtu 9000", "no bgp default ipv4-unicast", "logging buffered warnings"];
    assert_mentions(&held, &lines);
    cli.put(typed("VLAN", "staff", "id: 10\nname: Front desk")).validate().fails(&["VLAN/staff: spec.name"]);
}

#[test]
fn on_sonic() {
    let (_switch, cli, held) = takes_the_common_idioms(&SONIC, &[("VLAN", "id: 10\nname: Front desk")]);
    assert_mentions(&held, &["Front desk", "warn"]);
    cli.put(typed("Interface", "own", "name: lo1\ntype: Loopback\nmtu: 1500"));
    cli.validate().fails(&["spec.mtu", "CONFIG_DB has none for a loopback"]);
}

/// The list has a kind to a paragraph, and lines such as `  entries[].sequence: integer, 1.., required`.
#[test]
fn every_field_of_its_kinds_is_here_and_no_stricter() {
    let Some(shared) = shared() else { return };
    let list = fs::read_to_string(shared.join("reference/network-operator-fields.txt")).unwrap();
    let (mut spec, mut faults, mut count) = (None::<(&str, Value)>, Vec::new(), 0);
    for line in list.lines().skip_while(|line| !line.is_empty()).skip(1) {
        let Some((path, facts)) = line.strip_prefix("  ").and_then(|it| it.split_once(": ")) else {
            let crd = (line != "Device").then(|| Kind::all().find(|kind| kind.name == line).unwrap().crd());
            spec = crd
                .map(|it| (line, it["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"].clone()));
            continue;
        };
        let Some((kind, spec)) = &spec else { continue };
        let (mut field, mut is_required) = (spec, false);
        for step in path.split('.') {
            let name = step.trim_end_matches("[]");
            is_required = field["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            field = if name == step { &field["properties"][name] } else { &field["properties"][name]["items"] };
        }
        let facts: Vec<_> = facts.split(", ").collect();
        let has_its_type = field["type"] == facts[0] || field["x-kubernetes-int-or-string"] == true;
        let is_as_optional = !is_required || facts.contains(&"required");
        if !(has_its_type && is_as_optional && facts.iter().all(|fact| admits(field, fact))) {
            faults.push(format!("{kind} {line}"));
        }
        count += 1;
    }
    assert!(faults.is_empty() && count > 150, "of {count} fields: {faults:#?}");
}

/// Whether a field takes all of `A|B` or `1..64`.
fn admits(field: &Value, fact: &str) -> bool {
    if let Some((least, most)) = fact.split_once("..") {
        let most = most.parse().unwrap_or(i64::from(i32::MAX));
        return field["minimum"].as_i64() <= least.parse().ok()
            && field["maximum"].as_i64().is_none_or(|it| it >= most);
    }
    !fact.contains('|') || fact.split('|').all(|word| field["enum"].as_array().unwrap().contains(&json!(word)))
}
