intent:
  snmp_server:
    location: Floor 2, rack 7
    snmp_communities:
      - {name: made-up-reader}
      - {name: made-up-writer, permission: rw}
    hosts:
      - {ip: 192.0.2.162, community: made-up-reader, version: 2c}
    groups:
      - {name: MONITORS, v3_security_levels: [{security_level: priv}]}
    users:
      - name: poller
        group: MONITORS
        v3_authentication:
          algorithm: sha
          password: made-up-authentication
          privacy: {aes: {algorithm: "128", password: made-up-privacy}}
update:
  snmp_server:
    contact: noc@example.com
    snmp_communities:
      - {name: made-up-writer}
    groups:
      - {name: MONITORS, v3_security_levels: [{security_level: priv}]}
    users:
      - name: poller
        group: MONITORS
        v3_authentication:
          algorithm: sha
          password: made-up-and-rotated
          privacy: {aes: {algorithm: "128", password: made-up-privacy}}
