intent:
  access_list_extended:
    extended:
      - name: WEB
        entries:
          - sequence: 10
            action: permit
            protocol: tcp
            source: {prefix: 192.0.2.0, prefix_mask: 0.0.0.255}
            destination: {any: true, port_type: equal, port: 80}
          - {sequence: 20, action: deny, protocol: ip, source: {any: true}, destination: {any: true}, log: true}
update:
  access_list_extended:
    extended:
      - name: WEB
        entries:
          - {sequence: 10, action: permit, protocol: icmp, source: {host: 192.0.2.7}, destination: {any: true}}
          - sequence: 20
            action: permit
            protocol: tcp
            source: {prefix: 192.0.2.0, prefix_mask: 0.0.0.255}
            destination: {any: true, port_type: equal, port: 80}
