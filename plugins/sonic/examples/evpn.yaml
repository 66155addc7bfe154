given:
  vlan:
    vlans: [{id: 10}, {id: 20}]
  route_map:
    route_maps: [{name: ALL, statements: [{sequence: 10, route_operation: permit}]}]
intent:
  vxlan:
    tunnels: [{name: vtep, src_ip: 198.51.100.1, evpn_nvo: nvo, mappings: [{vlan: 10, vni: 10010}]}]
  bgp:
    instances:
      - local_asn: 65001
        router_id: 198.51.100.1
        address_families:
          - {afi_safi: ipv4_unicast, networks: [{prefix: 198.51.100.1/32}]}
          - {afi_safi: l2vpn_evpn, advertise_all_vni: true}
        redistribute: [{source: connected, address_family: ipv4}]
        peer_groups: [{group: SPINES, asn: 65000}]
        neighbors:
          - neighbor: 192.0.2.0
            peer_group_name: SPINES
            admin_status: up
            auth_password: example-key
            address_families: [{afi_safi: l2vpn_evpn, admin_status: up, route_map_in: ALL, route_map_out: ALL}]
update:
  vxlan:
    tunnels: [{name: vtep, src_ip: 198.51.100.1, mappings: [{vlan: 10, vni: 10011}, {vlan: 20, vni: 10020}]}]
  bgp:
    instances: [{local_asn: 65001, neighbors: [{neighbor: Ethernet0, peer_type: external}]}]
