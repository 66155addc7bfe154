given:
  class_map:
    class_maps:
      - {name: VOICE, prematch: match-any, match: {dscp: [ef]}}
      - {name: VIDEO, prematch: match-any, match: {dscp: [af41]}}
intent:
  policy_map:
    policy_maps:
      - name: QUEUES
        classes:
          - name: VOICE
            actions:
              - {type: priority, priority_level: 1}
              - {type: police, police_rate_percent: 10}
          - name: class-default
            actions:
              - {type: bandwidth, bandwidth_remaining_option: percent, bandwidth_remaining_percent: 50}
      - name: UPLINK
        classes:
          - name: class-default
            actions:
              - {type: shape, shape_average_bit_rate: 100000000}
              - {type: service-policy, service_policy: QUEUES}
      - name: PORT-AUTH
        type: control
        subscriber: true
        events:
          - event_type: session-started
            classes:
              - number: 10
                class: always
                actions: [{number: 10, authenticate_using_method: dot1x, authenticate_using_priority: 10}]
update:
  policy_map:
    policy_maps:
      - name: QUEUES
        classes:
          - name: VIDEO
            actions: [{type: set, set_dscp: af41}]
          - name: VOICE
            actions: [{type: priority, priority_level: 1}]
          - name: class-default
