intent:
  aaa:
    new_model: true
    tacacs:
      servers:
        - {name: TAC1, ip: 192.0.2.49, key: made-up-tacacs-key}
        - {name: TAC2, ip: 192.0.2.50, key: made-up-tacacs-key}
    tacacs_groups:
      - {name: ADMINS, server_names: [TAC1, TAC2]}
    authentication:
      logins:
        - {name: default, methods: [ADMINS, local]}
    authorization:
      execs:
        - {name: default, methods: [ADMINS, local]}
    accounting:
      execs:
        - {name: default, start_stop_groups: [ADMINS]}
    usernames:
      - {name: noc, privilege: 15, secret: made-up-noc-secret}
update:
  aaa:
    new_model: true
    tacacs:
      servers:
        - {name: TAC1, ip: 192.0.2.49, key: made-up-tacacs-key, timeout: 3}
        - {name: TAC2, ip: 192.0.2.50, key: another-tacacs-key}
    tacacs_groups:
      - {name: ADMINS, server_names: [TAC2, TAC1]}
    authentication:
      logins:
        - {name: default, methods: [local, ADMINS]}
    authorization:
      execs:
        - {name: default, methods: [local]}
    usernames:
      - {name: noc, privilege: 7, secret: another-noc-secret}
