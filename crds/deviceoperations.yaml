# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deviceoperations.linecard.dev
spec:
  group: linecard.dev
  names:
    kind: DeviceOperation
    plural: deviceoperations
    shortNames:
    - devop
    singular: deviceoperation
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.deviceRef.name
      name: Device
      type: string
    - jsonPath: .spec.query
      name: Query
      type: string
    - jsonPath: .status.phase
      name: Phase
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
          Runs one show command or query, once. It cannot change the device or show its
          configuration.
        properties:
          spec:
            description: >-
              Runs one show command or query, once. It cannot change the device or show its
              configuration.
            properties:
              deviceRef:
                description: The Device to ask.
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
              query:
                description: The question, in the platform's own language.
                maxLength: 512
                minLength: 1
                type: string
              ttl:
                description: How long after it ends this object is deleted. Defaults to 1h.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                  rule: >-
                    self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                    duration('1s') && duration(self) <= duration('720h')
            required:
            - deviceRef
            - query
            type: object
            x-kubernetes-validations:
            - message: an operation runs once; create another
              rule: self.query == oldSelf.query && self.deviceRef.name == oldSelf.deviceRef.name
          status:
            description: How it ended.
            properties:
              clipped:
                description: Whether the answer was longer.
                type: boolean
              completedAt:
                description: When it ended.
                format: date-time
                type: string
              message:
                description: Why it failed.
                type: string
              observedGeneration:
                description: The generation that was run.
                type: integer
              output:
                description: The first 32 KiB of the answer, less its secrets.
                type: string
              phase:
                description: The outcome in one word.
                enum:
                - Succeeded
                - Failed
                type: string
            required:
            - completedAt
            - phase
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
