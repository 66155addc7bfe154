# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: configdefaults.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: ConfigDefaults
    plural: configdefaults
    shortNames:
    - cfgdef
    singular: configdefaults
  scope: Cluster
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
          The lowest layer of intent, for devices in every namespace. It reaches only
          families that a config manages.
        properties:
          spec:
            description: >-
              The lowest layer of intent, for devices in every namespace. It reaches only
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
              source:
                description: The intent.
                properties:
                  inline:
                    description: Intent written in place, by family.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - inline
                type: object
            required:
            - source
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
