intent:
  ip_access_list:
    ip_access_lists:
      - name: WEB
        entries:
          - sequence_number: 10
            action: permit
            protocol: 6
            source: {prefix: 192.0.2.0, prefix_length: 24}
            destination: {prefix: 0.0.0.0, port_operator: eq, port_1: 80}
          - {sequence_number: 20, action: deny, protocol: ip, log: true}
  ipv6_access_list:
    ipv6_access_lists:
      - name: WEB6
        entries: [{sequence_number: 10, action: permit, protocol: tcp}]
update:
  ip_access_list:
    ip_access_lists:
      - name: WEB
        entries:
          - {sequence_number: 10, action: permit, protocol: udp}
          - {sequence_number: 30, action: deny, protocol: ip}
