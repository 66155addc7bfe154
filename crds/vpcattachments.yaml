# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: vpcattachments.fabric.linecard.dev
spec:
  group: fabric.linecard.dev
  names:
    categories:
    - linecard
    kind: VPCAttachment
    plural: vpcattachments
    shortNames:
    - vpcattach
    singular: vpcattachment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.subnet
      name: Subnet
      type: string
    - jsonPath: .spec.connection
      name: Connection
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
        description: Puts a subnet on a server's Connection.
        properties:
          spec:
            description: Puts a subnet on a server's Connection.
            properties:
              connection:
                description: The Connection.
                type: string
              nativeVLAN:
                description: Carry it untagged.
                type: boolean
              subnet:
                description: As VPC/SUBNET.
                type: string
            required:
            - connection
            - subnet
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
