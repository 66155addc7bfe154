# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: iosxeconfigapplylogs.config.cisco.vk
spec:
  group: config.cisco.vk
  names:
    kind: IOSXEConfigApplyLog
    plural: iosxeconfigapplylogs
    shortNames:
    - iosxelog
    singular: iosxeconfigapplylog
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.deviceRef.name
      name: Device
      type: string
    - jsonPath: .status.families
      name: Families
      type: string
    - jsonPath: .status.result
      name: Result
      type: string
    - jsonPath: .status.message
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
          The record of one attempt to write a config to its device. The operator writes
          these.
        properties:
          spec:
            description: >-
              The record of one attempt to write a config to its device. The operator writes
              these.
            properties:
              configRef:
                description: The config that it was written for.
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
              deviceRef:
                description: The Device that was written.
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
              number:
                description: Counts up from 1 for each config.
                minimum: 0
                type: integer
            required:
            - configRef
            - deviceRef
            - number
            type: object
          status:
            description: How the attempt went.
            properties:
              appliedAt:
                description: When it ended.
                format: date-time
                type: string
              duration:
                description: How long it took.
                type: string
              families:
                description: The families that it wrote, joined by commas.
                type: string
              message:
                description: What went wrong.
                type: string
              opCount:
                description: How many changes it held.
                minimum: 0
                type: integer
              providerDigest:
                description: The digests of the providers that wrote, joined by commas.
                type: string
              result:
                description: The outcome in one word.
                enum:
                - Applied
                - Failed
                - RolledBack
                type: string
              revisionRef:
                description: The revision of the intent, if that is fully applied.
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
            required:
            - appliedAt
            - duration
            - families
            - opCount
            - providerDigest
            - result
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
