# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fabrics.fabric.linecard.dev
spec:
  group: fabric.linecard.dev
  names:
    categories:
    - linecard
    kind: Fabric
    plural: fabrics
    singular: fabric
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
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
        description: >-
          The EVPN fabric of this namespace, and its pools. What was drawn from a pool
          stays when the pool is changed.
        properties:
          spec:
            description: >-
              The EVPN fabric of this namespace, and its pools. What was drawn from a pool
              stays when the pool is changed.
            properties:
              anycastGatewayMac:
                description: The MAC address of every subnet's gateway. Defaults to 02:1c:00:00:00:01.
                pattern: ^[0-9A-Fa-f][02468ACEace](:[0-9A-Fa-f]{2}){5}$
                type: string
              config:
                description: The settings of each switch's DeviceConfig.
                properties:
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
                    description: "What to do when a switch is changed by hand: revert (the default), report or pause."
                    enum:
                    - revert
                    - report
                    - pause
                    type: string
                  dryRun:
                    description: Show in each config's status what would change, and write nothing.
                    type: boolean
                  writeStartup:
                    description: Save the running configuration as the startup one after a change.
                    type: boolean
                type: object
              fabricMTU:
                description: Of the links between switches. VXLAN takes 50 bytes of it. Defaults to 9100.
                maximum: 9216
                minimum: 1550
                type: integer
              fabricSubnet:
                description: A /31 for each link between switches. Defaults to 172.30.128.0/17.
                format: cidr
                maxLength: 18
                type: string
              leafASNs:
                description: An AS for each leaf or MCLAG pair. Defaults to 65101 to 65534.
                properties:
                  from:
                    description: The first.
                    maximum: 4294967294
                    minimum: 1
                    type: integer
                  to:
                    description: The last.
                    maximum: 4294967294
                    minimum: 1
                    type: integer
                required:
                - from
                - to
                type: object
              mclagSessionVLAN:
                description: The VLAN of each MCLAG pair's own session. Defaults to 3967.
                maximum: 4094
                minimum: 2
                type: integer
              portChannels:
                description: Port-channel numbers, on each switch. Defaults to 100 to 999.
                properties:
                  from:
                    description: The first.
                    maximum: 4094
                    minimum: 1
                    type: integer
                  to:
                    description: The last.
                    maximum: 4094
                    minimum: 1
                    type: integer
                required:
                - from
                - to
                type: object
              protocolSubnet:
                description: A router ID for each switch. Defaults to 172.30.8.0/22.
                format: cidr
                maxLength: 18
                type: string
              spineASN:
                description: The AS that the spines share. Defaults to 65100.
                maximum: 4294967294
                minimum: 1
                type: integer
              vnis:
                description: A VNI for each subnet, routed VPC and External. Defaults to 10000 to 999999.
                properties:
                  from:
                    description: The first.
                    maximum: 16777214
                    minimum: 1
                    type: integer
                  to:
                    description: The last.
                    maximum: 16777214
                    minimum: 1
                    type: integer
                required:
                - from
                - to
                type: object
              vtepSubnet:
                description: A tunnel address for each leaf or MCLAG pair. Defaults to 172.30.12.0/22.
                format: cidr
                maxLength: 18
                type: string
            type: object
          status:
            description: How far the switches have come with this object.
            properties:
              allocated:
                additionalProperties:
                  type: string
                description: The numbers and addresses that it holds, by what each is for.
                type: object
              conditions:
                description: >-
                  Ready is true once this spec is on every switch that needs it. A Connection
                  also has Cabled.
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
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              phase:
                description: The state in one word. The Ready condition says why.
                enum:
                - Pending
                - Ready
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
