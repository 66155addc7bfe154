intent:
  ntp:
    authenticate: true
    authentication_keys:
      - {number: 1, mode: hmac_sha2_256, key: made-up-ntp-key, trusted: true}
    servers:
      - {ip: 192.0.2.123, key: 1, prefer: true, iburst: true}
      - {ip: 192.0.2.124, key: 1}
update:
  ntp:
    servers:
      - {ip: 192.0.2.124, prefer: true}
      - {ip: "2001:DB8::123"}
