# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: devicegroupconfigs.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: DeviceGroupConfig
    plural: devicegroupconfigs
    shortNames:
    - devgroup
    singular: devicegroupconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.platform
      name: Platform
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
          A layer of intent for a group of devices, above the defaults. It reaches only
          families that a config manages.
        properties:
          spec:
            description: >-
              A layer of intent for a group of devices, above the defaults. It reaches only
              families that a config manages.
            properties:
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
              source:
                description: >-
                  The intent. Where several sources are given they merge, inline over ConfigMap
                  over template.
                properties:
                  configMapRef:
                    description: Intent kept as YAML in a ConfigMap.
                    properties:
                      key:
                        description: The key that holds the YAML.
                        maxLength: 253
                        minLength: 1
                        type: string
                      name:
                        description: The ConfigMap's name.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: Must be this object's own namespace, if given.
                        type: string
                    required:
                    - key
                    - name
                    type: object
                  inline:
                    description: Intent written in place, by family.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  templateRef:
                    description: Intent rendered from a template.
                    properties:
                      name:
                        description: The template's name.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: Must be this object's own namespace, if given.
                        type: string
                      parameters:
                        description: Values that replace the template's own parameters of the same name.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                    - name
                    type: object
                type: object
            required:
            - selector
            - source
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
