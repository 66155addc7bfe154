given:
  vrf:
    vrfs: [{name: TENANT-A, address_family_ipv6: {}}]
intent:
  ipv6_pim:
    rp_address: 2001:db8::9
    vrfs:
      - {vrf: TENANT-A, rp_address: "2001:db8:a::9"}
update:
  ipv6_pim:
    rp_address: 2001:db8::10
    rp_address_access_list: VIDEO-GROUPS
