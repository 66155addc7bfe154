# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fabricrecords.fabric.linecard.dev
spec:
  group: fabric.linecard.dev
  names:
    kind: FabricRecord
    plural: fabricrecords
    singular: fabricrecord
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
          The specs in force in this namespace's fabric, and their allocations. The
          operator writes it. Keep it in backups.
        properties:
          spec:
            description: >-
              The specs in force in this namespace's fabric, and their allocations. The
              operator writes it. Keep it in backups.
            properties:
              data:
                description: The record, as gzip of JSON with its version inside.
                format: byte
                type: string
              definitions:
                additionalProperties:
                  type: string
                description: >-
                  The UID of each kind's CRD, which tells objects that were deleted from those
                  that went with their CRD.
                type: object
            required:
            - data
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
