apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: north1
  labels: {tier: access, site: north}
spec:
  platform: iosxe
  address: 192.0.2.21
  credentialsRef: {name: campus-login}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata:
  name: south1
  labels: {tier: access, site: south}
spec:
  platform: iosxe
  address: 192.0.2.22
  credentialsRef: {name: campus-login}
---
apiVersion: v1
kind: Secret
metadata:
  name: campus-login
  labels:
    linecard.dev/readable: "true"
stringData:
  username: linecard
  password: change-me
---
apiVersion: v1
kind: Secret
metadata:
  name: campus-enable
  labels:
    linecard.dev/readable: "true"
stringData:
  secret: change-me-too
