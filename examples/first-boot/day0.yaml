# Only what makes a switch reachable. Linecard adds its account and the API, and the rest is intent.
apiVersion: v1
kind: ConfigMap
metadata:
  name: day0
data:
  iosxe: |
    hostname {{ device.name }}
    interface GigabitEthernet0/0
     vrf forwarding Mgmt-vrf
     ip address {{ device.address }} 255.255.255.0
     no shutdown
    ip route vrf Mgmt-vrf 0.0.0.0 0.0.0.0 {{ parameters.gateway }}
  nxos: |
    hostname {{ device.name }}
    vrf context management
      ip route 0.0.0.0/0 {{ parameters.gateway }}
    interface mgmt0
      vrf member management
      ip address {{ device.address }}/{{ parameters.prefixLength }}
  eos: |
    hostname {{ device.name }}
    vrf instance MGMT
    interface Management1
       vrf MGMT
       ip address {{ device.address }}/{{ parameters.prefixLength }}
    ip route vrf MGMT 0.0.0.0/0 {{ parameters.gateway }}
  sonic: |
    DEVICE_METADATA:
      localhost: {hostname: "{{ device.name }}", type: LeafRouter}
    MGMT_PORT:
      eth0: {alias: eth0, admin_status: up}
    MGMT_INTERFACE:
      "eth0|{{ device.address }}/{{ parameters.prefixLength }}": {gwaddr: "{{ parameters.gateway }}"}
---
apiVersion: v1
kind: Secret
metadata:
  name: switch-login
  labels:
    linecard.dev/readable: "true"
stringData:
  username: admin
  password: change-me
