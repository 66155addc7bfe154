intent:
  class_map:
    class_maps:
      - {name: VOICE, prematch: match-any, match: {dscp: [ef, cs5], cos: [5]}}
      - {name: BACKUP, prematch: match-all, match: {access_groups: [101, BACKUP-HOSTS]}}
      - name: DOT1X-FAILED
        type: control
        subscriber: true
        prematch: match-all
        match: {method_dot1x: true, result_type_method_dot1x_authoritative: true}
update:
  class_map:
    class_maps:
      - {name: VOICE, prematch: match-any, description: Calls, match: {dscp: [46]}}
      - {name: BACKUP, prematch: match-all, match: {access_groups: [102]}}
