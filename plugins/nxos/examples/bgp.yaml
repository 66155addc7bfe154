given:
  feature: {bgp: true}
intent:
  bgp:
    asn: 65001
    router_id: 198.51.100.1
    peer_templates:
      - name: SPINES
        remote_as: 65000
        address_families: [{address_family: ipv4-unicast, send_community_standard: true, next_hop_self: true}]
    neighbors:
      - {ip: 192.0.2.0, inherit_peer: SPINES, description: spine1, password: example-key}
      - {interface_type: ethernet, interface_id: 1/49, inherit_peer: SPINES}
    address_families:
      - address_family: ipv4-unicast
        maximum_paths: 4
        networks: [{prefix: 198.51.100.1/32}]
update:
  bgp:
    asn: 65001
    neighbors:
      - {ip: 192.0.2.2, remote_as: "1.10", bfd: true}
