given:
  vlan:
    vlans: [{id: 110, name: USERS}, {id: 120, name: VOICE}]
  interface_port_channel:
    port_channels: [{id: 1}]
intent:
  interface_switchport:
    ethernets:
      - type: GigabitEthernet
        id: 1/0/1
        switchport: {mode: access, access_vlan: 110, voice_vlan: 120, port_security: true}
      - type: GigabitEthernet
        id: 1/0/2
        switchport: {mode: trunk, trunk_allowed_vlans: none}
    port_channels:
      - id: 1
        switchport: {mode: trunk, nonegotiate: true, trunk_native_vlan_id: 110, trunk_allowed_vlans: "110,120"}
update:
  interface_switchport:
    ethernets:
      - type: GigabitEthernet
        id: 1/0/1
        switchport: {mode: trunk, trunk_allowed_vlans: [110, 111, 120]}
      - type: GigabitEthernet
        id: 1/0/2
        switchport: {mode: trunk, trunk_allowed_vlans: all}
