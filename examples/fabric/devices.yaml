apiVersion: v1
kind: Secret
metadata:
  name: fabric-login
  labels:
    linecard.dev/readable: "true"
stringData:
  username: linecard
  password: change-me
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata: {name: spine-1}
spec: {platform: nxos, address: 192.0.2.21, credentialsRef: {name: fabric-login}}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata: {name: spine-2}
spec: {platform: sonic, address: 192.0.2.22, credentialsRef: {name: fabric-login}}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata: {name: leaf-1}
spec: {platform: nxos, address: 192.0.2.23, credentialsRef: {name: fabric-login}}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata: {name: leaf-2}
spec: {platform: eos, address: 192.0.2.24, credentialsRef: {name: fabric-login}}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata: {name: leaf-3}
spec: {platform: eos, address: 192.0.2.25, credentialsRef: {name: fabric-login}}
---
apiVersion: linecard.dev/v1alpha1
kind: Device
metadata: {name: leaf-4}
spec: {platform: sonic, address: 192.0.2.26, credentialsRef: {name: fabric-login}}
