---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: floor1
  labels: {role: access}
spec:
  platform: iosxe
  address: 192.0.2.11
  credentialsRef: {name: switch-login}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: floor2
  labels: {role: access}
spec:
  platform: iosxe
  address: 192.0.2.12
  credentialsRef: {name: switch-login}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: floor3
  labels: {role: access}
spec:
  platform: iosxe
  address: 192.0.2.13
  credentialsRef: {name: switch-login}
---
apiVersion: v1
kind: Secret
metadata:
  name: switch-login
  labels:
    linecard.dev/readable: "true"
stringData:
  username: linecard
  password: change-me
