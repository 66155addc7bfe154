intent:
  system: {hostname: leaf1, ip_routing: true, clock: {timezone: Europe/Zurich}}
  banners:
    motd: |
      ! Authorised use only
      hostname is not changed by this line
      EOF
  dns:
    dns_domain: example.com
    domain_list: [a.example.com, b.example.com]
    ip_name_server:
      vrfs: [{name: default, servers: [{ip_address: 192.0.2.53}]}]
  ntp:
    servers: [{name: 192.0.2.123, preferred: true, iburst: true}]
update:
  system: {hostname: leaf2}
  dns:
    domain_list: [b.example.com, a.example.com]
  ntp:
    vrf: MGMT
    servers: [{name: 192.0.2.123, iburst: true}]
