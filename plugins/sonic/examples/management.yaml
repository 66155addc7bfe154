intent:
  system: {hostname: leaf1}
  banner: {enabled: true, motd: "Authorised use only\nEvery command is logged"}
  dns:
    nameservers: [{address: 192.0.2.53}]
    search: [example.com]
  ntp:
    keys: [{id: 7, value: ZXhhbXBsZQ==, type: sha256}]
    servers: [{address: time.example.com, key: 7, iburst: false}]
  logging:
    servers: [{address: 192.0.2.14, port: 1514, severity: warn}]
  snmp:
    location: Rack 12
    communities: [{name: example-community, type: RO}]
  ssh_server: {inactivity_timeout: 5, max_sessions: 10}
  lldp: {hello_time: 10}
  aaa:
    tacplus: {passkey: example-key}
    tacplus_servers: [{address: 192.0.2.49, priority: 10}]
    accounting: {login: tacacs+}
update:
  dns:
    nameservers: [{address: "2001:db8::53"}]
  ntp:
    servers: [{address: 192.0.2.123}]
