intent:
  vlan:
    vlans: [{id: 10, name: STAFF}, {id: 11}, {id: 12}, {id: 4094, trunk_groups: [MLAG]}]
  spanning_tree:
    no_spanning_tree_vlan: 4094
    mst_instances: [{id: 0, priority: 4096}]
  interface_port_channel:
    port_channel_interfaces:
      - {name: Port-Channel3, switchport: {mode: trunk, trunk: {groups: [MLAG]}}}
      - {name: Port-Channel5, mlag: 5, switchport: {mode: trunk, trunk: {allowed_vlan: "10,11,12"}}}
  interface_ethernet:
    ethernet_interfaces:
      - {name: Ethernet3, channel_group: {id: 3, mode: active}}
      - {name: et5, description: server, channel_group: {id: 5, mode: active}, spanning_tree_portfast: edge}
  interface_vlan:
    vlan_interfaces: [{name: Vlan4094, no_autostate: true, ip_address: 192.0.2.0/31}]
  mlag_configuration: {domain_id: PAIR1, local_interface: Vlan4094, peer_address: 192.0.2.1, peer_link: Port-Channel3}
update:
  vlan:
    vlans: [{id: 10, name: GUESTS}, {id: 12, state: suspend}]
  interface_port_channel:
    port_channel_interfaces: [{name: Port-Channel3}]
  interface_ethernet:
    ethernet_interfaces:
      - {name: Ethernet3, channel_group: {id: 3, mode: passive}}
      - {name: Ethernet5, shutdown: true, switchport: {access_vlan: 10}}
