# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: configbundles.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: ConfigBundle
    plural: configbundles
    shortNames:
    - cfgbundle
    singular: configbundle
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.devices
      name: Devices
      type: integer
    - jsonPath: .status.inSync
      name: InSync
      type: integer
    - jsonPath: .status.drifted
      name: Drifted
      type: integer
    - jsonPath: .status.failed
      name: Failed
      type: integer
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
        description: Keeps one config, named <bundle>-<device>, for each Device that it selects.
        properties:
          spec:
            description: Keeps one config, named <bundle>-<device>, for each Device that it selects.
            properties:
              selector:
                description: >-
                  The Devices in this namespace that get a config. An empty selector selects them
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
              template:
                description: What each config is made from.
                properties:
                  spec:
                    description: The spec of each config, without deviceRef.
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
                    type: object
                required:
                - spec
                type: object
            required:
            - selector
            - template
            type: object
          status:
            description: Totals over the bundle's configs.
            properties:
              conditions:
                description: Ready is true while every selected Device is in sync with the current template.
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
              devices:
                description: How many Devices are selected.
                minimum: 0
                type: integer
              drifted:
                description: How many have drifted.
                minimum: 0
                type: integer
              failed:
                description: How many have failed or are in conflict.
                minimum: 0
                type: integer
              inSync:
                description: How many of them are in sync.
                minimum: 0
                type: integer
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              pending:
                description: How many are in any other phase.
                minimum: 0
                type: integer
            required:
            - devices
            - drifted
            - failed
            - inSync
            - pending
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
