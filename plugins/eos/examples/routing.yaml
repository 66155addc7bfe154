intent:
  vrf:
    vrfs: [{name: RED, ip_routing: true}]
  interface_ethernet:
    ethernet_interfaces:
      - name: Ethernet1
        switchport: {enabled: false}
        ip_address: 192.0.2.1/25
        ip_address_secondaries: [192.0.2.129/25]
        ipv6_addresses: ["2001:DB8::1/64"]
        ospf_area: 0
        ip_helpers: [{ip_helper: 198.51.100.67}]
      - {name: Ethernet1.100, encapsulation_dot1q: {vlan: 100}, ip_address: 203.0.113.0/31}
  interface_loopback:
    loopback_interfaces: [{name: Loopback0, ip_address: 198.51.100.1/32}]
  interface_management:
    management_interfaces: [{name: Management1, description: out of band}]
  ip_dhcp_relay: {information_option: true}
  static_route:
    static_routes: [{prefix: 0.0.0.0/0, next_hop: 192.0.2.2, distance: 200, name: backup}]
    ipv6_static_routes: [{vrf: RED, prefix: "::/0", interface: Null0}]
  router_ospf:
    process_ids:
      - {id: 1, router_id: 198.51.100.1, passive_interface_default: true, no_passive_interfaces: [Ethernet1]}
update:
  vrf:
    vrfs: [{name: RED, ip_routing: true}]
  interface_ethernet:
    ethernet_interfaces:
      - name: Ethernet1
        switchport: {enabled: false}
        vrf: RED
        ip_address: 192.0.2.1/25
        ip_address_secondaries: [192.0.2.129/25]
  static_route:
    static_routes: [{prefix: 0.0.0.0/0, next_hop: 192.0.2.2}]
