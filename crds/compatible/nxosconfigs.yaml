# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nxosconfigs.config.cisco.vk
spec:
  group: config.cisco.vk
  names:
    categories:
    - linecard
    kind: NXOSConfig
    plural: nxosconfigs
    singular: nxosconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.deviceRef.name
      name: Device
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.drift
      name: Drift
      type: string
    - jsonPath: .status.revisionRef.name
      name: Revision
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
        description: Configuration for one device. Only the leaves that it names are touched.
        properties:
          spec:
            description: Configuration for one device. Only the leaves that it names are touched.
            properties:
              allowLockout:
                description: Allow changes that could cut off Linecard's own access to the device.
                type: boolean
              confirmTimeoutSeconds:
                description: "The rollback timer: the device undoes a change unless a fresh login confirms it in this time. Implies transactional."
                maximum: 65535
                minimum: 1
                type: integer
              deletionPolicy:
                description: "What deleting this object does to the device: Orphan leaves it as it is, Delete takes the configuration off. Defaults to Orphan, and to Delete for the typed kinds such as VLAN."
                enum:
                - Orphan
                - Delete
                type: string
              deviceRef:
                description: The Device to configure.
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
              driftDetectInterval:
                description: How often to look for drift. Defaults to 5m.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                  rule: >-
                    self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                    duration('1s') && duration(self) <= duration('720h')
              driftPolicy:
                description: "What to do when the device is changed by hand: revert it (the default), report it, or pause, which applies an edited spec once and otherwise does nothing."
                enum:
                - revert
                - report
                - pause
                type: string
              dryRun:
                description: Show in status what would change, and write nothing.
                type: boolean
              managedFamilies:
                description: >-
                  The families to manage. Defaults and groups reach only these. Without it, the
                  families in the source.
                items:
                  maxLength: 63
                  minLength: 1
                  type: string
                maxItems: 128
                type: array
                x-kubernetes-list-type: set
              model:
                description: "The terms of the source: Native (the default) for the families of the device's provider, or Common for the vendor-neutral model."
                enum:
                - Native
                - Common
                type: string
              modelSource:
                description: >-
                  Declares that the source is one device's flattened data model, exported by
                  another tool, and has it read strictly.
                properties:
                  exporter:
                    description: The tool that exported it, as name@version, name@commit or name@digest.
                    maxLength: 512
                    type: string
                  format:
                    description: The data model, as the provider names it.
                    maxLength: 63
                    type: string
                  modelVersion:
                    description: The version of that model.
                    maxLength: 63
                    type: string
                  resolved:
                    description: "Must be true: groups, templates and variables have been expanded."
                    type: boolean
                  schemaDigest:
                    description: >-
                      The label of the model's schema. It is compared with the provider's, and says
                      nothing of the source's content.
                    maxLength: 135
                    type: string
                  sourceRevision:
                    description: >-
                      The revision that it was exported from, as a full commit id, a digest or a
                      version.
                    maxLength: 256
                    type: string
                required:
                - exporter
                - format
                - modelVersion
                - resolved
                - schemaDigest
                - sourceRevision
                type: object
              pruneOnRelinquish:
                description: >-
                  Whether a leaf that leaves the intent goes back to what stood before. Defaults
                  to true, and to false for the compatible kinds.
                type: boolean
              revisionHistoryLimit:
                description: How many revisions to keep. Defaults to 10.
                maximum: 255
                minimum: 1
                type: integer
              rollbackTo:
                description: >-
                  The name of one of this object's revisions, which stands in for the intent
                  until this is cleared.
                maxLength: 253
                type: string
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
              transactional:
                description: >-
                  Commit all families together or not at all, under the device's rollback timer
                  if it has one.
                type: boolean
              writeStartup:
                description: Save the running configuration as the startup one after a change.
                type: boolean
            required:
            - deviceRef
            type: object
          status:
            description: How the device compares with the intent.
            properties:
              conditions:
                description: Ready is true while the device is known to match the intent.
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
              device:
                description: The Device that this status describes.
                type: string
              drift:
                description: The families that have drifted, in brackets, or none, or unknown.
                type: string
              driftCount:
                description: How many leaves have drifted.
                minimum: 0
                type: integer
              driftedLeaves:
                description: The first 128 of them, or as many as fit in 64 KiB.
                items:
                  properties:
                    desired:
                      description: What the intent has, as JSON.
                      type: string
                    field:
                      description: The field there.
                      type: string
                    observed:
                      description: What the device has, as JSON. Left out if it has nothing.
                      type: string
                    owner:
                      description: The object that sets it, as Kind/name.
                      type: string
                    path:
                      description: As family.list[key=value].leaf.
                      type: string
                    reason:
                      description: Why it has not been reverted.
                      type: string
                    secret:
                      description: Whether a fingerprint stands for a secret in the path or a value.
                      type: boolean
                    steps:
                      description: The same as JSON, where that text leaves the type of a key open.
                      type: string
                  required:
                  - field
                  - owner
                  - path
                  - reason
                  type: object
                type: array
              familyStatuses:
                description: One entry for each family.
                items:
                  properties:
                    appliedDigest:
                      description: The digest of the intent that was last applied.
                      type: string
                    driftSummary:
                      description: The observed and desired values of the first leaves that have drifted.
                      type: string
                    family:
                      description: The family's name.
                      type: string
                    message:
                      description: Why it is not in sync, or what else there is to know.
                      type: string
                    phase:
                      description: Its state in one word.
                      enum:
                      - InSync
                      - Paused
                      - Planned
                      - Held
                      - Drifted
                      - Pending
                      - Unknown
                      - Conflict
                      - Failed
                      type: string
                    plan:
                      description: The first changes that are planned and not made.
                      type: string
                  required:
                  - family
                  - phase
                  type: object
                type: array
              lastAppliedAt:
                description: When the device was last written for this object.
                format: date-time
                type: string
              layers:
                description: The defaults and groups that went into the intent last applied, as Kind/name.
                items:
                  type: string
                type: array
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              phase:
                description: The state in one word. The Ready condition says why.
                enum:
                - InSync
                - Paused
                - Planned
                - Held
                - Drifted
                - Pending
                - Unknown
                - Conflict
                - Failed
                type: string
              revisionDigest:
                description: The digest of the intent in that revision.
                type: string
              revisionRef:
                description: The newest revision.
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
              transportFallbacks:
                description: Safeguards that were asked for and that the device does not have.
                items:
                  properties:
                    message:
                      description: The same, in a sentence.
                      type: string
                    reason:
                      description: What was done instead.
                      type: string
                    type:
                      description: The safeguard that is missing.
                      type: string
                  required:
                  - message
                  - reason
                  - type
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
