intent:
  logging:
    console: disabled
    buffered: {size: 100000, level: warnings}
    vrfs: [{name: default, hosts: [{name: 192.0.2.14, ports: [1514], protocol: tcp}]}]
  snmp_server:
    location: Rack 12
    communities: [{name: example-community, access: ro}]
    hosts: [{host: 192.0.2.162, community: example-community}]
    traps: {enable: true}
  lldp: {timer: 10}
update:
  logging: {console: warnings}
  lldp: {run: false}
