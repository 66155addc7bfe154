given:
  prefix_list:
    prefix_lists:
      - {name: CUSTOMERS, seqs: [{seq: 10, action: permit, prefix: 198.51.100.0/24}]}
intent:
  route_map:
    route_maps:
      - name: FROM-CUSTOMER
        entries:
          - seq: 10
            description: Their own prefixes
            match: {ipv4_address_prefix_lists: [CUSTOMERS]}
            set: {local_preference: 200, communities: ["64500:100", no-export], communities_additive: true}
          - {seq: 20, operation: deny}
update:
  route_map:
    route_maps:
      - name: FROM-CUSTOMER
        entries:
          - {seq: 5, operation: deny, match: {tags: [666]}}
          - seq: 10
            match: {ipv4_address_prefix_lists: [CUSTOMERS]}
            set: {communities: ["64500:200"], as_path_prepend_as: 64500 64500, metric_value: 50}
