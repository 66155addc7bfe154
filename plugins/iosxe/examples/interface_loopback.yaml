given:
  ospf:
    ospf_processes: [{id: 1}]
intent:
  interface_loopback:
    loopbacks:
      - id: 0
        description: Router ID
        ipv4: {address: 192.0.2.1, address_mask: 255.255.255.255}
        ipv6:
          addresses: [{prefix: "2001:db8::1/128"}]
          link_local_addresses: ["fe80::1"]
        ospf:
          process_ids: [{id: 1, areas: [0]}]
update:
  interface_loopback:
    loopbacks:
      - id: 0
        ipv4: {address: 192.0.2.2, address_mask: 255.255.255.255}
        ipv6: {link_local_addresses: ["fe80::2"]}
      - {id: 1, shutdown: true}
