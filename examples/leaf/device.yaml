apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: leaf1
spec:
  platform: iosxe
  address: 192.0.2.11
  credentialsRef:
    name: leaf1-login
---
apiVersion: v1
kind: Secret
metadata:
  name: leaf1-login
  labels:
    linecard.dev/readable: "true"
stringData:
  username: linecard
  password: change-me
