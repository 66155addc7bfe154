given:
  vlan:
    vlans: [{id: 110}, {id: 120}]
intent:
  spanning_tree:
    mode: mst
    portfast_default: true
    mst_name: CAMPUS
    mst_instances:
      - {id: 1, vlans: "110,120"}
update:
  spanning_tree:
    mode: pvst
    logging: true
    vlans:
      - {id: 110, priority: 4096}
