intent:
  interface_vlan:
    vlans:
      - id: 110
        description: Users
        ipv4:
          address: 198.51.100.2
          address_mask: 255.255.255.0
          secondary_addresses: [{address: 203.0.113.2, mask: 255.255.255.0}]
          helper_addresses: [{address: 192.0.2.67}, {address: 192.0.2.68}]
          redirects: false
update:
  interface_vlan:
    vlans:
      - id: 110
        ipv4:
          address: 198.51.100.2
          address_mask: 255.255.255.0
          helper_addresses: [{address: 192.0.2.69}]
        hsrp:
          version: 2
          groups: [{group_id: 110, ip_address: 198.51.100.1, priority: 110, preempt: true}]
