# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deviceledgers.linecard.dev
spec:
  group: linecard.dev
  names:
    kind: DeviceLedger
    plural: deviceledgers
    singular: deviceledger
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          What was applied to the Device of the same name, and what stood there before.
          The operator writes these.
        properties:
          spec:
            description: >-
              What was applied to the Device of the same name, and what stood there before.
              The operator writes these.
            properties:
              chunks:
                description: The DeviceLedgerChunks that hold the rest, in order.
                items:
                  type: string
                type: array
              data:
                description: The start of the compressed ledger, which is all of a small one.
                format: byte
                type: string
              digest:
                description: The SHA-256 of the whole compressed ledger.
                type: string
              format:
                description: The version of this format.
                minimum: 0
                type: integer
            required:
            - data
            - digest
            - format
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
