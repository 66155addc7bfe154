---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: floor1
  labels:
    role: access
    site: Den-Haag
spec:
  address: "192.0.2.11"
  platform: iosxe
  credentialsRef:
    name: switch-login
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: leaf1
  labels:
    role: leaf
    site: Den-Haag
spec:
  address: "192.0.2.21"
  platform: nxos
  credentialsRef:
    name: switch-login
