apiVersion: fabric.linecard.dev/v1alpha1
kind: Fabric
metadata: {name: default}
spec: {}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: IPv4Namespace
metadata: {name: default}
spec:
  subnets: [10.0.0.0/16]
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: VLANNamespace
metadata: {name: default}
spec:
  ranges: [{from: 100, to: 999}]
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Switch
metadata: {name: spine-1}
spec: {role: spine}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Switch
metadata: {name: spine-2}
spec: {role: spine}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Switch
metadata: {name: leaf-1}
spec: {role: mixed-leaf}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Switch
metadata: {name: leaf-2}
spec: {role: server-leaf, redundancy: {group: rack-2, type: eslag}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Switch
metadata: {name: leaf-3}
spec: {role: server-leaf, redundancy: {group: rack-2, type: eslag}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Switch
metadata: {name: leaf-4}
spec: {role: server-leaf, derivesRouteTargets: true}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: leaf-1-uplinks}
spec:
  fabric:
    links:
      - {spine: {port: spine-1/Ethernet1/1}, leaf: {port: leaf-1/Ethernet1/1}}
      - {spine: {port: spine-2/Ethernet0}, leaf: {port: leaf-1/Ethernet1/2}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: leaf-2-uplinks}
spec:
  fabric:
    links:
      - {spine: {port: spine-1/Ethernet1/2}, leaf: {port: leaf-2/Ethernet1}}
      - {spine: {port: spine-2/Ethernet4}, leaf: {port: leaf-2/Ethernet2}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: leaf-3-uplinks}
spec:
  fabric:
    links:
      - {spine: {port: spine-1/Ethernet1/3}, leaf: {port: leaf-3/Ethernet1}}
      - {spine: {port: spine-2/Ethernet8}, leaf: {port: leaf-3/Ethernet2}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: leaf-4-uplinks}
spec:
  fabric:
    links:
      - {spine: {port: spine-1/Ethernet1/4}, leaf: {port: leaf-4/Ethernet0}}
      - {spine: {port: spine-2/Ethernet12}, leaf: {port: leaf-4/Ethernet4}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Server
metadata: {name: server-1}
spec: {}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Server
metadata: {name: server-2}
spec: {}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Server
metadata: {name: server-3}
spec: {}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Server
metadata: {name: server-4}
spec: {}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: server-1}
spec:
  bundled:
    links:
      - {server: {port: server-1/eth0}, switch: {port: leaf-1/Ethernet1/3}}
      - {server: {port: server-1/eth1}, switch: {port: leaf-1/Ethernet1/4}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: server-2}
spec:
  eslag:
    links:
      - {server: {port: server-2/eth0}, switch: {port: leaf-2/Ethernet3}}
      - {server: {port: server-2/eth1}, switch: {port: leaf-3/Ethernet3}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: server-3}
spec:
  unbundled:
    link: {server: {port: server-3/eth0}, switch: {port: leaf-3/Ethernet4}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: server-4}
spec:
  unbundled:
    link: {server: {port: server-4/eth0}, switch: {port: leaf-4/Ethernet8}}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: Connection
metadata: {name: edge}
spec:
  external:
    link: {switch: {port: leaf-1/Ethernet1/5}}
