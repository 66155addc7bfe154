# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: vpcs.fabric.linecard.dev
spec:
  group: fabric.linecard.dev
  names:
    categories:
    - linecard
    kind: VPC
    plural: vpcs
    singular: vpc
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.allocated.vni
      name: VNI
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
        description: >-
          A private network. Its subnets reach each other, and nothing else unless it is
          peered.
        properties:
          spec:
            description: >-
              A private network. Its subnets reach each other, and nothing else unless it is
              peered.
            properties:
              defaultIsolated:
                description: Whether a subnet is isolated unless it says otherwise.
                type: boolean
              ipv4Namespace:
                description: Where its subnets lie. Defaults to the one named default.
                type: string
              mode:
                description: >-
                  With routed (the default) it has a VRF, and each subnet a gateway on every
                  leaf. With bridged it has neither.
                enum:
                - routed
                - bridged
                type: string
              permit:
                description: Groups of its subnets that reach each other although they are isolated.
                items:
                  items:
                    type: string
                  maxItems: 128
                  minItems: 2
                  type: array
                maxItems: 128
                type: array
              subnets:
                additionalProperties:
                  properties:
                    dhcp:
                      description: How its hosts get addresses.
                      properties:
                        relay:
                          description: >-
                            The server that the gateway passes requests to. The subnet must be able to
                            reach it.
                          format: ipv4
                          type: string
                      required:
                      - relay
                      type: object
                    gateway:
                      description: Its anycast gateway. Defaults to its first address.
                      format: ipv4
                      type: string
                    isolated:
                      description: Keep it from the VPC's other subnets.
                      type: boolean
                    subnet:
                      description: Its prefix.
                      format: cidr
                      maxLength: 18
                      type: string
                    vlan:
                      description: Its VLAN on every leaf, if not the next of the VLANNamespace.
                      maximum: 4094
                      minimum: 2
                      type: integer
                    vni:
                      description: Its Layer 2 VNI, if not from the Fabric's pool.
                      maximum: 16777214
                      minimum: 1
                      type: integer
                  required:
                  - subnet
                  type: object
                description: Its subnets, by name.
                maxProperties: 128
                minProperties: 1
                type: object
              vlanNamespace:
                description: Where its VLANs come from. Defaults to the one named default.
                type: string
              vni:
                description: Its Layer 3 VNI, if not from the Fabric's pool.
                maximum: 16777214
                minimum: 1
                type: integer
            required:
            - subnets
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
