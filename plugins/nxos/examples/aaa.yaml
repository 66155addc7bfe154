intent:
  aaa:
    users:
      accounts:
        - username: noc
          password: Example-Secret-1
          roles: [{name: network-operator}]
  key_chain:
    key_chains:
      - name: ROUTING
        keys: [{id: 1, key_string: example-key, cryptographic_algorithm: md5}]
update:
  aaa:
    users:
      accounts:
        - username: noc
          password: Example-Secret-2
          roles: [{name: network-admin}]
