intent:
  router_isis:
    instance: CORE
    net: 49.0001.0000.0000.0001.00
    is_type: level-2
    set_overload_bit: {on_startup: {delay: 300}}
    address_family_ipv4: {enabled: true}
  router_multicast: {ipv4: {routing: true}}
  router_pim_sparse_mode:
    ipv4:
      rp_addresses: [{address: 198.51.100.100, groups: [224.0.0.0/4]}]
      anycast_rps: [{address: 198.51.100.100, other_anycast_rp_addresses: [{address: 198.51.100.1}]}]
  interface_ethernet:
    ethernet_interfaces:
      - name: Ethernet1
        switchport: {enabled: false}
        ip_address: unnumbered Loopback0
        isis_enable: CORE
        pim: {ipv4: {sparse_mode: true}}
update:
  router_isis:
    instance: CORE
    net: 49.0001.0000.0000.0002.00
    address_family_ipv6: {enabled: true}
  router_pim_sparse_mode:
    ipv4:
      rp_addresses: [{address: 198.51.100.100, groups: [239.0.0.0/8, 232.0.0.0/8]}]
