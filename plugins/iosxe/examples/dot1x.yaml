intent:
  dot1x:
    system_auth_control: true
    critical_eapol: true
    credentials:
      - {profile_name: UPLINK, username: switch1, password: example-secret}
update:
  dot1x: {system_auth_control: true, critical_eapol_block: true, logging_verbose: true}
