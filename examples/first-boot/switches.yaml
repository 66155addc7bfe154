# One blank switch of each platform, and a VLAN for each once it has booted.
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: access1
spec:
  platform: iosxe
  address: 192.0.2.21
  credentialsRef: {name: switch-login}
  provisioning:
    serial: FOC0000A001
    subnets: [192.0.2.0/24]
    day0:
      configMapRef: {name: day0, key: iosxe}
      parameters: {gateway: 192.0.2.1}
---
apiVersion: linecard.dev/v1alpha1
kind: VLAN
metadata:
  name: access1-staff
spec:
  deviceRef: {name: access1}
  id: 1234
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: leaf1
spec:
  platform: nxos
  address: 192.0.2.22
  credentialsRef: {name: switch-login}
  tls: {firstUse: true}
  provisioning:
    serial: FDO0000A002
    subnets: [192.0.2.0/24]
    day0:
      configMapRef: {name: day0, key: nxos}
      parameters: {gateway: 192.0.2.1, prefixLength: 24}
---
apiVersion: linecard.dev/v1alpha1
kind: VLAN
metadata:
  name: leaf1-staff
spec:
  deviceRef: {name: leaf1}
  id: 1234
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: leaf2
spec:
  platform: eos
  address: 192.0.2.23
  credentialsRef: {name: switch-login}
  tls: {firstUse: true}
  provisioning:
    serial: JPE0000A003
    subnets: [192.0.2.0/24]
    day0:
      configMapRef: {name: day0, key: eos}
      parameters: {gateway: 192.0.2.1, prefixLength: 24}
---
apiVersion: linecard.dev/v1alpha1
kind: VLAN
metadata:
  name: leaf2-staff
spec:
  deviceRef: {name: leaf2}
  id: 1234
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: leaf3
spec:
  platform: sonic
  address: 192.0.2.24
  credentialsRef: {name: switch-login}
  tls: {firstUse: true}
  provisioning:
    serial: TW0000A004
    subnets: [192.0.2.0/24]
    image:
      url: http://192.0.2.10/images/sonic-broadcom.bin
      checksum: sha256:0000000000000000000000000000000000000000000000000000000000000000
    day0:
      configMapRef: {name: day0, key: sonic}
      parameters: {gateway: 192.0.2.1, prefixLength: 24}
---
apiVersion: linecard.dev/v1alpha1
kind: VLAN
metadata:
  name: leaf3-staff
spec:
  deviceRef: {name: leaf3}
  id: 1234
