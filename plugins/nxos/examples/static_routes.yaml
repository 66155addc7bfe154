intent:
  ip_route:
    ip_routes:
      - prefix: 198.51.100.0/24
        next_hops: [{address: 192.0.2.1, name: primary}, {interface_type: ethernet, interface_id: 1/1}]
  ipv6_route:
    ipv6_routes:
      - {prefix: "2001:db8:1::/48", next_hops: [{address: "2001:db8::1"}]}
update:
  ip_route:
    ip_routes:
      - {prefix: 198.51.100.0/24, next_hops: [{address: 192.0.2.9, preference: 200}]}
