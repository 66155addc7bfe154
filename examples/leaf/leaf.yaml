# A leaf on any of the four platforms. Only the names of the three ports are the platform's own.
apiVersion: linecard.dev/v1alpha1
kind: VLAN
metadata: {name: staff}
spec:
  deviceRef: {name: leaf1}
  id: 10
  name: STAFF
  adminState: Active
---
apiVersion: linecard.dev/v1alpha1
kind: VLAN
metadata: {name: voice}
spec:
  deviceRef: {name: leaf1}
  id: 20
  name: VOICE
---
apiVersion: linecard.dev/v1alpha1
kind: VRF
metadata: {name: red}
spec:
  deviceRef: {name: leaf1}
  name: RED
---
apiVersion: linecard.dev/v1alpha1
kind: Interface
metadata: {name: trunk}
spec:
  deviceRef: {name: leaf1}
  name: GigabitEthernet1/0/1
  type: Physical
  adminState: Up
  description: To the access switch
  switchport: {mode: Trunk, allowedVlans: [10, 20]}
  accessLists:
    ingressRef: {name: web}
---
apiVersion: linecard.dev/v1alpha1
kind: Interface
metadata: {name: member-1}
spec:
  deviceRef: {name: leaf1}
  name: GigabitEthernet1/0/2
  type: Physical
  adminState: Up
---
apiVersion: linecard.dev/v1alpha1
kind: Interface
metadata: {name: member-2}
spec:
  deviceRef: {name: leaf1}
  name: GigabitEthernet1/0/3
  type: Physical
  adminState: Up
---
apiVersion: linecard.dev/v1alpha1
kind: Interface
metadata: {name: server}
spec:
  deviceRef: {name: leaf1}
  name: Port-channel10
  type: Aggregate
  adminState: Up
  switchport: {mode: Access, accessVlan: 10}
  aggregation:
    controlProtocol: {mode: Active}
    memberInterfaceRefs: [{name: member-1}, {name: member-2}]
---
apiVersion: linecard.dev/v1alpha1
kind: Interface
metadata: {name: gateway}
spec:
  deviceRef: {name: leaf1}
  name: Vlan10
  type: RoutedVLAN
  adminState: Up
  vlanRef: {name: staff}
  vrfRef: {name: red}
  ipv4: {addresses: [203.0.113.1/24]}
---
apiVersion: linecard.dev/v1alpha1
kind: Interface
metadata: {name: router-id}
spec:
  deviceRef: {name: leaf1}
  name: Loopback1
  type: Loopback
  adminState: Up
  ipv4: {addresses: [198.51.100.1/32]}
---
apiVersion: linecard.dev/v1alpha1
kind: BGP
metadata: {name: leaf1}
spec:
  deviceRef: {name: leaf1}
  asNumber: 65001
  routerId: 198.51.100.1
  addressFamilies:
    ipv4Unicast: {enabled: true, networks: [198.51.100.1/32]}
---
apiVersion: linecard.dev/v1alpha1
kind: BGPPeer
metadata: {name: spine1}
spec:
  deviceRef: {name: leaf1}
  address: 192.0.2.1
  asNumber: 65000
  description: spine1
  addressFamilies:
    ipv4Unicast: {enabled: true, sendCommunity: Both}
---
apiVersion: linecard.dev/v1alpha1
kind: BGPPeer
metadata: {name: spine2}
spec:
  deviceRef: {name: leaf1}
  address: 192.0.2.2
  asNumber: 65001
  localAddress:
    interfaceRef: {name: router-id}
---
apiVersion: linecard.dev/v1alpha1
kind: AccessControlList
metadata: {name: web}
spec:
  deviceRef: {name: leaf1}
  name: WEB
  entries:
    - {sequence: 10, action: Permit, protocol: TCP, sourceAddress: 0.0.0.0/0, destinationAddress: 203.0.113.0/24, destinationPort: {from: 443}}
    - {sequence: 20, action: Deny, sourceAddress: 0.0.0.0/0, destinationAddress: 0.0.0.0/0}
