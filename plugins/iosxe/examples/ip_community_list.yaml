intent:
  ip_community_list:
    standard:
      - name: CUSTOMERS
        entries:
          - {action: deny, communities: ["64500:666"]}
          - {action: permit, communities: ["64500:100", no-export]}
    expanded:
      - name: OURS
        entries:
          - {action: permit, regex: "_64500:[0-9]+_"}
update:
  ip_community_list:
    standard:
      - name: CUSTOMERS
        entries:
          - {action: permit, communities: ["64500:100", no-export]}
          - {action: deny, communities: ["64500:666"]}
      - name: 10
        entries:
          - {action: permit, communities: ["64500:200"]}
