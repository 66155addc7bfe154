given:
  crypto_ipsec_transform_set:
    ipsec_transform_sets:
      - {name: STRONG, esp: esp-aes, esp_hmac: esp-sha256-hmac, mode_tunnel: true}
  crypto_ikev2_profile:
    profiles:
      - {name: BRANCHES, authentication_local_pre_share: true, authentication_remote_pre_share: true}
intent:
  crypto_ipsec_profile:
    ipsec_profiles:
      - {name: TUNNELS, set_transform_set: [STRONG], set_ikev2_profile: BRANCHES, set_pfs_group: group19}
update:
  crypto_ipsec_profile:
    ipsec_profiles:
      - name: TUNNELS
        set_transform_set: [STRONG]
        set_ikev2_profile: BRANCHES
        set_pfs_group: group14
        set_security_association_lifetime_seconds: 7200
