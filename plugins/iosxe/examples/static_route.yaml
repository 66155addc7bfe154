given:
  vrf:
    vrfs: [{name: TENANT-A, address_family_ipv4: {}}]
intent:
  static_route:
    static_routes:
      - prefix: 198.51.100.0
        mask: 255.255.255.0
        next_hops:
          - {ip: 192.0.2.1, name: PRIMARY, track_id: 10}
          - {ip: 192.0.2.2, distance: 200}
      - prefix: 0.0.0.0
        mask: 0.0.0.0
        vrf: TENANT-A
        next_hops:
          - {interface_type: GigabitEthernet, interface_id: 1/0/1, ip: 192.0.2.5}
    ipv6_static_routes:
      - prefix: 2001:db8:100::/48
        next_hops: [{ip: "2001:db8::1"}]
update:
  static_route:
    static_routes:
      - prefix: 198.51.100.0
        mask: 255.255.255.0
        next_hops:
          - {ip: 192.0.2.1, name: PRIMARY}
          - {interface_type: "Null", interface_id: 0, distance: 250}
