given:
  feature: {lacp: true, vpc: true}
intent:
  interface_port_channel:
    port_channels:
      - {id: 1, switchport: {mode: trunk}, spanning_tree: {port_type: network}}
      - {id: 11, mtu: 9216}
  vpc:
    domain_id: 10
    peer_gateway: true
    ip_arp_synchronize: true
    peer_link_port_channel: 1
    keepalive: {destination_ip: 192.0.2.2, source_ip: 192.0.2.1, vrf: management}
    port_channels: [{id: 11, vpc_id: 11}]
  spanning_tree: {port_type_edge_bpduguard_default: true}
