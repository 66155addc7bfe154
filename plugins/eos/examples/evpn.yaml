given:
  vlan:
    vlans: [{id: 10}]
  vrf:
    vrfs: [{name: RED}]
intent:
  anycast_gateway: {ip_virtual_router_mac_address: "00:00:5e:00:53:99"}
  interface_vlan:
    vlan_interfaces: [{name: Vlan10, vrf: RED, ip_address_virtual: 192.0.2.1/24}]
  interface_port_channel:
    port_channel_interfaces:
      - name: Port-Channel7
        lacp_id: 0000.5e00.5307
        evpn_ethernet_segment: {identifier: "0000:0000:0000:0001:0007", route_target: "00:00:5e:00:53:07"}
  vxlan_interface:
    vxlan1:
      vxlan: {source_interface: Loopback1, vlans: [{id: 10, vni: 10010}], vrfs: [{name: RED, vni: 50001}]}
  router_bgp:
    as: 65001
    router_id: 198.51.100.1
    bgp: {default: {ipv4_unicast: false}}
    peer_groups:
      - {name: OVERLAY, update_source: Loopback0, ebgp_multihop: 3, send_community: all, password: 0207165218120E}
    neighbors: [{ip_address: 198.51.100.101, peer_group: OVERLAY, remote_as: 65000}]
    redistribute: {connected: {enabled: true}}
    address_family_evpn:
      peer_groups: [{name: OVERLAY, activate: true}]
    address_family_ipv4:
      peer_groups: [{name: OVERLAY, activate: false}]
    vlans: [{id: 10, rd: "198.51.100.1:10", route_targets: {both: ["10:10"]}, redistribute_routes: [learned]}]
    vrfs:
      - name: RED
        rd: 198.51.100.1:1
        route_targets:
          import: [{address_family: evpn, route_targets: ["1:1"]}]
update:
  router_bgp:
    as: 65001
    neighbors: [{ip_address: "2001:db8::1", remote_as: 65000, bfd: true}]
  vxlan_interface:
    vxlan1:
      vxlan: {source_interface: Loopback1, vlans: [{id: 10, vni: 50001}]}
