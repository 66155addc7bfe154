given:
  vrf:
    vrfs:
      - name: GUEST
        address_family_ipv4: {enable: true}
intent:
  interface_ethernet:
    ethernets:
      - type: GigabitEthernet
        id: "2"
        ipv4: {address: 198.51.100.2, address_mask: 255.255.255.252, nat_outside: true}
      - type: GigabitEthernet
        id: "3"
        subinterfaces:
          - id: "3.10"
            encapsulation_dot1q_vlan_id: 10
            ipv4: {address: 203.0.113.1, address_mask: 255.255.255.0, nat_inside: true}
update:
  interface_ethernet:
    ethernets:
      - type: GigabitEthernet
        id: "3"
        subinterfaces:
          - id: "3.10"
            encapsulation_dot1q_vlan_id: 10
            vrf_forwarding: GUEST
            ipv4: {address: 203.0.113.1, address_mask: 255.255.255.0}
