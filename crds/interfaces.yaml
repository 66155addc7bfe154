# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: interfaces.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: Interface
    plural: interfaces
    shortNames:
    - int
    singular: interface
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.deviceRef.name
      name: Device
      type: string
    - jsonPath: .spec.name
      name: Interface
      type: string
    - jsonPath: .spec.type
      name: type
      type: string
    - jsonPath: .spec.adminState
      name: adminState
      type: string
    - jsonPath: .status.operational.state
      name: state
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.drift
      name: Drift
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A port, loopback, port-channel, routed VLAN or subinterface.
        properties:
          spec:
            description: A port, loopback, port-channel, routed VLAN or subinterface.
            properties:
              accessLists:
                description: The filters on it.
                properties:
                  egressRef:
                    description: For what it sends.
                    properties:
                      name:
                        description: The name of a AccessControlList object for the same device.
                        maxLength: 253
                        type: string
                    required:
                    - name
                    type: object
                  ingressRef:
                    description: For what it receives.
                    properties:
                      name:
                        description: The name of a AccessControlList object for the same device.
                        maxLength: 253
                        type: string
                    required:
                    - name
                    type: object
                type: object
              adminState:
                description: Whether it is enabled.
                enum:
                - Up
                - Down
                type: string
              aggregation:
                description: The members of an Aggregate.
                properties:
                  controlProtocol:
                    description: LACP. Active if omitted.
                    properties:
                      mode:
                        description: Whether it starts the negotiation.
                        enum:
                        - Active
                        - Passive
                        type: string
                    required:
                    - mode
                    type: object
                  ethernetSegment:
                    description: Shared with other leaves through EVPN.
                    properties:
                      id:
                        description: The same on every leaf of the segment.
                        maximum: 16777215
                        minimum: 1
                        type: integer
                      systemMac:
                        description: The LACP system that all those leaves present.
                        maxLength: 17
                        pattern: ^([0-9A-Fa-f]{2}:){5}[0-9A-Fa-f]{2}$
                        type: string
                    required:
                    - id
                    - systemMac
                    type: object
                  memberInterfaceRefs:
                    description: The physical ports.
                    items:
                      description: Another object.
                      properties:
                        name:
                          description: The name of a Interface object for the same device.
                          maxLength: 253
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 32
                    minItems: 1
                    type: array
                  multichassis:
                    description: Shared with the other switch of a pair.
                    properties:
                      enabled:
                        description: True if omitted.
                        type: boolean
                      id:
                        description: The same on both switches.
                        maximum: 4094
                        minimum: 1
                        type: integer
                    required:
                    - id
                    type: object
                required:
                - memberInterfaceRefs
                type: object
              allowLockout:
                description: Allow changes that could cut off Linecard's own access to the device.
                type: boolean
              deletionPolicy:
                description: "What deleting this object does to the device: Orphan leaves it as it is, Delete takes the configuration off. Defaults to Orphan, and to Delete for the typed kinds such as VLAN."
                enum:
                - Orphan
                - Delete
                type: string
              description:
                description: Free text.
                maxLength: 255
                pattern: ^[^\x00-\x1f\x7f]*$
                type: string
              deviceRef:
                description: The Device to configure.
                properties:
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: Must be this object's own namespace, if given.
                    type: string
                required:
                - name
                type: object
              driftDetectInterval:
                description: How often to look for drift. Defaults to 5m.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                  rule: >-
                    self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                    duration('1s') && duration(self) <= duration('720h')
              driftPolicy:
                description: "What to do when the device is changed by hand: revert it (the default), report it, or pause, which applies an edited spec once and otherwise does nothing."
                enum:
                - revert
                - report
                - pause
                type: string
              dryRun:
                description: Show in status what would change, and write nothing.
                type: boolean
              encapsulation:
                description: The frames of its parent that a Subinterface takes.
                properties:
                  tag:
                    description: Their 802.1Q tag. It needs no VLAN.
                    maximum: 4094
                    minimum: 1
                    type: integer
                required:
                - tag
                type: object
              ipv4:
                description: Makes it a Layer 3 interface.
                properties:
                  addresses:
                    description: Each with its prefix length, the primary first.
                    items:
                      maxLength: 18
                      pattern: ^([0-9]{1,3}\.){3}[0-9]{1,3}/[0-9]{1,2}$
                      type: string
                      x-kubernetes-validations:
                      - message: must be an address and a prefix length
                        rule: isCIDR(self)
                    maxItems: 64
                    type: array
                  anycastGateway:
                    description: Every leaf answers for these addresses, with the device's anycast MAC address.
                    type: boolean
                  dhcpRelay:
                    description: Pass DHCP requests on.
                    properties:
                      servers:
                        description: Their addresses.
                        items:
                          maxLength: 15
                          pattern: ^([0-9]{1,3}\.){3}[0-9]{1,3}$
                          type: string
                          x-kubernetes-validations:
                          - message: must be an IPv4 address
                            rule: isIP(self)
                        maxItems: 16
                        minItems: 1
                        type: array
                      sourceInterfaceRef:
                        description: >-
                          The interface that they answer to. Behind an anycast gateway, give one whose
                          address no other leaf has.
                        properties:
                          name:
                            description: The name of a Interface object for the same device.
                            maxLength: 253
                            type: string
                        required:
                        - name
                        type: object
                      vrfName:
                        description: The VRF that they are in, if not the interface's, by its name on the device.
                        maxLength: 63
                        minLength: 1
                        pattern: ^[!-~]+$
                        type: string
                    required:
                    - servers
                    type: object
                  unnumbered:
                    description: Borrow the address of another interface.
                    properties:
                      interfaceRef:
                        description: The lender.
                        properties:
                          name:
                            description: The name of a Interface object for the same device.
                            maxLength: 253
                            type: string
                        required:
                        - name
                        type: object
                    required:
                    - interfaceRef
                    type: object
                type: object
              ipv6:
                description: Makes it a Layer 3 interface.
                properties:
                  addresses:
                    description: Each with its prefix length.
                    items:
                      maxLength: 49
                      pattern: ^[0-9A-Fa-f.]*:[0-9A-Fa-f:.]+/[0-9]{1,3}$
                      type: string
                      x-kubernetes-validations:
                      - message: must be an address and a prefix length
                        rule: isCIDR(self)
                    maxItems: 64
                    type: array
                type: object
              mtu:
                description: The largest packet, in bytes.
                maximum: 9216
                minimum: 576
                type: integer
              name:
                description: >-
                  Its name on the device. For all but a physical port only the number at its end
                  counts, so one name serves every platform.
                maxLength: 63
                minLength: 1
                pattern: ^[!-~]+$
                type: string
              parentInterfaceRef:
                description: "The Layer 3 port or Aggregate that a Subinterface is part of. `ipv4: {}` makes one without an address."
                properties:
                  name:
                    description: The name of a Interface object for the same device.
                    maxLength: 253
                    type: string
                required:
                - name
                type: object
              switchport:
                description: Makes it a Layer 2 port.
                properties:
                  accessVlan:
                    description: The VLAN of an access port.
                    maximum: 4094
                    minimum: 1
                    type: integer
                  allowedVlans:
                    description: The VLANs of a trunk.
                    items:
                      maximum: 4094
                      minimum: 1
                      type: integer
                    maxItems: 4094
                    type: array
                  mode:
                    description: Whether it carries one VLAN or several.
                    enum:
                    - Access
                    - Trunk
                    type: string
                  nativeVlan:
                    description: The untagged VLAN of a trunk.
                    maximum: 4094
                    minimum: 1
                    type: integer
                required:
                - mode
                type: object
                x-kubernetes-validations:
                - message: a Trunk has no accessVlan
                  rule: self.mode == 'Access' || !has(self.accessVlan)
                - message: only a Trunk has a nativeVlan or allowedVlans
                  rule: self.mode == 'Trunk' || !(has(self.nativeVlan) || has(self.allowedVlans))
              type:
                description: What it is.
                enum:
                - Physical
                - Loopback
                - Aggregate
                - RoutedVLAN
                - Subinterface
                type: string
              vlanRef:
                description: The VLAN that a RoutedVLAN routes.
                properties:
                  name:
                    description: The name of a VLAN object for the same device.
                    maxLength: 253
                    type: string
                required:
                - name
                type: object
              vrfRef:
                description: The VRF, if not the default one.
                properties:
                  name:
                    description: The name of a VRF object for the same device.
                    maxLength: 253
                    type: string
                required:
                - name
                type: object
              writeStartup:
                description: Save the running configuration as the startup one after a change.
                type: boolean
            required:
            - name
            - type
            - deviceRef
            type: object
            x-kubernetes-validations:
            - message: only a RoutedVLAN has a vlanRef
              rule: self.type == 'RoutedVLAN' || !has(self.vlanRef)
            - message: only an Aggregate has an aggregation
              rule: self.type == 'Aggregate' || !has(self.aggregation)
            - message: >-
                a Subinterface has a parentInterfaceRef and an encapsulation, and nothing else
                has either
              rule: >-
                has(self.parentInterfaceRef) == (self.type == 'Subinterface') &&
                has(self.encapsulation) == (self.type == 'Subinterface')
            - message: only a Physical or an Aggregate has a switchport
              rule: "!has(self.switchport) || self.type in ['Physical', 'Aggregate']"
            - message: a switchport cannot have ipv4, ipv6 or a vrfRef
              rule: "!has(self.switchport) || !(has(self.ipv4) || has(self.ipv6) || has(self.vrfRef))"
            - message: only a RoutedVLAN can be an anycast gateway
              rule: self.type == 'RoutedVLAN' || !self.?ipv4.?anycastGateway.orValue(false)
            - message: an unnumbered interface has no addresses
              rule: "!self.?ipv4.?unnumbered.hasValue() || !has(self.ipv4.addresses)"
            - message: deviceRef cannot change
              rule: self.deviceRef.name == oldSelf.deviceRef.name
          status:
            description: How the device compares with the intent.
            properties:
              conditions:
                description: Ready is true while the device is known to match the intent.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed. If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              device:
                description: The Device that this status describes.
                type: string
              drift:
                description: The families that have drifted, in brackets, or none, or unknown.
                type: string
              driftCount:
                description: How many leaves have drifted.
                minimum: 0
                type: integer
              driftedLeaves:
                description: The first 128 of them, or as many as fit in 64 KiB.
                items:
                  properties:
                    desired:
                      description: What the intent has, as JSON.
                      type: string
                    field:
                      description: The field there.
                      type: string
                    observed:
                      description: What the device has, as JSON. Left out if it has nothing.
                      type: string
                    owner:
                      description: The object that sets it, as Kind/name.
                      type: string
                    path:
                      description: As family.list[key=value].leaf.
                      type: string
                    reason:
                      description: Why it has not been reverted.
                      type: string
                    secret:
                      description: Whether a fingerprint stands for a secret in the path or a value.
                      type: boolean
                    steps:
                      description: The same as JSON, where that text leaves the type of a key open.
                      type: string
                  required:
                  - field
                  - owner
                  - path
                  - reason
                  type: object
                type: array
              familyStatuses:
                description: One entry for each family.
                items:
                  properties:
                    appliedDigest:
                      description: The digest of the intent that was last applied.
                      type: string
                    driftSummary:
                      description: The observed and desired values of the first leaves that have drifted.
                      type: string
                    family:
                      description: The family's name.
                      type: string
                    message:
                      description: Why it is not in sync, or what else there is to know.
                      type: string
                    phase:
                      description: Its state in one word.
                      enum:
                      - InSync
                      - Paused
                      - Planned
                      - Held
                      - Drifted
                      - Pending
                      - Unknown
                      - Conflict
                      - Failed
                      type: string
                    plan:
                      description: The first changes that are planned and not made.
                      type: string
                  required:
                  - family
                  - phase
                  type: object
                type: array
              lastAppliedAt:
                description: When the device was last written for this object.
                format: date-time
                type: string
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              operational:
                description: What the device is doing about it.
                properties:
                  prefixesReceived:
                    description: From a BGP peer, in all address families.
                    minimum: 0
                    type: integer
                  prefixesSent:
                    description: To a BGP peer, in all address families.
                    minimum: 0
                    type: integer
                  reason:
                    description: Why it is unknown.
                    type: string
                  state:
                    description: >-
                      For an Interface Up or Down. For a BGPPeer Idle, Connect, Active, OpenSent,
                      OpenConfirm or Established. Otherwise Unknown.
                    type: string
                required:
                - state
                type: object
              phase:
                description: The state in one word. The Ready condition says why.
                enum:
                - InSync
                - Paused
                - Planned
                - Held
                - Drifted
                - Pending
                - Unknown
                - Conflict
                - Failed
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
