intent:
  crypto_ipsec_transform_set:
    ipsec_transform_sets:
      - {name: STRONG, esp: esp-aes, esp_hmac: esp-sha256-hmac, mode_tunnel: true}
update:
  crypto_ipsec_transform_set:
    ipsec_transform_sets:
      - {name: STRONG, esp: esp-256-aes, esp_hmac: esp-sha512-hmac, mode_transport: true}
