intent:
  interface_port_channel:
    port_channels:
      - id: 1
        description: To the core
        spanning_tree: {guard: loop}
        ipv4: {dhcp_snooping_trust: true, arp_inspection_trust: true}
      - id: 2
        switchport: {enable: false}
        ipv4: {address: 198.51.100.1, address_mask: 255.255.255.252}
        bfd: {interval: 300, interval_min_rx: 300, interval_multiplier: 3}
        subinterfaces:
          - id: "2.10"
            encapsulation_dot1q_vlan_id: 10
            ipv4: {address: 198.51.100.5, address_mask: 255.255.255.252}
update:
  interface_port_channel:
    port_channels:
      - {id: 1, description: To the distribution layer, shutdown: true}
