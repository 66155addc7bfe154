given:
  feature: {bfd: true, isis: true, ospf: true, ospfv3: true, pim: true}
intent:
  bfd: {slow_timer: 5000}
  ospf:
    ospf_processes:
      - {name: UNDERLAY, router_id: 198.51.100.1, bfd: true, areas: [{id: 0}]}
  ospfv3:
    ospfv3_processes: [{name: UNDERLAY, router_id: 198.51.100.1}]
  isis:
    isis_instances:
      - {name: CORE, address_families: [{address_family: ipv4-unicast}]}
  pim:
    rps: [{address: 198.51.100.250}]
update:
  pim:
    rps: [{address: 198.51.100.250, group_list: 239.0.0.0/8}]
