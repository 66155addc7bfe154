# plan and apply log in with IOSXE_USERNAME and IOSXE_PASSWORD.
iosxe:
  devices:
    - name: east1
      host: 192.0.2.31
      device_groups: [ACCESS]
      variables:
        hostname: east1
    - name: east2
      host: 192.0.2.32
      device_groups: [ACCESS]
      variables:
        hostname: east2
      configuration:
        vlan:
          vlans:
            - id: 90
              name: CAMERAS
