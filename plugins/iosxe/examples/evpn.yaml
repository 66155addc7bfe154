given:
  interface_loopback:
    loopbacks: [{id: 1}]
  vrf:
    vrfs: [{name: TENANT-A, address_family_ipv4: {}}]
intent:
  evpn:
    replication_type: ingress
    instances:
      - {number: 10, vlan_based: {encapsulation: vxlan, route_target_imports: ["64500:10"]}}
  vlan:
    vlans: [{id: 10, evpn_instance: 10, evpn_instance_vni: 10010}]
  interface_nve:
    nves:
      - id: 1
        source_interface_type: Loopback
        source_interface_id: 1
        host_reachability_protocol_bgp: true
        vnis: [{vni_from: 10010, ingress_replication: true}]
        vni_vrfs: [{vni_from: 50001, vrf: TENANT-A}]
update:
  interface_nve:
    nves:
      - id: 1
        source_interface_type: Loopback
        source_interface_id: 1
        host_reachability_protocol_bgp: true
        vnis: [{vni_from: 10010, ipv4_multicast_group: 239.1.1.1}, {vni_from: 10020, vni_to: 10029}]
