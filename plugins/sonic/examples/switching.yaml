intent:
  vlan:
    vlans: [{id: 10, description: staff, dhcp_servers: [198.51.100.67]}, {id: 20}, {id: 21}]
  interface_port_channel:
    port_channels: [{name: PortChannel1, admin_status: up, tagged_vlans: 20-21}]
  interface_ethernet:
    ethernets:
      - {name: Ethernet0, admin_status: up, description: server, untagged_vlan: 10, tagged_vlans: [20]}
      - {name: Ethernet4, mtu: 9000, port_channel: PortChannel1}
  mlag:
    domains: [{id: 1, source_ip: 192.0.2.0, peer_ip: 192.0.2.1, members: [{name: PortChannel1}]}]
update:
  vlan:
    vlans: [{id: 10}, {id: 20}]
  interface_ethernet:
    ethernets:
      - {name: Ethernet0, untagged_vlan: 20, tagged_vlans: [10]}
      - {name: Ethernet4, addresses: [192.0.2.4/31]}
