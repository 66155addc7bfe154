intent:
  lldp: {run: true, timer: 10, holdtime: 40}
update:
  lldp: {run: true, ipv4_management_addresses: [192.0.2.1]}
