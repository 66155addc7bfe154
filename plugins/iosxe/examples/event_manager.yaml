intent:
  event_manager:
    environment_variables:
      - {name: site, value: Floor 1}
    applets:
      - name: LINK-DOWN
        authorization: bypass
        event:
          syslog: {pattern: LINK-3-UPDOWN, ratelimit: 60}
        actions:
          - {sequence: "010", cli_command: enable}
          - {sequence: "020", syslog: {message: A link changed state, priority: warnings}}
update:
  event_manager:
    applets:
      - name: LINK-DOWN
        event:
          timer_cron: {cron_entry: 0 3 * * *, maxrun: 120.5}
        actions:
          - {sequence: "010", cli_command: show interfaces status}
          - {sequence: "020", regexp: {pattern: err-disabled, input: $_cli_result}}
          - {sequence: "030", if_statement: {operand1: $_regexp_result, operator: eq, operand2: "1"}}
          - {sequence: "040", syslog: {message: A port is disabled}}
          - {sequence: "050", end_statement: true}
