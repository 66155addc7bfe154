//! What a leaf of an EVPN fabric needs, in each platform's own words.

use linecard_e2e::{Cli, Cluster, Device, Fault, Manifest, Simulated, assert_mentions, config};

use super::{EOS, IOSXE, NXOS, Platform, SONIC, differing, typed};

const PAIRED_LEAF: &str = "
vlans: [{id: 10}, {id: 99}]
interfaces:
  - {name: Loopback1, type: Loopback, ipv4: {addresses: [198.51.100.1/32]}}
  - {name: Loopback2, type: Loopback, ipv4: {addresses: [198.51.100.12/32]}}
  - {name: GigabitEthernet1/0/1, type: Physical}
  - name: Po1
    type: Aggregate
    adminState: Up
    switchport: {mode: Trunk, allowedVlans: [10, 99]}
    aggregation: {memberInterfaces: [GigabitEthernet1/0/1]}
  - {name: Vlan99, type: RoutedVLAN, adminState: Up, ipv4: {addresses: [192.0.2.0/31]}}
multichassis: {domainId: 7, peerLink: Po1, localInterface: Vlan99, peerAddress: 192.0.2.1}
vtep: {sourceInterface: Loopback1, anycastSourceInterface: Loopback2}
";
const ROUTED_TENANT: &str = "
vlans: [{id: 10}]
vrfs:
  - name: RED
    vni: 50001
    routeDistinguisher: '198.51.100.1:1'
    routeTargets:
      - {value: '64512:50001', action: Both, addressFamilies: [IPv4EVPN]}
      - {value: '64512:50002', action: Import, addressFamilies: [IPv4EVPN]}
interfaces:
  - {name: Loopback1, type: Loopback, ipv4: {addresses: [198.51.100.1/32]}}
  - name: Vlan10
    type: RoutedVLAN
    vrf: RED
    ipv4: {addresses: [203.0.113.1/24], anycastGateway: true, dhcpRelay: {servers: [192.0.2.67]}}
vtep: {sourceInterface: Loopback1, anycastGatewayMac: '00:00:5e:00:53:99'}
evpnInstances: [{vni: 50001, type: Routed}]
bgp:
  - {asNumber: 65001, routerId: 198.51.100.1, addressFamilies: {l2vpnEvpn: {}}}
  - vrf: RED
    asNumber: 65001
    routerId: 198.51.100.1
    addressFamilies: {ipv4Unicast: {redistributeConnected: {}}, l2vpnEvpn: {}}
";
const SUBINTERFACES: &str = "
vrfs: [{name: RED}]
interfaces:
  - {name: GigabitEthernet1/0/1, type: Physical, ipv4: {}}
  - {name: Po10, type: Aggregate, adminState: Up, ipv4: {}}
  - name: a.5
    type: Subinterface
    parentInterface: GigabitEthernet1/0/1
    encapsulation: {tag: 500}
    vrf: RED
    ipv4: {addresses: [192.0.2.0/31]}
  - {name: b.6, type: Subinterface, parentInterface: Po10, encapsulation: {tag: 600}, ipv4: {addresses: [192.0.2.2/31]}}
";

/// A device with one config of common intent.
struct Leaf<'p, D: Device> {
    platform: &'p Platform<D>,
    switch: Simulated<D>,
    cli: Cli,
    began: String,
}

impl<'p, D: Device> Leaf<'p, D> {
    fn on(platform: &'p Platform<D>) -> Self {
        let switch = (platform.start)("leaf1");
        Self { platform, cli: Cli::with(&switch), began: (platform.configured)(&switch), switch }
    }

    fn config(&self, intent: &str) -> Manifest {
        config("leaf", "leaf1", &self.platform.with_its_ports(intent)).with("model: Common")
    }

    #[track_caller]
    fn takes(self, intent: &str, holding: &[&str]) -> Self {
        self.cli.put(self.config(intent)).converges();
        assert_mentions(&(self.platform.configured)(&self.switch), holding);
        self
    }

    #[track_caller]
    fn refuses(self, intent: &str, saying: &[&str]) -> Self {
        let writes = self.switch.writes();
        self.cli.put(self.config(intent)).apply().fails(saying);
        assert_eq!(self.switch.writes(), writes);
        self
    }

    #[track_caller]
    fn ends_as_it_began(self) {
        self.cli.put(self.config("{}")).converges();
        assert_eq!(differing(&self.began, &(self.platform.configured)(&self.switch)), [""; 0]);
    }
}

#[test]
fn a_pair_shares_one_tunnel_address() {
    let on_nxos = ["sourceInterface=lo1", "anycastIntf=lo2", "peerGw=enabled", "arpSync=enabled"];
    Leaf::on(&NXOS).takes(PAIRED_LEAF, &on_nxos).ends_as_it_began();
    let on_eos = ["vxlan source-interface Loopback1", "vxlan mlag source-interface Loopback2", "mlag-system-id"];
    Leaf::on(&EOS).takes(PAIRED_LEAF, &on_eos).ends_as_it_began();
    let alone = PAIRED_LEAF.replace("multichassis:", "#");
    Leaf::on(&SONIC)
        .refuses(&alone, &["vtep.anycastSourceInterface", "waits for the device's multichassis"])
        .takes(PAIRED_LEAF, &[r#""src_ip": "198.51.100.12""#])
        .ends_as_it_began();
}

#[test]
fn a_tenant_is_routed_peered_and_relayed() {
    let relayed = |more: &str| ROUTED_TENANT.replace("[192.0.2.67]", &format!("[192.0.2.67], {more}"));
    let (elsewhere, sourced) = (relayed("vrfName: default"), relayed("sourceInterface: Loopback1"));

    let on_nxos = ["vxlan-50001", "advertL2vpnEvpn=enabled", "64512:50002", "anycastGW", "[!unspecified]-[192.0.2.67]"];
    Leaf::on(&NXOS)
        .takes(ROUTED_TENANT, &on_nxos)
        .refuses(&sourced, &["dhcpRelay.sourceInterface", "not implemented"])
        .takes(&elsewhere, &["[default]-[192.0.2.67]", "RelayInformationOptionVpnEnabled"])
        .ends_as_it_began();

    let on_eos =
        ["vxlan vrf RED vni 50001", "route-target import evpn 64512:50002", "ip address virtual 203.0.113.1/24"];
    Leaf::on(&EOS)
        .takes(ROUTED_TENANT, &on_eos)
        .takes(
            &sourced,
            &["ip helper-address 192.0.2.67 source-interface Loopback1", "ip dhcp relay information option"],
        )
        .takes(&elsewhere, &["ip helper-address 192.0.2.67 vrf default\n"])
        .ends_as_it_began();

    Leaf::on(&SONIC).refuses(ROUTED_TENANT, &["routeTargets[1]", "l2vpnEvpn", "cannot announce a VRF's routes"]);
}

#[test]
fn subinterfaces_come_change_their_tag_and_go() {
    fn check<D: Device>(platform: &Platform<D>, names: [&str; 2], tag: &str) {
        Leaf::on(platform)
            .takes(SUBINTERFACES, &[names[0], names[1], &format!("{tag}500"), &format!("{tag}600")])
            .takes(&SUBINTERFACES.replace("500", "501"), &[&format!("{tag}501"), "192.0.2.0"])
            .ends_as_it_began();
    }
    check(&IOSXE, ["<name>1/0/1.5<", "<name>10.6<"], "<vlan-id>");
    check(&NXOS, ["eth1/1.5", "po10.6"], "encap=vlan-");
    check(&EOS, ["Ethernet1.5", "Port-Channel10.6"], "encapsulation dot1q vlan ");
    check(&SONIC, ["Eth0.5", "Po10.6"], r#""vlan": ""#);
}

#[test]
fn a_subinterface_needs_a_tag_and_a_parent_that_is_routed_already() {
    Leaf::on(&EOS)
        .refuses(&SUBINTERFACES.replace("Physical, ipv4: {}", "Physical"), &["[2].parentInterface", "Layer 3"])
        .refuses(&SUBINTERFACES.replace("parentInterface: Po10", "parentInterface: a.5"), &["[3].parentInterface"])
        .refuses(&SUBINTERFACES.replace("encapsulation: {tag: 600}, ", ""), &["a Subinterface must have it"])
        .refuses(&SUBINTERFACES.replace("Aggregate,", "Aggregate, encapsulation: {tag: 1},"), &["[1].encapsulation"]);
}

#[test]
fn a_subinterface_waits_for_its_parent_and_shows_its_own_state() {
    fn check<D: Device>(platform: &Platform<D>) {
        let cluster = Cluster::shared();
        let switch = cluster.add_with((platform.start)("leaf1"), "state: {interval: 1s}");
        let spec = "name: out.5\ntype: Subinterface\nparentInterfaceRef: {name: port}\nencapsulation: {tag: 500}";
        let child = cluster.apply(typed("Interface", "child", spec).with("adminState: Up"));
        child.reports("WaitingForReference").saying(&["Interface/port"]);
        let spec = platform.with_its_ports("name: GigabitEthernet1/0/1\ntype: Physical\nadminState: Up\nipv4: {}");
        let port = cluster.apply(typed("Interface", "port", &spec));
        child.until("is up", |status| status["operational"]["state"] == "Up");
        switch.inject(Fault::Down { name: format!("{}.5", platform.ports[0][1]) });
        child.until("is down", |status| status["operational"]["state"] == "Down");
        port.until("is up", |status| status["operational"]["state"] == "Up");
    }
    check(&IOSXE);
    check(&NXOS);
    check(&EOS);
}

#[test]
fn a_trunk_with_an_empty_list_carries_no_vlan() {
    fn check<D: Device>(platform: &Platform<D>, none: &[&str]) {
        let trunk = |vlans: &str| {
            let port = "name: GigabitEthernet1/0/1, type: Physical, switchport: {mode: Trunk, allowedVlans";
            format!("vlans: [{{id: 10}}]\ninterfaces: [{{{port}: [{vlans}]}}}}]")
        };
        let leaf = Leaf::on(platform).takes(&trunk(""), none);
        let empty = (platform.configured)(&leaf.switch);
        let leaf = leaf.takes(&trunk("10"), &[]);
        assert_ne!((platform.configured)(&leaf.switch), empty);
        let leaf = leaf.takes(&trunk(""), none);
        assert_eq!((platform.configured)(&leaf.switch), empty);
        leaf.ends_as_it_began();
    }
    check(&IOSXE, &["<none"]);
    check(&NXOS, &["trunkVlans="]);
    check(&EOS, &["switchport trunk allowed vlan none"]);
    check(&SONIC, &[]);
}

#[test]
fn a_routed_instance_may_give_its_vrfs_distinguisher_and_targets() {
    fn check<D: Device>(platform: &Platform<D>, target: &str) {
        let tags = "routeDistinguisher: '198.51.100.1:7', routeTargets: [{value: '64512:7', action: Import}]";
        let intent = ROUTED_TENANT
            .replace("routeDistinguisher: '198.51.100.1:1'", "")
            .replace("[{id: 10}]", "[{id: 10}, {id: 30}]")
            .replace("type: Routed}", &format!("type: Routed, vlan: 30, {tags}}}"));
        Leaf::on(platform).takes(&intent, &["198.51.100.1:7", target, "64512:50002"]).ends_as_it_began();
    }
    check(&IOSXE, "64512:7");
    check(&NXOS, "64512:7");
    check(&EOS, "route-target import evpn 64512:7");
}

#[test]
fn an_iosxe_spine_keeps_next_hops_for_a_multihop_peer() {
    let spine = "
bgp: [{asNumber: 65000, routerId: 198.51.100.1}]
bgpPeers: [{address: 192.0.2.1, asNumber: 65001, ebgpMultihop: 2, addressFamilies: {l2vpnEvpn: {nextHopUnchanged: true}}}]";
    Leaf::on(&IOSXE)
        .refuses(&spine.replace("ebgpMultihop: 2, ", ""), &["nextHopUnchanged", "needs ebgpMultihop"])
        .takes(spine, &["<next-hop-unchanged"])
        .ends_as_it_began();
}
