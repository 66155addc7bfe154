# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: configrevisions.linecard.dev
spec:
  group: linecard.dev
  names:
    kind: ConfigRevision
    plural: configrevisions
    shortNames:
    - cfgrev
    singular: configrevision
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.configRef.name
      name: Config
      type: string
    - jsonPath: .spec.rollbackOf
      name: Rollback Of
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          A config's resolved intent as it was once applied. The operator writes these;
          rollbackTo names one.
        properties:
          spec:
            description: >-
              A config's resolved intent as it was once applied. The operator writes these;
              rollbackTo names one.
            properties:
              configRef:
                description: The config that it belongs to.
                properties:
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: Must be this object's own namespace, if given.
                    type: string
                required:
                - name
                type: object
              digest:
                description: The digest of the intent.
                type: string
              format:
                description: The version of this format.
                minimum: 0
                type: integer
              intent:
                description: >-
                  The intent by family, with all layers merged. Secrets appear as references or
                  fingerprints.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              model:
                description: The terms of the intent.
                enum:
                - Native
                - Common
                type: string
              number:
                description: Counts up from 1 for each config.
                minimum: 0
                type: integer
              rollbackOf:
                description: The revision that this one went back to, if any.
                type: string
            required:
            - configRef
            - format
            - intent
            - number
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
