# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deviceledgerchunks.linecard.dev
spec:
  group: linecard.dev
  names:
    kind: DeviceLedgerChunk
    plural: deviceledgerchunks
    singular: deviceledgerchunk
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
          Part of a DeviceLedger that is too large for one object. The operator writes
          these.
        properties:
          spec:
            description: >-
              Part of a DeviceLedger that is too large for one object. The operator writes
              these.
            properties:
              data:
                description: A slice of the compressed ledger.
                format: byte
                type: string
            required:
            - data
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
