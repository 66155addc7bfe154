given:
  vrf:
    vrfs: [{name: TENANT-A, address_family_ipv4: {}}]
  interface_loopback:
    loopbacks: [{id: 0}]
intent:
  pim:
    rp_address: 192.0.2.9
    ssm_default: true
    register_source_interface_type: Loopback
    register_source_interface_id: 0
    vrfs:
      - {vrf: TENANT-A, rp_address: 198.51.100.9, rp_address_override: true}
update:
  pim:
    ssm_range: SSM-GROUPS
    rp_addresses:
      - {access_list: VIDEO-GROUPS, rp_address: 192.0.2.10}
    bsr_candidate_interface_type: Loopback
    bsr_candidate_interface_id: 0
    bsr_candidate_mask: 30
    rp_candidates:
      - {interface: Loopback0, priority: 10}
