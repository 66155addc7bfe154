intent:
  interface_management:
    management:
      - {id: 0, description: out of band}
  ntp:
    servers:
      - {ip: 192.0.2.123, prefer: true, use_vrf: management}
    peers:
      - {ip: 192.0.2.124}
  logging:
    servers:
      - {host: 192.0.2.14, severity: warnings, port: 1514}
  snmp:
    location: Rack 12
    hosts:
      - {host: 192.0.2.162, community: example-community, version: v2c}
update:
  ntp:
    servers:
      - {ip: ntp.example.com}
  snmp: {contact: noc@example.com}
