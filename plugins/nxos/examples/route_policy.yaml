intent:
  ip_prefix_list:
    ip_prefix_lists:
      - name: LOOPBACKS
        entries: [{seq: 10, action: permit, prefix: 198.51.100.0/24, ge: 32}]
  ipv6_prefix_list:
    ipv6_prefix_lists:
      - name: SITE
        entries: [{seq: 10, action: permit, prefix: "2001:db8::/48"}]
  community_list:
    community_lists:
      - name: CUSTOMERS
        entries: [{seq: 10, action: permit, communities: ["65001:100", "65001:200"]}]
  route_map:
    route_maps:
      - name: EXPORT
        entries:
          - {order: 10, action: permit, match_ip_address_prefix_list: LOOPBACKS, set_local_preference: 200}
          - {order: 20, action: deny, match_community: CUSTOMERS}
update:
  route_map:
    route_maps:
      - name: EXPORT
        entries: [{order: 10, action: permit, match_tags: [12345]}]
