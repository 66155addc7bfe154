given:
  vrf:
    vrfs: [{name: TENANT-A, address_family_ipv4: {}}]
intent:
  ospf:
    ospf_processes:
      - id: 1
        router_id: 192.0.2.1
        auto_cost_reference_bandwidth: 100000
        networks:
          - {ip: 192.0.2.0, wildcard: 0.0.0.255, area: 0}
          - {ip: 198.51.100.0, wildcard: 0.0.0.255, area: 10}
        areas:
          - {id: 0, authentication_message_digest: true}
          - {id: 10, nssa: true, nssa_no_summary: true}
        passive_interfaces:
          - {interface_type: GigabitEthernet, interface_id: 1/0/1}
        redistribute: {static: true, static_metric_type: 1}
      - {id: 2, vrf: TENANT-A, capability_vrf_lite: true, default_information_originate: true}
update:
  ospf:
    ospf_processes:
      - id: 1
        router_id: 192.0.2.1
        networks:
          - {ip: 192.0.2.0, wildcard: 0.0.0.255, area: 0}
          - {ip: 198.51.100.0, wildcard: 0.0.0.255, area: 10}
        areas:
          - {id: 10, stub: true, ranges: [{ip: 198.51.100.0, mask: 255.255.255.0}]}
        passive_interface_default: true
        bfd_all_interfaces: true
