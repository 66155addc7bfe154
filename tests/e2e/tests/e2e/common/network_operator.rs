//! What manifests written for ironcore's network-operator say, and those written for Linecard seldom do.

use linecard_e2e::{Cli, Device, Simulated, assert_mentions};

use super::{EOS, IOSXE, NXOS, Platform, SONIC, differing, typed};

const BGP: &str = "asNumber: 65000
routerId: 198.51.100.1
addressFamilies:
  ipv4Unicast: {enabled: false, multipath: {enabled: true, ebgp: {maximumPaths: 37}}}
  l2vpnEvpn: {enabled: true}";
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
    let (.., held) = takes_the_common_idioms(&IOSXE, &more);
    assert_mentions(&held, &["Front desk", "<vni-range>10010<", "<ipv4-unicast>false<", "<severity-level>warnings<"]);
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
