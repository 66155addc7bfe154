# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: providers.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: Provider
    plural: providers
    singular: provider
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.serving.platform
      name: Platform
      type: string
    - jsonPath: .status.serving.version
      name: Version
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.devices
      name: Devices
      type: integer
    - jsonPath: .status.serving.digest
      name: Digest
      priority: 1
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
        description: >-
          Code that reads and writes devices. The component itself says which platform
          and families it serves.
        properties:
          spec:
            description: >-
              Code that reads and writes devices. The component itself says which platform
              and families it serves.
            properties:
              approvedDigests:
                description: >-
                  Components that may change devices that are in sync. This releases whatever is
                  held for them.
                items:
                  pattern: ^sha256:[0-9a-f]{64}$
                  type: string
                maxItems: 64
                type: array
              budgets:
                description: The most that one call into the component may use.
                properties:
                  cpuMilliseconds:
                    description: Time on a processor. Defaults to 10000.
                    maximum: 3600000
                    minimum: 1
                    type: integer
                  logKiB:
                    description: Log output. Defaults to 256.
                    maximum: 65536
                    minimum: 1
                    type: integer
                  memoryMiB:
                    description: Memory. Defaults to 256.
                    maximum: 4096
                    minimum: 1
                    type: integer
                  requests:
                    description: Requests to the device. Defaults to 10000.
                    minimum: 1
                    type: integer
                  resultMiB:
                    description: The call's result. Defaults to 32.
                    maximum: 1024
                    minimum: 1
                    type: integer
                  trafficMiB:
                    description: Those requests and their replies together. Defaults to 256.
                    maximum: 4096
                    minimum: 1
                    type: integer
                  wallSeconds:
                    description: Time in all, waiting for the device included. Defaults to 900.
                    maximum: 86400
                    minimum: 1
                    type: integer
                type: object
              deviceSelector:
                description: >-
                  The Devices of its platform that it serves, in any namespace. An empty selector
                  selects them all.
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
              digest:
                description: >-
                  Refuse any component but the one with this digest, or from the OCI manifest
                  with this digest.
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              grants:
                description: >-
                  Requests that may pass as reads, copied from status.serving.grantsAsked once
                  they are known to be harmless.
                items:
                  type: string
                maxItems: 256
                type: array
              priority:
                description: >-
                  The highest wins a platform or a family. Bundled providers have 0, and lose a
                  tie.
                type: integer
              promotion:
                description: >-
                  Preview, the default, holds a version that would change a device that is in
                  sync. Immediate does not.
                enum:
                - Preview
                - Immediate
                type: string
              source:
                description: Where the component comes from.
                properties:
                  bundled:
                    description: >-
                      The name of a provider inside the operator, to set its budgets or approve its
                      new version.
                    maxLength: 63
                    minLength: 1
                    type: string
                  configMapRef:
                    description: >-
                      A ConfigMap in the operator's namespace, with the component in binaryData, raw
                      or gzip.
                    properties:
                      key:
                        description: The key to read. Needed only if binaryData has several.
                        type: string
                      name:
                        description: The ConfigMap's name.
                        maxLength: 253
                        pattern: ^[a-z0-9][a-z0-9.-]*$
                        type: string
                    required:
                    - name
                    type: object
                  oci:
                    description: A WebAssembly artifact in an OCI registry.
                    properties:
                      ca:
                        description: Authorities to trust for the registry's certificate, along with the system's.
                        properties:
                          configMapRef:
                            description: A ConfigMap that holds them.
                            properties:
                              key:
                                description: The key to read. Defaults to ca.crt.
                                maxLength: 253
                                minLength: 1
                                type: string
                              name:
                                description: Its name, in the Device's namespace or, for a Provider, the operator's.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                          secretRef:
                            description: "A Secret labelled linecard.dev/readable: \"true\" that holds them."
                            properties:
                              key:
                                description: The key to read. Defaults to ca.crt.
                                maxLength: 253
                                minLength: 1
                                type: string
                              name:
                                description: Its name, in the Device's namespace or, for a Provider, the operator's.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                        type: object
                      cosignKey:
                        description: A cosign public key in PEM. A version that it has not signed is refused.
                        maxLength: 4096
                        minLength: 1
                        type: string
                      plainHttp:
                        description: Use HTTP in place of HTTPS.
                        type: boolean
                      pollInterval:
                        description: >-
                          How often to ask whether the tag has moved. Without it, the tag is looked up
                          once.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                          rule: >-
                            self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                            duration('1s') && duration(self) <= duration('720h')
                      pullSecrets:
                        description: "Secrets of type kubernetes.io/dockerconfigjson, labelled linecard.dev/readable: \"true\"."
                        items:
                          properties:
                            name:
                              description: The Secret's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 16
                        type: array
                      reference:
                        description: REGISTRY/NAME:TAG, or REGISTRY/NAME@sha256:DIGEST.
                        maxLength: 1024
                        minLength: 1
                        type: string
                    required:
                    - reference
                    type: object
                type: object
                x-kubernetes-validations:
                - message: give exactly one of configMapRef, oci and bundled
                  rule: "[has(self.configMapRef), has(self.oci), has(self.bundled)].exists_one(given, given)"
            required:
            - source
            type: object
          status:
            description: Which version serves, and what stands in the way of the next.
            properties:
              conditions:
                description: >-
                  Ready is true while what the source offers is serving. Serving is true while
                  any version is.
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
              deviceNames:
                description: The first of them, as namespace/name.
                items:
                  type: string
                type: array
              devices:
                description: How many Devices it serves.
                minimum: 0
                type: integer
              held:
                description: The new version, or the deletion, that is held, and why.
                properties:
                  deviceCount:
                    description: How many Devices that are in sync would be changed, or would fail.
                    minimum: 0
                    type: integer
                  devices:
                    description: The first of them.
                    items:
                      properties:
                        changes:
                          description: The first leaves that would change, each with both values, or what would fail.
                          items:
                            type: string
                          type: array
                        device:
                          description: The Device, as namespace/name.
                          type: string
                      required:
                      - changes
                      - device
                      type: object
                    type: array
                  digests:
                    description: Add these to spec.approvedDigests to go ahead.
                    items:
                      type: string
                    type: array
                required:
                - deviceCount
                - devices
                - digests
                type: object
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              phase:
                description: >-
                  Serving, Held or Failed. In the last two an earlier version may still be
                  serving.
                enum:
                - Serving
                - Held
                - Failed
                type: string
              serving:
                description: >-
                  The version that serves devices. It is loaded again after a restart, whatever
                  the source then offers.
                properties:
                  digest:
                    description: The SHA-256 of the component.
                    type: string
                  families:
                    description: The families that it has.
                    items:
                      type: string
                    type: array
                  familyWriter:
                    description: Whether it adds to the platform's provider, rather than being one.
                    type: boolean
                  fetchedFor:
                    description: A digest of the spec that it was fetched for.
                    type: string
                  grantsAsked:
                    description: The requests that it wants counted as reads. Only those in spec.grants are.
                    items:
                      type: string
                    type: array
                  name:
                    description: The name that the component gives itself.
                    type: string
                  platform:
                    description: The platform that it serves.
                    type: string
                  source:
                    description: "Where this very version can be had again: a pinned reference, or the operator's copy of the ConfigMap."
                    properties:
                      bundled:
                        description: >-
                          The name of a provider inside the operator, to set its budgets or approve its
                          new version.
                        maxLength: 63
                        minLength: 1
                        type: string
                      configMapRef:
                        description: >-
                          A ConfigMap in the operator's namespace, with the component in binaryData, raw
                          or gzip.
                        properties:
                          key:
                            description: The key to read. Needed only if binaryData has several.
                            type: string
                          name:
                            description: The ConfigMap's name.
                            maxLength: 253
                            pattern: ^[a-z0-9][a-z0-9.-]*$
                            type: string
                        required:
                        - name
                        type: object
                      oci:
                        description: A WebAssembly artifact in an OCI registry.
                        properties:
                          ca:
                            description: Authorities to trust for the registry's certificate, along with the system's.
                            properties:
                              configMapRef:
                                description: A ConfigMap that holds them.
                                properties:
                                  key:
                                    description: The key to read. Defaults to ca.crt.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  name:
                                    description: Its name, in the Device's namespace or, for a Provider, the operator's.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                required:
                                - name
                                type: object
                              secretRef:
                                description: "A Secret labelled linecard.dev/readable: \"true\" that holds them."
                                properties:
                                  key:
                                    description: The key to read. Defaults to ca.crt.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  name:
                                    description: Its name, in the Device's namespace or, for a Provider, the operator's.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                required:
                                - name
                                type: object
                            type: object
                          cosignKey:
                            description: A cosign public key in PEM. A version that it has not signed is refused.
                            maxLength: 4096
                            minLength: 1
                            type: string
                          plainHttp:
                            description: Use HTTP in place of HTTPS.
                            type: boolean
                          pollInterval:
                            description: >-
                              How often to ask whether the tag has moved. Without it, the tag is looked up
                              once.
                            maxLength: 32
                            type: string
                            x-kubernetes-validations:
                            - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                              rule: >-
                                self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                                duration('1s') && duration(self) <= duration('720h')
                          pullSecrets:
                            description: "Secrets of type kubernetes.io/dockerconfigjson, labelled linecard.dev/readable: \"true\"."
                            items:
                              properties:
                                name:
                                  description: The Secret's name.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - name
                              type: object
                            maxItems: 16
                            type: array
                          reference:
                            description: REGISTRY/NAME:TAG, or REGISTRY/NAME@sha256:DIGEST.
                            maxLength: 1024
                            minLength: 1
                            type: string
                        required:
                        - reference
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: give exactly one of configMapRef, oci and bundled
                      rule: "[has(self.configMapRef), has(self.oci), has(self.bundled)].exists_one(given, given)"
                  version:
                    description: The version that the component gives itself.
                    type: string
                required:
                - digest
                - families
                - familyWriter
                - fetchedFor
                - name
                - platform
                - source
                - version
                type: object
            required:
            - devices
            - phase
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
