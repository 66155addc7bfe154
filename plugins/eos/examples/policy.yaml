intent:
  access_list:
    access_lists:
      - name: WEB
        sequence_numbers:
          - {sequence: 10, action: remark Only the web}
          - {sequence: 20, action: permit tcp any 192.0.2.1/32 eq 80}
          - {sequence: 30, action: permit tcp 0.0.0.0/0 any eq https}
  prefix_list:
    prefix_lists:
      - {name: LOOPBACKS, sequence_numbers: [{sequence: 10, action: permit 198.51.100.0/24 eq 32}]}
  route_map:
    route_maps:
      - name: EXPORT
        sequence_numbers:
          - {sequence: 10, type: permit, match: [ip address prefix-list LOOPBACKS], set: [origin incomplete]}
          - {sequence: 20, type: deny}
update:
  access_list:
    access_lists:
      - {name: WEB, sequence_numbers: [{sequence: 20, action: deny ip any any}]}
  route_map:
    route_maps:
      - {name: EXPORT, sequence_numbers: [{sequence: 10, type: deny}, {sequence: 20, type: permit, set: [tag 7]}]}
