# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: interfacegroupconfigs.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: InterfaceGroupConfig
    plural: interfacegroupconfigs
    shortNames:
    - ifgroup
    singular: interfacegroupconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.family
      name: Family
      type: string
    - jsonPath: .spec.priority
      name: Priority
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          The same settings for many interfaces, above device groups. It reaches only a
          family that a config manages.
        properties:
          spec:
            description: >-
              The same settings for many interfaces, above device groups. It reaches only a
              family that a config manages.
            properties:
              family:
                description: The family that holds the interfaces.
                maxLength: 63
                minLength: 1
                type: string
              interfaces:
                description: >-
                  The keys of each interface's entry. Any other field given here wins over the
                  settings.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                maxItems: 4096
                type: array
              list:
                description: >-
                  The list in that family that has an entry for each interface. Dots lead into
                  nested maps.
                maxLength: 253
                minLength: 1
                type: string
              platform:
                description: Reach only Devices of this platform.
                type: string
              priority:
                description: Within this layer the higher priority wins, and then the name that sorts last.
                maximum: 32767
                minimum: -32768
                type: integer
              selector:
                description: >-
                  The Devices in this namespace that it reaches. An empty selector selects them
                  all.
                properties:
                  matchExpressions:
                    description: Requirements that its labels must meet.
                    items:
                      properties:
                        key:
                          description: The label's name.
                          type: string
                        operator:
                          description: How the label relates to the values.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: The values for In and NotIn.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                      x-kubernetes-validations:
                      - message: In and NotIn need values; Exists and DoesNotExist take none
                        rule: >-
                          (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) >
                          0)
                    maxItems: 64
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that a Device must carry.
                    type: object
                type: object
              settings:
                description: The fields to set in each entry.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - family
            - interfaces
            - list
            - selector
            - settings
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
