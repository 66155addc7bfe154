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
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: leaf2
  labels:
    role: leaf
    site: Delft
spec:
  address: leaf2.example.com
  platform: eos
  credentialsRef:
    name: switch-login
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: spine1
  labels:
    role: spine
    site: Delft
spec:
  address: 2001:db8::31
  platform: sonic
  credentialsRef:
    name: switch-login
