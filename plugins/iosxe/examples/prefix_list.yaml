intent:
  prefix_list:
    prefix_lists:
      - name: CUSTOMERS
        description: What customers may announce
        seqs:
          - {seq: 10, action: deny, prefix: 198.51.100.128/25}
          - {seq: 20, action: permit, prefix: 198.51.100.0/24, less_equal: 26}
    ipv6_prefix_lists:
      - name: CUSTOMERS-V6
        seqs:
          - {seq: 10, action: permit, prefix: "2001:db8::/32", greater_equal: 48, less_equal: 56}
update:
  prefix_list:
    prefix_lists:
      - name: CUSTOMERS
        seqs:
          - {seq: 10, action: permit, prefix: 203.0.113.0/24}
          - {seq: 30, action: permit, prefix: 198.51.100.0/24, less_equal: 26}
