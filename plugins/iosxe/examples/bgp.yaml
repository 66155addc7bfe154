given:
  system:
    ip_routing: true
  vrf:
    vrfs: [{name: TENANT-A, route_distinguisher: "64500:10", address_family_ipv4: {}}]
  interface_loopback:
    loopbacks: [{id: 0}]
  route_map:
    route_maps: [{name: FROM-ISP, entries: [{seq: 10, set: {local_preference: 200}}]}]
intent:
  bgp:
    as_number: 64500
    router_id: 192.0.2.1
    default_ipv4_unicast: false
    peer_groups:
      - {name: SPINES, remote_as: 64500, update_source_interface_type: Loopback, update_source_interface_id: 0}
    neighbors:
      - {ip: 192.0.2.11, peer_group: SPINES}
      - {ip: 198.51.100.1, remote_as: 64501, password: made-up-bgp-key, timers_keepalive: 10, timers_holdtime: 30}
    address_family:
      ipv4_unicast:
        networks:
          - {network: 203.0.113.0, mask: 255.255.255.128}
        neighbors:
          - ip: 198.51.100.1
            send_community: standard
            maximum_prefix: 1000
            route_maps: [{direction: in, name: FROM-ISP}]
        vrfs:
          - {vrf: TENANT-A, advertise_l2vpn_evpn: true, redistribute: {connected: true}}
      l2vpn_evpn:
        peer_groups:
          - {name: SPINES, send_community: both}
        neighbors:
          - {ip: 192.0.2.11}
update:
  bgp:
    as_number: 64500
    router_id_interface_type: Loopback
    router_id_interface_id: 0
    default_ipv4_unicast: false
    neighbors:
      - {ip: 198.51.100.1, remote_as: 64501, password: another-bgp-key, ebgp_multihop: true, ebgp_multihop_max_hop: 2}
      - {ip: "2001:db8::1", remote_as: 64501}
    address_family:
      ipv4_unicast:
        neighbors:
          - {ip: 198.51.100.1, send_community: both}
        vrfs:
          - vrf: TENANT-A
            neighbors: [{ip: 198.51.100.9, remote_as: 64502, as_override: true}]
      ipv6_unicast:
        networks: [{network: "2001:db8:100::/48"}]
        neighbors: [{ip: "2001:db8::1"}]
