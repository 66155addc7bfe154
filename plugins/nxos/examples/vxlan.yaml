given:
  feature: {bgp: true, evpn: true, nv_overlay: true, vn_segment_vlan_based: true, fabric_forwarding: true}
intent:
  fabric_forwarding: {anycast_gateway_mac: 0000.5e00.5301}
  vrf:
    vrfs:
      - name: RED
        vni: 50001
        route_distinguisher: auto
        address_families:
          - {address_family: ipv4-unicast, route_target_both_auto_evpn: true, route_target_imports: ["65000:1"]}
  evpn:
    vnis: [{vni: 10010, rd: "198.51.100.1:10", route_target_both_auto: true}]
  interface_nve:
    host_reachability_protocol: bgp
    source_interface: loopback1
    vnis: [{vni: 10010, mcast_group: 239.1.1.1}, {vni: 50001, associate_vrf: true}]
update:
  evpn:
    vnis: [{vni: 10010, rd: auto, route_target_imports: ["4200000000:10"]}]
