given:
  feature: {interface_vlan: true, hsrp: true, dhcp: true}
  interface_ethernet:
    ethernets: [{id: 1/5, switchport: {enabled: false}}]
intent:
  vrf:
    vrfs: [{name: RED, description: tenant}]
  interface_loopback:
    loopbacks:
      - {id: 0, ip: {address: 198.51.100.1/32}, ipv6: {addresses: [{address: "2001:DB8::1/128"}]}}
  interface_vlan:
    vlans:
      - id: 10
        vrf: RED
        ip:
          address: 192.0.2.2/25
          secondary_addresses: [{address: 192.0.2.130/25}]
          dhcp_relay_addresses: [{address: 198.51.100.67}]
  interface_subinterface:
    ethernets:
      - id: 1/5
        subinterfaces: [{id: 100, encapsulation: vlan-100, ip: {address: 203.0.113.0/31}}]
  hsrp:
    vlans:
      - id: 10
        hsrp: {version: 2, groups: [{id: 10, ip: 192.0.2.1, priority: 110, preempt: true}]}
