intent:
  qos:
    class_maps: [{name: VOICE, match_dscp_values: [46]}]
    policy_maps:
      - name: EDGE
        classes: [{name: VOICE, set_qos_group: 5}]
