intent:
  isis:
    isis_processes:
      - {area_tag: CORE, nets: [49.0001.0000.0000.0001.00], is_type: level-2-only, metric_style_wide: true}
  interface_loopback:
    loopbacks:
      - {id: 0, ipv4: {address: 198.51.100.1, address_mask: 255.255.255.255}, isis: {area_tag: CORE}}
update:
  isis:
    isis_processes:
      - {area_tag: CORE, nets: [49.0001.0000.0000.0001.00], set_overload_bit: true, set_overload_bit_on_startup: 300}
