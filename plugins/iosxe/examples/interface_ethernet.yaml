given:
  access_list_standard:
    standard:
      - name: EDGE
        entries: [{sequence: 10, action: permit, any: true}]
  interface_port_channel:
    port_channels: [{id: 1}]
  ospf:
    ospf_processes: [{id: 1}]
intent:
  interface_ethernet:
    ethernets:
      - type: GigabitEthernet
        id: 1/0/1
        description: Desk and phone
        cdp_tlv_location: false
        lldp_transmit: false
        power_inline: {mode: static, max: 15400, priority: high}
        spanning_tree: {portfast: true, bpduguard: true}
        ipv4: {dhcp_snooping_limit_rate: 15}
        network_access_control:
          dot1x_pae: authenticator
          dot1x_timeout_tx_period: 7
          mab: true
          authentication_order: dot1x mab
          authentication_host_mode: multi-domain
          authentication_port_control: auto
      - {type: GigabitEthernet, id: 1/0/47, port_channel_id: 1, port_channel_mode: active}
      - type: GigabitEthernet
        id: 1/0/48
        switchport: {enable: false}
        ipv4: {address: 198.51.100.1, address_mask: 255.255.255.252, access_group_in: EDGE}
        ospf:
          network_type: point-to-point
          process_ids: [{id: 1, areas: [0]}]
        pim: {sparse_mode: true}
update:
  interface_ethernet:
    ethernets:
      - type: GigabitEthernet
        id: 1/0/1
        shutdown: true
        power_inline: {mode: never}
        spanning_tree: {portfast: disable}
      - {type: GigabitEthernet, id: 1/0/47, port_channel_id: 1, port_channel_mode: passive}
      - type: GigabitEthernet
        id: 1/0/48
        switchport: {enable: false}
        ipv4: {address: 198.51.100.5, address_mask: 255.255.255.252, access_group_out: EDGE}
