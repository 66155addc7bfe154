intent:
  system: {hostname: leaf1, mtu: 9000}
  banner:
    motd: |
      Authorised use only
      Every command is logged
  clock: {timezone_name: CET, timezone_hours: 1}
  dns: {domain_name: example.com}
  nxapi: {idle_timeout: 20}
  ssh: {ciphers_all: true}
update:
  system: {hostname: leaf2}
  banner: {exec: Welcome}
