intent:
  crypto_ikev2_profile:
    keyrings:
      - name: BRANCHES
        peers:
          - {name: branch1, ipv4_address: 192.0.2.77, pre_shared_key: made-up-ike-key}
    profiles:
      - name: BRANCHES
        keyring_local: BRANCHES
        authentication_local_pre_share: true
        authentication_remote_pre_share: true
        match_identity_remote_ipv4_addresses:
          - {address: 192.0.2.77, mask: 255.255.255.255}
update:
  crypto_ikev2_profile:
    keyrings:
      - name: BRANCHES
        peers:
          - {name: branch1, ipv4_address: 192.0.2.77, pre_shared_key: another-ike-key}
    profiles:
      - name: BRANCHES
        keyring_local: BRANCHES
        authentication_local_pre_share: true
        authentication_remote_pre_share: true
        dpd_interval: 30
        dpd_retry: 5
        dpd_query: periodic
        match_identity_remote_ipv4_addresses:
          - {address: 192.0.2.0, mask: 255.255.255.0}
