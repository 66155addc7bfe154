given:
  access_list_standard:
    standard:
      - name: OPERATORS
        entries:
          - {sequence: 10, action: permit, prefix: 192.0.2.0, prefix_mask: 0.0.0.255}
intent:
  line:
    vtys:
      - number_from: 0
        number_to: 15
        exec_timeout_minutes: 30
        transport_input: [ssh]
        access_classes:
          - {direction: in, access_list: OPERATORS, vrf_also: true}
update:
  line:
    vtys:
      - {number_from: 0, number_to: 15, exec_timeout_minutes: 5, logging_synchronous: true, transport_input: [ssh]}
