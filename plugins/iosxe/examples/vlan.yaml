intent:
  vlan:
    vlans:
      - {id: 110, name: USERS}
      - {id: 120, name: R&D, shutdown: true}
    groups:
      - {name: CAMPUS, vlan_lists: "110,120"}
update:
  vlan:
    vlans:
      - {id: 120, name: RESEARCH}
      - {id: 130, state: suspend}
    groups:
      - {name: CAMPUS, vlan_lists: "120,130"}
