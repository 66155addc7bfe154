# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: connections.fabric.linecard.dev
spec:
  group: fabric.linecard.dev
  names:
    categories:
    - linecard
    kind: Connection
    plural: connections
    shortNames:
    - conn
    singular: connection
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Cabled")].reason
      name: Cabling
      type: string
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
        description: Cables that serve one purpose. Exactly one of its fields is given.
        properties:
          spec:
            description: Cables that serve one purpose. Exactly one of its fields is given.
            maxProperties: 1
            minProperties: 1
            properties:
              bundled:
                description: A port-channel from a server to one leaf.
                properties:
                  links:
                    description: The members, all from one Server. They run LACP.
                    items:
                      properties:
                        server:
                          description: The Server's end.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                        switch:
                          description: The leaf's end.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                      required:
                      - server
                      - switch
                      type: object
                    maxItems: 32
                    minItems: 1
                    type: array
                  mtu:
                    description: The largest packet, in bytes. Left as it is if omitted.
                    maximum: 9216
                    minimum: 576
                    type: integer
                  portChannel:
                    description: Its number on each leaf, if not from the Fabric's pool.
                    maximum: 4094
                    minimum: 1
                    type: integer
                required:
                - links
                type: object
              eslag:
                description: A port-channel from a server to leaves of one eslag group.
                properties:
                  links:
                    description: The members, all from one Server. They run LACP.
                    items:
                      properties:
                        server:
                          description: The Server's end.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                        switch:
                          description: The leaf's end.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                      required:
                      - server
                      - switch
                      type: object
                    maxItems: 32
                    minItems: 1
                    type: array
                  mtu:
                    description: The largest packet, in bytes. Left as it is if omitted.
                    maximum: 9216
                    minimum: 576
                    type: integer
                  portChannel:
                    description: Its number on each leaf, if not from the Fabric's pool.
                    maximum: 4094
                    minimum: 1
                    type: integer
                required:
                - links
                type: object
              external:
                description: A link from a leaf to a router outside the fabric.
                properties:
                  link:
                    description: The cable.
                    properties:
                      switch:
                        description: The leaf's end.
                        properties:
                          port:
                            description: As NAME/PORT, with the port as that machine names it.
                            pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                            type: string
                        required:
                        - port
                        type: object
                    required:
                    - switch
                    type: object
                required:
                - link
                type: object
              fabric:
                description: Routed links between spines and leaves.
                properties:
                  links:
                    description: Each has a BGP session of its own.
                    items:
                      properties:
                        leaf:
                          description: The leaf's end.
                          properties:
                            ip:
                              description: >-
                                Its address in a /31 or /30, if not from the Fabric's pool. Give both ends or
                                neither.
                              format: cidr
                              maxLength: 18
                              type: string
                            port:
                              description: As SWITCH/PORT.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                        spine:
                          description: The spine's end.
                          properties:
                            ip:
                              description: >-
                                Its address in a /31 or /30, if not from the Fabric's pool. Give both ends or
                                neither.
                              format: cidr
                              maxLength: 18
                              type: string
                            port:
                              description: As SWITCH/PORT.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                      required:
                      - leaf
                      - spine
                      type: object
                    maxItems: 64
                    minItems: 1
                    type: array
                required:
                - links
                type: object
              mclag:
                description: A port-channel from a server to both leaves of an MCLAG domain.
                properties:
                  links:
                    description: The members, all from one Server. They run LACP.
                    items:
                      properties:
                        server:
                          description: The Server's end.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                        switch:
                          description: The leaf's end.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                      required:
                      - server
                      - switch
                      type: object
                    maxItems: 32
                    minItems: 1
                    type: array
                  mtu:
                    description: The largest packet, in bytes. Left as it is if omitted.
                    maximum: 9216
                    minimum: 576
                    type: integer
                  portChannel:
                    description: Its number on each leaf, if not from the Fabric's pool.
                    maximum: 4094
                    minimum: 1
                    type: integer
                required:
                - links
                type: object
              mclagDomain:
                description: The links between the two leaves of an mclag group.
                properties:
                  peerLinks:
                    description: They carry the VLANs of the pair.
                    items:
                      properties:
                        switch1:
                          description: One leaf's end.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                        switch2:
                          description: The other's.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                      required:
                      - switch1
                      - switch2
                      type: object
                    maxItems: 32
                    minItems: 1
                    type: array
                  sessionLinks:
                    description: >-
                      They carry the pair's own session, and a way round for a leaf that has lost its
                      spines.
                    items:
                      properties:
                        switch1:
                          description: One leaf's end.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                        switch2:
                          description: The other's.
                          properties:
                            port:
                              description: As NAME/PORT, with the port as that machine names it.
                              pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                              type: string
                          required:
                          - port
                          type: object
                      required:
                      - switch1
                      - switch2
                      type: object
                    maxItems: 32
                    minItems: 1
                    type: array
                required:
                - peerLinks
                - sessionLinks
                type: object
              unbundled:
                description: One link from a server to a leaf.
                properties:
                  link:
                    description: The cable.
                    properties:
                      server:
                        description: The Server's end.
                        properties:
                          port:
                            description: As NAME/PORT, with the port as that machine names it.
                            pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                            type: string
                        required:
                        - port
                        type: object
                      switch:
                        description: The leaf's end.
                        properties:
                          port:
                            description: As NAME/PORT, with the port as that machine names it.
                            pattern: ^[A-Za-z0-9.-]{1,63}/[A-Za-z0-9/.:_-]{1,63}$
                            type: string
                        required:
                        - port
                        type: object
                    required:
                    - server
                    - switch
                    type: object
                  mtu:
                    description: The largest packet, in bytes. Left as it is if omitted.
                    maximum: 9216
                    minimum: 576
                    type: integer
                required:
                - link
                type: object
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
