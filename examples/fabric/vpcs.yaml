apiVersion: fabric.linecard.dev/v1alpha1
kind: VPC
metadata: {name: blue}
spec:
  subnets:
    web: {subnet: 10.0.1.0/24, dhcp: {relay: 10.0.2.10}}
    db: {subnet: 10.0.2.0/24}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: VPC
metadata: {name: green}
spec:
  subnets:
    apps: {subnet: 10.0.3.0/24}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: VPC
metadata: {name: storage}
spec:
  mode: bridged
  subnets:
    san: {subnet: 10.0.4.0/24}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: VPCAttachment
metadata: {name: web-1}
spec: {subnet: blue/web, connection: server-1, nativeVLAN: true}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: VPCAttachment
metadata: {name: db-2}
spec: {subnet: blue/db, connection: server-2}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: VPCAttachment
metadata: {name: apps-3}
spec: {subnet: green/apps, connection: server-3, nativeVLAN: true}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: VPCAttachment
metadata: {name: san-1}
spec: {subnet: storage/san, connection: server-1}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: VPCAttachment
metadata: {name: san-4}
spec: {subnet: storage/san, connection: server-4, nativeVLAN: true}
---
# green reaches the web subnet of blue, and not its database.
apiVersion: fabric.linecard.dev/v1alpha1
kind: VPCPeering
metadata: {name: blue--green}
spec:
  permit:
    - {blue: {subnets: [web]}, green: {}}
