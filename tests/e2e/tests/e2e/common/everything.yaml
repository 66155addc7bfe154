# Every field of the common model.
vlans:
  - {id: 10, name: STAFF, adminState: Active}
  - {id: 20}
  - {id: 30}
  - {id: 40, adminState: Suspended}
  - {id: 99}
vrfs:
  - name: RED
    description: Tenant
    vni: 50001
    routeDistinguisher: "198.51.100.1:1"
    routeTargets: [{value: "65000:1", action: Both, addressFamilies: [IPv4, IPv4EVPN]}]
interfaces:
  - name: GigabitEthernet1/0/1
    type: Physical
    adminState: Up
    description: Uplink
    mtu: 9000
    ipv4: {addresses: [192.0.2.0/31]}
    ipv6: {addresses: ["2001:db8::1/64"]}
    accessLists: {ingress: WEB, egress: ALL}
  - {name: GigabitEthernet1/0/2, type: Physical, switchport: {mode: Trunk, nativeVlan: 20, allowedVlans: [10, 20]}}
  - {name: GigabitEthernet1/0/3, type: Physical}
  - {name: GigabitEthernet1/0/4, type: Physical}
  - {name: GigabitEthernet1/0/5, type: Physical, accessLists: {ingress: SIX}, ipv4: {unnumbered: {interface: Loopback1}}}
  - name: Outward.5
    type: Subinterface
    parentInterface: GigabitEthernet1/0/1
    encapsulation: {tag: 500}
    description: Provider
    ipv4: {addresses: [192.0.2.2/31], dhcpRelay: {servers: [192.0.2.67]}}
    accessLists: {ingress: WEB}
  - name: Port-channel10
    type: Aggregate
    adminState: Up
    switchport: {mode: Access, accessVlan: 10}
    aggregation:
      memberInterfaces: [GigabitEthernet1/0/3]
      controlProtocol: {mode: Passive}
      multichassis: {enabled: true, id: 10}
  - name: Port-channel20
    type: Aggregate
    adminState: Up
    switchport: {mode: Trunk, allowedVlans: [10, 99]}
    aggregation:
      memberInterfaces: [GigabitEthernet1/0/4]
      ethernetSegment: {id: 20, systemMac: "00:00:5e:00:53:02"}
  - {name: Port-channel30, type: Aggregate, adminState: Up, ipv4: {addresses: [192.0.2.4/31], dhcpRelay: {servers: [192.0.2.67]}}}
  - {name: Loopback1, type: Loopback, description: Identity, mtu: 1500, ipv4: {addresses: [198.51.100.1/32, 198.51.100.2/32]}}
  - {name: Loopback2, type: Loopback, ipv4: {addresses: [198.51.100.3/32]}, accessLists: {ingress: ALL}}
  - name: Vlan10
    type: RoutedVLAN
    vlan: 10
    vrf: RED
    ipv4:
      addresses: [203.0.113.1/25]
      anycastGateway: true
      dhcpRelay: {servers: [192.0.2.67], vrfName: default, sourceInterface: Loopback1}
  - {name: Vlan20, type: RoutedVLAN, ipv4: {unnumbered: {interface: Loopback1}}, accessLists: {egress: WEB}}
  - {name: Vlan99, type: RoutedVLAN, adminState: Up, ipv4: {addresses: [192.0.2.100/31]}}
multichassis: {domainId: 1, peerLink: Port-channel20, localInterface: Vlan99, peerAddress: 192.0.2.101}
staticRoutes:
  - {prefix: 203.0.113.128/25, vrf: RED, nextHops: [{address: 203.0.113.2, distance: 10}]}
  - {prefix: "2001:db8:1::/48", vrf: default, nextHops: [{address: "2001:db8::2"}]}
bgp:
  - vrf: default
    asNumber: 65001
    routerId: 198.51.100.1
    addressFamilies:
      ipv4Unicast:
        enabled: true
        multipath: {enabled: true, ebgp: {maximumPaths: 4, allowMultipleAs: true}, ibgp: {maximumPaths: 4}}
        networks: ["198.51.100.1/32"]
        redistributeConnected: {enabled: true, policy: OUT}
        redistributeStatic: {enabled: true, policy: OUT}
      ipv6Unicast:
        enabled: true
        multipath: {enabled: true, ebgp: {maximumPaths: 4, allowMultipleAs: true}, ibgp: {maximumPaths: 4}}
        networks: ["2001:db8::/64"]
        redistributeConnected: {enabled: true, policy: OUT}
        redistributeStatic: {enabled: true, policy: OUT}
      l2vpnEvpn:
        enabled: true
        multipath: {enabled: true, ebgp: {maximumPaths: 4, allowMultipleAs: true}, ibgp: {maximumPaths: 4}}
        routeTargetPolicy: {retainAll: true}
  - {vrf: RED, asNumber: 65001, routerId: 198.51.100.1, addressFamilies: {ipv4Unicast: {redistributeConnected: {}}, l2vpnEvpn: {}}}
bgpPeers:
  - address: 198.51.100.9
    vrf: default
    asNumber: 65001
    description: Client
    password: planted-key
    localAddress: {interface: Loopback1}
    addressFamilies:
      ipv4Unicast: {enabled: true, routeReflectorClient: true, sendCommunity: Both, importPolicy: OUT, exportPolicy: OUT, nextHopUnchanged: false, allowOwnAs: 2}
      ipv6Unicast: {enabled: true, routeReflectorClient: true, sendCommunity: Both, importPolicy: OUT, exportPolicy: OUT, nextHopUnchanged: false, allowOwnAs: 2}
      l2vpnEvpn: {enabled: true, routeReflectorClient: true, sendCommunity: Both, importPolicy: OUT, exportPolicy: OUT, nextHopUnchanged: false, allowOwnAs: 2}
  - {address: 198.51.100.8, vrf: default, asNumber: "1.10", ebgpMultihop: 3, addressFamilies: {l2vpnEvpn: {nextHopUnchanged: true}}}
  - {address: 203.0.113.9, vrf: RED, asNumber: 65100, ebgpMultihop: 2, addressFamilies: {ipv4Unicast: {nextHopUnchanged: true}}}
ospf:
  - instance: "1"
    routerId: 198.51.100.1
    logAdjacencyChanges: true
    interfaces: [{name: Loopback1, area: 0.0.0.0, passive: true}, {name: GigabitEthernet1/0/1, area: "1", passive: true}]
isis:
  - instance: CORE
    networkEntityTitle: 49.0001.0000.0000.0001.00
    type: Level2
    overloadBit: OnStartup
    addressFamilies: [IPv4Unicast, IPv6Unicast]
    interfaces: [{name: GigabitEthernet1/0/1, bfd: {enabled: true}}]
pim:
  rendezvousPoints: [{address: 198.51.100.100, multicastGroups: [239.0.0.0/8], anycastAddresses: [198.51.100.1]}]
  interfaces: [{name: GigabitEthernet1/0/1, mode: Sparse}, {name: Loopback1}]
accessControlLists:
  - name: WEB
    entries:
      - sequence: 10
        action: Permit
        protocol: TCP
        sourceAddress: 192.0.2.0/24
        sourcePort: {from: 1024, to: 65535}
        destinationAddress: 203.0.113.80/32
        destinationPort: {from: 443, to: 443}
        description: To the web server
  - {name: ALL, entries: [{sequence: 10, action: Permit, sourceAddress: 0.0.0.0/0, destinationAddress: 0.0.0.0/0}]}
  - {name: SIX, entries: [{sequence: 10, action: Deny, protocol: UDP, sourceAddress: "::/0", destinationAddress: "2001:db8::/32", description: No UDP}]}
prefixSets:
  - {name: HOSTS, entries: [{sequence: 10, prefix: 198.51.100.0/24, maskLengthRange: {min: 25, max: 30}}]}
  - {name: HOSTS6, entries: [{sequence: 10, prefix: "2001:db8::/32"}]}
routingPolicies:
  - name: OUT
    statements:
      - sequence: 10
        conditions: {matchPrefixSet: {prefixSet: HOSTS}}
        actions:
          routeDisposition: AcceptRoute
          bgpActions: {setCommunity: {communities: ["65000:1", "65000:2"]}, setExtCommunity: {communities: ["65000:3"]}}
      - {sequence: 20, conditions: {matchPrefixSet: {prefixSet: HOSTS6}}, actions: {routeDisposition: RejectRoute}}
vtep: {sourceInterface: Loopback1, anycastSourceInterface: Loopback2, anycastGatewayMac: "00:00:5e:00:53:99"}
evpnInstances:
  - vni: 10010
    type: Bridged
    vlan: 10
    routeDistinguisher: "198.51.100.1:10"
    multicastGroupAddress: 239.1.1.1
    routeTargets: [{value: "65000:10", action: Both}]
  - {vni: 50001, type: Routed, vlan: 30, multicastGroupAddress: 239.1.1.2}
lldp: {enabled: true}
dns: {domain: example.com, sourceInterfaceName: Loopback1, servers: [{address: 192.0.2.53, vrfName: default}]}
ntp: {sourceInterfaceName: Loopback1, servers: [{address: 192.0.2.123, prefer: true, vrfName: default}]}
syslog:
  servers: [{address: 192.0.2.14, port: 5514, severity: Warning, vrfName: default}]
  facilities: [{name: lacp, severity: Debug}, {name: default, severity: Info}]
snmp:
  contact: noc@example.com
  location: Rack 1
  sourceInterfaceName: Loopback1
  traps: [bridge newroot]
  communities: [{name: planted-ro, group: network-operator, aclName: ALL}]
  hosts: [{address: 192.0.2.162, type: Informs, version: v2c, community: planted-trap, vrfName: RED}]
banners: [{type: PreLogin, message: Keep out}, {type: PostLogin, message: Welcome}]
users:
  - username: noc
    password: planted-Passw0rd
    sshPublicKey: ssh-rsa AAAAB3NzaC1yc2EAAAADAQAB noc@example.com
    roles: [{name: network-admin}]
certificates:
  - id: web
    keyPair:
      certificate: "-----BEGIN CERTIFICATE-----\npublic\n-----END CERTIFICATE-----\n"
      privateKey: "-----BEGIN PRIVATE KEY-----\nplanted-private\n-----END PRIVATE KEY-----\n"
managementAccess:
  ssh: {enabled: true, timeout: 15m, sessionLimit: 16}
  grpc: {enabled: true, port: 9339, certificateId: web, vrfName: default, gnmi: {maxConcurrentCall: 8, keepAliveTimeout: 10m}}
