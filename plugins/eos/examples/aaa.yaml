intent:
  user:
    local_users:
      - name: noc
        role: network-operator
        sha512_password: $6$example$first
        ssh_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 noc@example.com
  aaa:
    tacacs_servers:
      hosts: [{host: 192.0.2.49, key: 0207165218120E}]
    aaa_server_groups:
      - {name: TACACS, type: tacacs+, servers: [{server: 192.0.2.49}, {server: 192.0.2.48}]}
    aaa_authentication:
      login: {console: group TACACS local}
update:
  user:
    local_users:
      - name: noc
        privilege: 15
        sha512_password: $6$example$second
        ssh_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 noc@example.com
  aaa:
    aaa_server_groups:
      - {name: TACACS, type: tacacs+, servers: [{server: 192.0.2.48}, {server: 192.0.2.49}]}
