intent:
  logging:
    buffered_size: 65536
    trap_severity: warnings
    facility: local4
    hosts:
      - {ip: 192.0.2.14}
      - {ip: "2001:db8::14"}
update:
  logging:
    buffered_size: 131072
    origin_id_type: hostname
    hosts:
      - {ip: 192.0.2.15, transport_udp_ports: [5514]}
