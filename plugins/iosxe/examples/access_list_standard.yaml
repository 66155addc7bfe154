intent:
  access_list_standard:
    standard:
      - name: OPERATORS
        entries:
          - {sequence: 10, action: permit, host: 192.0.2.1}
          - {sequence: 20, action: permit, host: 192.0.2.2}
update:
  access_list_standard:
    standard:
      - name: OPERATORS
        entries:
          - {sequence: 10, action: permit, host: 192.0.2.2}
          - {sequence: 20, action: permit, host: 192.0.2.1}
          - {sequence: 30, action: deny, prefix: 192.0.2.128, prefix_mask: 0.0.0.127, log: true}
