intent:
  access_list:
    tables:
      - name: WEB
        type: L3
        ports: [{port: Ethernet0}]
        rules:
          - {rule: WEB, priority: 9000, packet_action: FORWARD, ip_protocol: tcp, l4_dst_port: www}
          - {rule: REST, priority: 1, packet_action: DROP, src_ip: 0.0.0.0/0}
  prefix_list:
    prefix_sets:
      - name: LOOPBACKS
        mode: IPv4
        entries: [{sequence: 10, action: permit, prefix: 198.51.100.0/24, masklength_range: 32..32}]
  route_map:
    route_maps:
      - name: EXPORT
        statements: [{sequence: 10, route_operation: permit, match_prefix_set: LOOPBACKS, set_local_pref: 200}]
update:
  access_list:
    tables:
      - {name: WEB, type: L3, rules: [{rule: WEB, priority: 9000, packet_action: FORWARD, ip_protocol: udp}]}
