# The common model, as a JSON Schema. It only grows: a provider refuses a field that it does not know.
#
# Beside the keywords of a family's schema (exports.wit), these tie it to the typed kinds:
#   x-linecard-kind        on a section: the kind whose spec is this object, or one entry of this list
#   x-linecard-written-as  the name of this property in a kind's spec
#   x-linecard-refers-to   in a kind's spec this value is {name: OBJECT}, and stands for that object's first key
#   x-linecard-names       the same, where the spec has the object's bare name
#   x-linecard-uses        this value is the first key of an object of that kind, or turns on what that kind provides. The
#                          object need not exist, but one that does is removed only after this one
#   x-linecard-from        in a kind's spec the value comes from a secret, a text source or a TLS Secret
#   x-linecard-needs       on a section: kinds whose object in the same VRF is removed only after this one
#   x-linecard-rules       CEL rules for admission, in the terms of a kind's spec
#   x-linecard-columns     on a section: the members of a kind's spec that kubectl shows; x-linecard-live-columns, of its status
# A default fills in an omitted key. Any other omitted field is left as it is on the device, unless it says otherwise.
# Where a text may be empty, that is the same as omitting it.

$defs:
  flag: &flag {type: boolean}
  word: &word {type: string, minLength: 1, maxLength: 63, pattern: '^[!-~]+$'}
  text: &text {type: string, maxLength: 255, pattern: '^[^\x00-\x1f\x7f]*$'}
  ipv4: &ipv4 {type: string, maxLength: 15, pattern: '^([0-9]{1,3}\.){3}[0-9]{1,3}$', x-linecard-rules: [{rule: "isIP(self)", message: must be an IPv4 address}]}
  ip: &ip {type: string, minLength: 2, maxLength: 45, pattern: '^[0-9A-Fa-f:.]+$', x-linecard-rules: [{rule: "isIP(self)", message: must be an IP address}]}
  host: &host {type: string, minLength: 1, maxLength: 253, pattern: '^[0-9A-Za-z:._-]+$'}
  ipv4Prefix: &ipv4Prefix {type: string, maxLength: 18, pattern: '^([0-9]{1,3}\.){3}[0-9]{1,3}/[0-9]{1,2}$', x-linecard-rules: [{rule: "isCIDR(self)", message: must be an address and a prefix length}]}
  ipv6Prefix: &ipv6Prefix {type: string, maxLength: 49, pattern: '^[0-9A-Fa-f.]*:[0-9A-Fa-f:.]+/[0-9]{1,3}$', x-linecard-rules: [{rule: "isCIDR(self)", message: must be an address and a prefix length}]}
  prefix: &prefix {type: string, maxLength: 49, pattern: '^[0-9A-Fa-f:.]+/[0-9]{1,3}$', x-linecard-rules: [{rule: "isCIDR(self)", message: must be an address and a prefix length}]}
  mac: &mac {type: string, maxLength: 17, pattern: '^([0-9A-Fa-f]{2}:){5}[0-9A-Fa-f]{2}$'}
  tag: &tag {type: string, maxLength: 26, pattern: '^[0-9.]+:[0-9]+$'}
  duration: &duration {type: string, minLength: 2, maxLength: 16, pattern: '^([0-9]+h)?([0-9]+m)?([0-9]+s)?$'}
  vlanId: &vlanId {type: integer, minimum: 1, maximum: 4094}
  port: &port {type: integer, minimum: 1, maximum: 65535}
  sequence: &sequence {type: integer, minimum: 1, maximum: 4294967295, description: "Its place in the list, lowest first."}
  asn: &asn
    description: An AS number, plain or dotted.
    anyOf: [{type: integer, minimum: 1, maximum: 4294967295}, {type: string, maxLength: 11, pattern: '^[0-9]+(\.[0-9]+)?$'}]
  secret: &secret {type: string, minLength: 1, x-linecard-secret: true}
  severity: &severity
    description: The least severe messages to log.
    type: string
    enum: [Debug, Info, Notice, Warning, Error, Critical, Alert, Emergency]
  interface: &interface {<<: *word, x-linecard-refers-to: Interface}
  vlan: &vlan {<<: *vlanId, x-linecard-refers-to: VLAN, x-linecard-written-as: vlanRef}
  carriedVlan: &carriedVlan {<<: *vlanId, x-linecard-uses: VLAN}
  vrf: &vrf {<<: *word, x-linecard-refers-to: VRF, x-linecard-written-as: vrfRef}
  vrfKey: &vrfKey {<<: *vrf, default: default, description: "The VRF, if not the default one."}
  vrfName: &vrfName {<<: *word, x-linecard-uses: VRF, description: "The VRF to reach it in, by its name on the device."}
  sourceInterfaceName: &sourceInterfaceName {<<: *word, x-linecard-uses: Interface, description: "The interface to send from, by its name on the device."}
  policy: &policy {<<: *word, x-linecard-refers-to: RoutingPolicy}
  direction: &direction {type: string, enum: [Import, Export, Both], description: Which way it applies.}
  maximumPaths: &maximumPaths {type: integer, minimum: 1, maximum: 64, description: How many equal paths to use.}
  multipath: &multipath
    description: Load sharing over equal paths.
    type: object
    properties:
      enabled: {<<: *flag, description: "With false, one path is used."}
      ebgp:
        description: Among external paths.
        type: object
        properties:
          allowMultipleAs: {<<: *flag, description: Paths through different neighbouring ASes count as equal.}
          maximumPaths: *maximumPaths
      ibgp: {description: Among internal paths., type: object, properties: {maximumPaths: *maximumPaths}}
  redistribution: &redistribution
    type: object
    properties:
      enabled: {<<: *flag, description: Whether to announce them. True if omitted.}
      policy: {<<: *policy, x-linecard-written-as: policyRef, description: The routing policy that they pass through.}
  unicast: &unicast
    type: object
    properties:
      enabled: {<<: *flag, description: "With false, the rest of this map has no effect. True if omitted."}
      multipath: *multipath
      networks: {description: Prefixes to announce., type: array, maxItems: 1024, items: *prefix}
      redistributeConnected: {<<: *redistribution, description: Announce the connected subnets.}
      redistributeStatic: {<<: *redistribution, description: Announce the static routes.}
  peerFamily: &peerFamily
    type: object
    properties:
      enabled: {<<: *flag, description: Whether the address family is exchanged. True if omitted.}
      routeReflectorClient: {<<: *flag, description: Reflect routes to this peer.}
      sendCommunity: {type: string, enum: [Standard, Extended, Both], description: The communities to send.}
      importPolicy: {<<: *policy, x-linecard-written-as: importPolicyRef, description: The policy for received routes.}
      exportPolicy: {<<: *policy, x-linecard-written-as: exportPolicyRef, description: The policy for sent routes.}
      nextHopUnchanged: {<<: *flag, description: "Pass next hops on as they are, as an EVPN spine must."}
      allowOwnAs: {type: integer, minimum: 1, maximum: 10, description: How often our own AS may be in a received path.}
  ports: &ports
    type: object
    x-linecard-rules: [{rule: "!has(self.to) || self.from <= self.to", message: a range must run upwards}]
    required: [from]
    properties:
      from: {<<: *port, description: "The port, or the first of a range."}
      to: {<<: *port, description: The last port of the range.}
  communities: &communities
    type: object
    required: [communities]
    properties:
      communities: {description: Each as ASN:NUMBER., type: array, minItems: 1, maxItems: 32, items: *tag}

type: object
properties:
  vlans:
    x-linecard-kind: VLAN
    x-linecard-columns: [id]
    x-linecard-keys: [id]
    type: array
    items:
      description: A VLAN.
      type: object
      required: [id]
      properties:
        id: {<<: *vlanId, description: Its number.}
        name: {<<: *text, maxLength: 128, description: Its name on the device.}
        adminState: {type: string, enum: [Active, Suspended], description: Whether it forwards.}

  vrfs:
    x-linecard-kind: VRF
    x-linecard-columns: [name]
    x-linecard-keys: [name]
    type: array
    items:
      description: A routing instance.
      type: object
      required: [name]
      properties:
        name: {<<: *word, description: Its name on the device.}
        description: {<<: *text, description: Free text.}
        vni: {type: integer, minimum: 1, maximum: 16777215, description: Its Layer 3 VNI.}
        routeDistinguisher: {<<: *tag, description: As ASN:NUMBER or ADDRESS:NUMBER.}
        routeTargets:
          description: The routes that it imports and exports.
          type: array
          maxItems: 1024
          x-linecard-keys: [value, action]
          items:
            type: object
            required: [value, action, addressFamilies]
            properties:
              value: {<<: *tag, description: As ASN:NUMBER or ADDRESS:NUMBER.}
              action: *direction
              addressFamilies:
                description: The routes that it applies to.
                type: array
                minItems: 1
                maxItems: 4
                items: {type: string, enum: [IPv4, IPv6, IPv4EVPN, IPv6EVPN]}

  interfaces:
    x-linecard-kind: Interface
    x-linecard-columns: [name, type, adminState]
    x-linecard-live-columns: [state]
    x-linecard-keys: [name]
    type: array
    items:
      description: A port, loopback, port-channel, routed VLAN or subinterface.
      x-linecard-rules:
        - rule: "self.type == 'RoutedVLAN' || !has(self.vlanRef)"
          message: only a RoutedVLAN has a vlanRef
        - rule: "self.type == 'Aggregate' || !has(self.aggregation)"
          message: only an Aggregate has an aggregation
        - rule: "has(self.parentInterfaceRef) == (self.type == 'Subinterface') && has(self.encapsulation) == (self.type == 'Subinterface')"
          message: a Subinterface has a parentInterfaceRef and an encapsulation, and nothing else has either
        - rule: "!has(self.switchport) || self.type in ['Physical', 'Aggregate']"
          message: only a Physical or an Aggregate has a switchport
        - rule: "!has(self.switchport) || !(has(self.ipv4) || has(self.ipv6) || has(self.vrfRef))"
          message: a switchport cannot have ipv4, ipv6 or a vrfRef
        - rule: "self.type == 'RoutedVLAN' || !self.?ipv4.?anycastGateway.orValue(false)"
          message: only a RoutedVLAN can be an anycast gateway
        - rule: "!self.?ipv4.?unnumbered.hasValue() || !has(self.ipv4.addresses)"
          message: an unnumbered interface has no addresses
      type: object
      required: [name, type]
      properties:
        name:
          <<: *word
          description: Its name on the device. For all but a physical port only the number at its end counts, so one name serves every platform.
        type: {type: string, enum: [Physical, Loopback, Aggregate, RoutedVLAN, Subinterface], description: What it is.}
        adminState: {type: string, enum: [Up, Down], description: Whether it is enabled.}
        description: {<<: *text, description: Free text.}
        mtu: {type: integer, minimum: 576, maximum: 9216, description: "The largest packet, in bytes."}
        vlan: {<<: *vlan, description: The VLAN that a RoutedVLAN routes.}
        parentInterface:
          <<: *interface
          x-linecard-written-as: parentInterfaceRef
          description: "The Layer 3 port or Aggregate that a Subinterface is part of. `ipv4: {}` makes one without an address."
        encapsulation:
          description: The frames of its parent that a Subinterface takes.
          type: object
          required: [tag]
          properties:
            tag: {<<: *vlanId, description: Their 802.1Q tag. It needs no VLAN.}
        vrf: {<<: *vrf, description: "The VRF, if not the default one."}
        switchport:
          description: Makes it a Layer 2 port.
          x-linecard-rules:
            - rule: "self.mode == 'Access' || !has(self.accessVlan)"
              message: a Trunk has no accessVlan
            - rule: "self.mode == 'Trunk' || !(has(self.nativeVlan) || has(self.allowedVlans))"
              message: only a Trunk has a nativeVlan or allowedVlans
          type: object
          required: [mode]
          properties:
            mode: {type: string, enum: [Access, Trunk], description: Whether it carries one VLAN or several.}
            accessVlan: {<<: *carriedVlan, description: The VLAN of an access port.}
            nativeVlan: {<<: *carriedVlan, description: The untagged VLAN of a trunk.}
            allowedVlans: {description: The VLANs of a trunk., type: array, maxItems: 4094, items: *carriedVlan}
        ipv4:
          description: Makes it a Layer 3 interface.
          type: object
          properties:
            addresses: {description: "Each with its prefix length, the primary first.", type: array, maxItems: 64, items: *ipv4Prefix}
            anycastGateway: {<<: *flag, x-linecard-uses: VTEP, description: "Every leaf answers for these addresses, with the device's anycast MAC address."}
            unnumbered:
              description: Borrow the address of another interface.
              type: object
              required: [interface]
              properties:
                interface: {<<: *interface, x-linecard-written-as: interfaceRef, description: The lender.}
            dhcpRelay:
              description: Pass DHCP requests on.
              type: object
              required: [servers]
              properties:
                servers: {description: Their addresses., type: array, minItems: 1, maxItems: 16, items: *ipv4}
                vrfName: {<<: *vrfName, description: "The VRF that they are in, if not the interface's, by its name on the device."}
                sourceInterface:
                  <<: *interface
                  x-linecard-written-as: sourceInterfaceRef
                  description: The interface that they answer to. Behind an anycast gateway, give one whose address no other leaf has.
        ipv6:
          description: Makes it a Layer 3 interface.
          type: object
          properties:
            addresses: {description: Each with its prefix length., type: array, maxItems: 64, items: *ipv6Prefix}
        accessLists:
          description: The filters on it.
          type: object
          properties:
            ingress: {<<: *word, x-linecard-refers-to: AccessControlList, x-linecard-written-as: ingressRef, description: For what it receives.}
            egress: {<<: *word, x-linecard-refers-to: AccessControlList, x-linecard-written-as: egressRef, description: For what it sends.}
        aggregation:
          description: The members of an Aggregate.
          type: object
          required: [memberInterfaces]
          properties:
            memberInterfaces:
              description: The physical ports.
              x-linecard-written-as: memberInterfaceRefs
              type: array
              minItems: 1
              maxItems: 32
              items: *interface
            controlProtocol:
              description: LACP. Active if omitted.
              type: object
              required: [mode]
              properties:
                mode: {type: string, enum: [Active, Passive], description: Whether it starts the negotiation.}
            multichassis:
              description: Shared with the other switch of a pair.
              type: object
              required: [id]
              properties:
                enabled: {<<: *flag, description: True if omitted.}
                id: {<<: *vlanId, description: The same on both switches.}
            ethernetSegment:
              description: Shared with other leaves through EVPN.
              type: object
              required: [id, systemMac]
              properties:
                id: {type: integer, minimum: 1, maximum: 16777215, description: The same on every leaf of the segment.}
                systemMac: {<<: *mac, description: The LACP system that all those leaves present.}

  staticRoutes:
    x-linecard-kind: StaticRoute
    x-linecard-columns: [prefix]
    x-linecard-keys: [prefix, vrf]
    type: array
    items:
      description: A static route.
      x-linecard-rules:
        - rule: "self.nextHops.all(it, it.address.contains(':') == self.prefix.contains(':'))"
          message: the next hops must be of the prefix's family
      type: object
      required: [prefix, nextHops]
      properties:
        prefix: {<<: *prefix, description: "The destination, IPv4 or IPv6."}
        vrf: *vrfKey
        nextHops:
          description: Where to send it.
          type: array
          minItems: 1
          maxItems: 64
          x-linecard-keys: [address]
          items:
            type: object
            required: [address]
            properties:
              address: {<<: *ip, description: The neighbour.}
              distance: {type: integer, minimum: 1, maximum: 255, description: The administrative distance.}

  bgp:
    x-linecard-kind: BGP
    x-linecard-columns: [asNumber, routerId]
    x-linecard-keys: [vrf]
    type: array
    items:
      description: BGP in one VRF.
      type: object
      required: [asNumber, routerId]
      properties:
        vrf: *vrfKey
        asNumber: *asn
        routerId: {<<: *ipv4, description: Its identity.}
        addressFamilies:
          description: The routes that it carries.
          type: object
          properties:
            ipv4Unicast: {<<: *unicast, description: IPv4 routes.}
            ipv6Unicast: {<<: *unicast, description: IPv6 routes.}
            l2vpnEvpn:
              description: EVPN routes. In a VRF, its own routes are announced as such.
              type: object
              properties:
                enabled: {<<: *flag, description: "With false, the rest of this map has no effect. True if omitted."}
                multipath: *multipath
                routeTargetPolicy:
                  description: What to keep.
                  type: object
                  properties:
                    retainAll: {<<: *flag, description: "Keep routes that nothing here imports, as a spine must."}

  bgpPeers:
    x-linecard-kind: BGPPeer
    x-linecard-columns: [address, asNumber]
    x-linecard-live-columns: [state, prefixesReceived]
    x-linecard-needs: [BGP]
    x-linecard-keys: [address, vrf]
    type: array
    items:
      description: A BGP neighbour. Its VRF needs a BGP.
      type: object
      required: [address, asNumber]
      properties:
        address: {<<: *ip, description: Its address.}
        vrf: *vrfKey
        asNumber: *asn
        description: {<<: *text, description: Free text.}
        password: {<<: *secret, x-linecard-from: secret, description: The TCP MD5 key.}
        ebgpMultihop: {type: integer, minimum: 2, maximum: 255, description: How many hops away an external peer may be.}
        localAddress:
          description: Where the session starts.
          type: object
          required: [interface]
          properties:
            interface: {<<: *interface, x-linecard-written-as: interfaceRef, description: The interface with that address.}
        addressFamilies:
          description: The routes to exchange. If omitted, unicast routes of the family of its address.
          type: object
          properties:
            ipv4Unicast: {<<: *peerFamily, description: IPv4 routes.}
            ipv6Unicast: {<<: *peerFamily, description: IPv6 routes.}
            l2vpnEvpn: {<<: *peerFamily, description: EVPN routes.}

  ospf:
    x-linecard-kind: OSPF
    x-linecard-columns: [instance]
    x-linecard-keys: [instance]
    type: array
    items:
      description: An OSPFv2 process.
      type: object
      required: [instance, routerId]
      properties:
        instance: {<<: *word, description: Its name. Some platforms take only a number.}
        routerId: {<<: *ipv4, description: Its identity.}
        logAdjacencyChanges: {<<: *flag, description: Log each neighbour that comes or goes.}
        interfaces:
          description: Where it runs.
          x-linecard-written-as: interfaceRefs
          type: array
          maxItems: 1024
          x-linecard-keys: [name]
          items:
            type: object
            required: [name, area]
            properties:
              name: {<<: *word, maxLength: 253, x-linecard-names: Interface, description: The interface.}
              area: {type: string, maxLength: 15, pattern: '^[0-9]+((\.[0-9]+){3})?$', description: "Its area, such as 0.0.0.0."}
              passive: {<<: *flag, description: Announce its subnet and form no adjacency.}

  isis:
    x-linecard-kind: ISIS
    x-linecard-columns: [instance]
    x-linecard-keys: [instance]
    type: array
    items:
      description: An IS-IS process.
      type: object
      required: [instance, networkEntityTitle, type, addressFamilies]
      properties:
        instance: {<<: *word, description: Its name.}
        networkEntityTitle: {type: string, maxLength: 50, pattern: '^[0-9A-Fa-f]{2}(\.[0-9A-Fa-f]{4}){3,9}\.00$', description: Its area and system.}
        type: {type: string, enum: [Level1, Level2, Level1-2], description: The levels that it takes part in.}
        overloadBit: {type: string, enum: [Always, Never, OnStartup], description: When it asks not to carry transit.}
        addressFamilies:
          description: The routes that it carries.
          type: array
          minItems: 1
          maxItems: 2
          items: {type: string, enum: [IPv4Unicast, IPv6Unicast]}
        interfaces:
          description: Where it runs.
          type: array
          maxItems: 1024
          x-linecard-keys: [name]
          items:
            type: object
            required: [name]
            properties:
              name: {<<: *interface, x-linecard-written-as: ref, description: The interface.}
              bfd: {description: Fast detection of failures., type: object, properties: {enabled: {<<: *flag, description: Whether to use it.}}}

  pim:
    x-linecard-kind: PIM
    description: Multicast routing.
    type: object
    properties:
      rendezvousPoints:
        description: The roots of the shared trees.
        type: array
        maxItems: 64
        x-linecard-keys: [address]
        items:
          type: object
          required: [address]
          properties:
            address: {<<: *ipv4, description: Its address.}
            multicastGroups: {description: The groups that it serves., type: array, maxItems: 64, items: *ipv4Prefix}
            anycastAddresses: {description: The routers that share the address., type: array, maxItems: 64, items: *ipv4}
      interfaces:
        description: Where it runs.
        x-linecard-written-as: interfaceRefs
        type: array
        maxItems: 1024
        x-linecard-keys: [name]
        items:
          type: object
          required: [name]
          properties:
            name: {<<: *word, maxLength: 253, x-linecard-names: Interface, description: The interface.}
            mode: {type: string, enum: [Sparse, Dense], description: Sparse if omitted.}

  accessControlLists:
    x-linecard-kind: AccessControlList
    x-linecard-columns: [name]
    x-linecard-keys: [name]
    type: array
    items:
      description: A packet filter. Its addresses are all IPv4 or all IPv6.
      x-linecard-rules:
        - rule: "self.entries.all(it, !(has(it.sourcePort) || has(it.destinationPort)) || it.?protocol.orValue('IP') in ['TCP', 'UDP'])"
          message: ports need the protocol TCP or UDP
        - rule: "self.entries.all(it, it.sourceAddress.contains(':') == self.entries[0].sourceAddress.contains(':') && it.destinationAddress.contains(':') == it.sourceAddress.contains(':'))"
          message: the addresses of one list are all IPv4 or all IPv6
      type: object
      required: [name, entries]
      properties:
        name: {<<: *word, description: Its name on the device.}
        entries:
          description: The first that matches decides. The device holds these and no others.
          type: array
          minItems: 1
          maxItems: 10000
          x-linecard-keys: [sequence]
          x-linecard-whole: true
          items:
            type: object
            required: [sequence, action, sourceAddress, destinationAddress]
            properties:
              sequence: *sequence
              action: {type: string, enum: [Permit, Deny], description: What happens to a match.}
              protocol: {type: string, enum: [ICMP, IP, OSPF, PIM, TCP, UDP], description: IP if omitted.}
              sourceAddress: {<<: *prefix, description: "A prefix, or 0.0.0.0/0 for any."}
              destinationAddress: {<<: *prefix, description: "A prefix, or 0.0.0.0/0 for any."}
              sourcePort: {<<: *ports, description: For TCP and UDP.}
              destinationPort: {<<: *ports, description: For TCP and UDP.}
              description: {<<: *text, description: Free text.}

  prefixSets:
    x-linecard-kind: PrefixSet
    x-linecard-columns: [name]
    x-linecard-keys: [name]
    type: array
    items:
      description: Prefixes for a routing policy to match. They are all IPv4 or all IPv6.
      type: object
      required: [name, entries]
      properties:
        name: {<<: *word, description: Its name on the device.}
        entries:
          description: The device holds these and no others.
          type: array
          minItems: 1
          maxItems: 10000
          x-linecard-keys: [sequence]
          x-linecard-whole: true
          items:
            type: object
            required: [sequence, prefix]
            properties:
              sequence: *sequence
              prefix: {<<: *prefix, description: The prefix.}
              maskLengthRange:
                description: Match the prefixes of these lengths within it.
                x-linecard-rules:
                  - rule: "self.min <= self.max"
                    message: min must not exceed max
                type: object
                required: [min, max]
                properties:
                  min: {type: integer, minimum: 0, maximum: 128, description: The shortest.}
                  max: {type: integer, minimum: 0, maximum: 128, description: The longest.}

  routingPolicies:
    x-linecard-kind: RoutingPolicy
    x-linecard-columns: [name]
    x-linecard-keys: [name]
    type: array
    items:
      description: A route map.
      type: object
      required: [name, statements]
      properties:
        name: {<<: *word, description: Its name on the device.}
        statements:
          description: The first that matches decides. The device holds these and no others.
          type: array
          minItems: 1
          maxItems: 1024
          x-linecard-keys: [sequence]
          x-linecard-whole: true
          items:
            type: object
            required: [sequence, actions]
            properties:
              sequence: *sequence
              conditions:
                description: Without any, every route matches.
                type: object
                properties:
                  matchPrefixSet:
                    description: Match by prefix.
                    type: object
                    required: [prefixSet]
                    properties:
                      prefixSet: {<<: *word, x-linecard-refers-to: PrefixSet, x-linecard-written-as: prefixSetRef, description: The prefixes.}
              actions:
                description: What happens to a match.
                type: object
                required: [routeDisposition]
                properties:
                  routeDisposition: {type: string, enum: [AcceptRoute, RejectRoute], description: Whether it passes.}
                  bgpActions:
                    description: Changes to a route that passes.
                    type: object
                    properties:
                      setCommunity: {<<: *communities, description: Replace its communities.}
                      setExtCommunity: {<<: *communities, description: Replace its route targets.}

  vtep:
    x-linecard-kind: VTEP
    description: The VXLAN tunnel endpoint, with EVPN as its control plane.
    type: object
    required: [sourceInterface]
    properties:
      sourceInterface: {<<: *interface, x-linecard-written-as: sourceInterfaceRef, description: The loopback whose address it uses.}
      anycastSourceInterface:
        <<: *interface
        x-linecard-written-as: anycastSourceInterfaceRef
        description: The loopback whose address both switches of a multichassis pair have. The other is then this switch's own.
      anycastGatewayMac: {<<: *mac, description: The MAC address of every anycast gateway. The same on all leaves.}

  evpnInstances:
    x-linecard-kind: EVPNInstance
    x-linecard-columns: [vni, type]
    x-linecard-needs: [VTEP, BGP]
    x-linecard-keys: [vni]
    type: array
    items:
      description: One VNI on the device's tunnel endpoint.
      x-linecard-rules:
        - rule: "self.type == 'Routed' || has(self.vlanRef)"
          message: a Bridged instance needs a vlanRef
      type: object
      required: [vni, type]
      properties:
        vni: {type: integer, minimum: 1, maximum: 16777214, description: Its number.}
        type: {type: string, enum: [Bridged, Routed], description: Bridged extends a VLAN. Routed extends the VRF that has this VNI.}
        vlan: {<<: *vlan, description: "The VLAN that it extends or, if Routed, one that a platform may need for transit."}
        routeDistinguisher: {<<: *tag, description: "As ASN:NUMBER or ADDRESS:NUMBER. If Bridged, the device derives one without it. If Routed, it is the VRF's."}
        multicastGroupAddress: {<<: *ipv4, description: The group for flooding. Without it the ingress replicates.}
        routeTargets:
          description: "The routes that it imports and exports. If Bridged, the device derives them without any, if it can. If Routed, they are the VRF's for IPv4EVPN."
          type: array
          maxItems: 64
          x-linecard-keys: [value, action]
          items:
            type: object
            required: [value, action]
            properties:
              value: {<<: *tag, description: As ASN:NUMBER or ADDRESS:NUMBER.}
              action: *direction

  multichassis:
    description: This switch's half of an MLAG or vPC pair.
    type: object
    required: [domainId, peerLink, peerAddress, localInterface]
    properties:
      domainId: {type: integer, minimum: 1, maximum: 1000, description: The same on both switches.}
      peerLink: {<<: *word, description: The Aggregate between the two.}
      localInterface: {<<: *word, description: "The Layer 3 interface of the session, whose first address is used."}
      peerAddress: {<<: *ipv4, description: The other switch's address for the session.}

  lldp:
    description: Telling and hearing who is at the other end of each port.
    type: object
    properties:
      enabled: {<<: *flag, description: Whether it runs.}

  dns:
    x-linecard-kind: DNS
    x-linecard-columns: [domain]
    description: Name resolution.
    type: object
    properties:
      domain: {<<: *host, description: The default domain.}
      sourceInterfaceName: *sourceInterfaceName
      servers:
        description: The resolvers.
        type: array
        maxItems: 6
        x-linecard-keys: [address]
        items:
          type: object
          required: [address]
          properties: {address: {<<: *ip, description: Its address.}, vrfName: *vrfName}

  ntp:
    x-linecard-kind: NTP
    description: Time servers.
    type: object
    properties:
      sourceInterfaceName: *sourceInterfaceName
      servers:
        description: The servers.
        type: array
        maxItems: 16
        x-linecard-keys: [address]
        items:
          type: object
          required: [address]
          properties:
            address: {<<: *host, description: Its address or name.}
            prefer: {<<: *flag, description: Use it before the others.}
            vrfName: *vrfName

  syslog:
    x-linecard-kind: Syslog
    description: Logging.
    type: object
    properties:
      servers:
        description: Where to send messages.
        type: array
        maxItems: 16
        x-linecard-keys: [address]
        items:
          type: object
          required: [address]
          properties:
            address: {<<: *host, description: Its address or name.}
            port: {<<: *port, description: "Its UDP port, if not 514."}
            severity: *severity
            vrfName: *vrfName
      facilities:
        description: What each part of the device logs.
        type: array
        maxItems: 64
        x-linecard-keys: [name]
        items:
          type: object
          required: [name, severity]
          properties: {name: {<<: *word, description: "As the platform names it, or default for the device's own log."}, severity: *severity}

  snmp:
    x-linecard-kind: SNMP
    description: The SNMP agent.
    type: object
    properties:
      contact: {<<: *text, description: Whom to ask.}
      location: {<<: *text, description: Where it stands.}
      sourceInterfaceName: *sourceInterfaceName
      traps: {description: "The notifications to send, as the platform names them.", type: array, maxItems: 256, items: {<<: *text, minLength: 1}}
      communities:
        description: Who may ask.
        type: array
        maxItems: 16
        x-linecard-keys: [name]
        items:
          type: object
          required: [name]
          properties:
            name: {<<: *secret, description: The community string.}
            group: {<<: *word, description: "network-operator or ro to read, network-admin or rw to write too. It reads if omitted."}
            aclName: {<<: *word, x-linecard-uses: AccessControlList, description: The access list that limits it.}
      hosts:
        description: Where to send notifications.
        type: array
        maxItems: 16
        x-linecard-keys: [address]
        items:
          type: object
          required: [address]
          properties:
            address: {<<: *host, description: Its address or name.}
            type: {type: string, enum: [Traps, Informs], description: Traps if omitted.}
            version: {type: string, enum: [v1, v2c, v3], description: v2c if omitted.}
            community: {<<: *secret, description: "The community string or, for v3, the user."}
            vrfName: *vrfName

  banners:
    x-linecard-kind: Banner
    x-linecard-columns: [type]
    x-linecard-keys: [type]
    type: array
    items:
      description: A message to whoever logs in.
      type: object
      required: [message]
      properties:
        type: {type: string, enum: [PreLogin, PostLogin], default: PreLogin, description: When it is shown.}
        message: {type: string, minLength: 1, maxLength: 16384, x-linecard-from: text, description: The text.}

  users:
    x-linecard-kind: User
    x-linecard-columns: [username]
    x-linecard-keys: [username]
    type: array
    items:
      description: A local account.
      type: object
      required: [username]
      properties:
        username: {<<: *word, description: Its name.}
        password: {<<: *secret, x-linecard-from: secret, description: "Its password, in the clear."}
        sshPublicKey: {type: string, minLength: 1, maxLength: 8192, x-linecard-from: secret, description: An OpenSSH public key line.}
        roles:
          description: What it may do. network-admin and network-operator work on every platform that has accounts.
          type: array
          maxItems: 16
          x-linecard-keys: [name]
          items: {type: object, required: [name], properties: {name: {<<: *word, description: The role.}}}

  certificates:
    x-linecard-kind: Certificate
    x-linecard-columns: [id]
    x-linecard-keys: [id]
    type: array
    items:
      description: A certificate and its key.
      type: object
      required: [id, keyPair]
      properties:
        id: {<<: *word, description: Its name on the device.}
        keyPair:
          description: Both in PEM.
          x-linecard-written-as: secretRef
          x-linecard-from: tls
          type: object
          required: [certificate, privateKey]
          properties: {certificate: {type: string, minLength: 1}, privateKey: *secret}

  managementAccess:
    x-linecard-kind: ManagementAccess
    description: The services through which the device is managed.
    type: object
    properties:
      ssh:
        description: The SSH server.
        type: object
        properties:
          enabled: {<<: *flag, description: Whether it runs.}
          timeout: {<<: *duration, description: "How long a session may be idle, such as 10m."}
          sessionLimit: {type: integer, minimum: 1, maximum: 64, description: Sessions at once.}
      grpc:
        description: The gRPC server.
        type: object
        properties:
          enabled: {<<: *flag, description: Whether it runs.}
          port: {type: integer, minimum: 1024, maximum: 65535, description: Its port.}
          certificateId: {<<: *word, x-linecard-uses: Certificate, description: "The certificate that it shows, by its name on the device."}
          vrfName: *vrfName
          gnmi:
            description: gNMI on that server.
            type: object
            properties:
              maxConcurrentCall: {type: integer, minimum: 1, maximum: 16, description: Calls at once.}
              keepAliveTimeout: {<<: *duration, description: "How long a connection may be idle, such as 10m."}
