# An MLAG pair, one of which is the canary. The policy and the bundle go by these labels.
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: leaf1
  labels: {role: leaf, mlag-pair: rack1, canary: "true"}
spec:
  platform: eos
  address: 192.0.2.21
  credentialsRef: {name: switch-login}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: leaf2
  labels: {role: leaf, mlag-pair: rack1}
spec:
  platform: eos
  address: 192.0.2.22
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
