given:
  feature: {lacp: true, ospf: true}
  vrf:
    vrfs: [{name: RED}]
  ospf:
    ospf_processes: [{name: "1", vrfs: [{vrf: RED}]}]
  interface_port_channel:
    port_channels: [{id: 10}]
intent:
  interface_ethernet:
    ethernets:
      - id: 1/1
        description: server
        shutdown: false
        switchport: {mode: trunk, trunk_allowed_vlans: {ids: [10], ranges: [{from: 20, to: 29}]}}
        spanning_tree: {port_type: edge}
      - id: 1/2
        mtu: 9216
        switchport: {enabled: false}
        ip: {address: 192.0.2.1/31, redirects: false}
        ospf: {process: "1", area: 0, network: point-to-point}
      - {id: 1/3, channel_group: 10}
update:
  interface_ethernet:
    ethernets:
      - {id: 1/1, switchport: {access_vlan: 10}}
      - id: 1/2
        switchport: {enabled: false}
        vrf: RED
        ip: {address: 192.0.2.3/31}
        ospf: {process: "1", area: 0}
