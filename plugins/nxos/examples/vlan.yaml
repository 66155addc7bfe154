given:
  feature: {vn_segment_vlan_based: true}
intent:
  vlan:
    vlans:
      - {id: 110, name: USERS, vn_segment: 10110}
      - {id: 120, name: R&D, state_active: false}
update:
  vlan:
    vlans:
      - {id: 120, name: RESEARCH}
      - {id: 130}
