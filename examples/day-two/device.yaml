apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: floor1
  labels: {tier: access}
spec:
  platform: iosxe
  address: 192.0.2.11
  credentialsRef:
    name: floor1-login
---
apiVersion: v1
kind: Secret
metadata:
  name: floor1-login
  labels:
    linecard.dev/readable: "true"
stringData:
  username: linecard
  password: change-me
