# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rolloutpolicies.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: RolloutPolicy
    plural: rolloutpolicies
    shortNames:
    - rollpol
    singular: rolloutpolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.wave
      name: Wave
      type: integer
    - jsonPath: .status.devices
      name: Devices
      type: integer
    - jsonPath: .status.waiting
      name: Waiting
      type: integer
    - jsonPath: .status.changed
      name: Changed
      type: integer
    - jsonPath: .status.failed
      name: Failed
      type: integer
    - jsonPath: .status.pinned
      name: Pinned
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
        description: >-
          Lets new intent reach the Devices that it selects only in waves. A Device
          follows the oldest policy that selects it.
        properties:
          spec:
            description: >-
              Lets new intent reach the Devices that it selects only in waves. A Device
              follows the oldest policy that selects it.
            properties:
              approval:
                description: Which waves wait for a person. Defaults to Never.
                enum:
                - Never
                - FirstWave
                - EachWave
                type: string
              canaries:
                description: The first wave. A failure there halts the rollout, whatever the error budget.
                properties:
                  count:
                    description: How many. Defaults to all that the selector prefers, or else to 1.
                    maximum: 65535
                    minimum: 0
                    pattern: ^(100|[0-9]{1,2})%$
                    x-kubernetes-int-or-string: true
                  selector:
                    description: The Devices to prefer. If none of them has a change waiting, others stand in.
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
                type: object
              errorBudget:
                description: How many devices may fail before the rollout halts. Defaults to 0.
                maximum: 65535
                minimum: 0
                pattern: ^(100|[0-9]{1,2})%$
                x-kubernetes-int-or-string: true
              maxInFlight:
                description: The most devices being changed or restored at once. Defaults to 10.
                maximum: 255
                minimum: 1
                type: integer
              mayLose:
                description: >-
                  Ports and BGP peer addresses, as the devices name them, that a change is meant
                  to take down.
                items:
                  type: string
                maxItems: 256
                type: array
              neverTogether:
                description: >-
                  The name of a label. Devices with the same value of it, such as an MLAG pair,
                  are never in one wave, and one is not changed while another is failed or out of
                  reach.
                maxLength: 317
                minLength: 1
                type: string
              onFailure:
                description: >-
                  What becomes of a device that fails, and on a halt of every device that was
                  changed. Defaults to Halt.
                enum:
                - Halt
                - Restore
                type: string
              paused:
                description: While true, no further device begins to change.
                type: boolean
              recovery:
                description: >-
                  How long a changed device has to verify, and to get its links and BGP sessions
                  back. Defaults to 1m.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                  rule: >-
                    self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                    duration('1s') && duration(self) <= duration('720h')
              selector:
                description: The Devices in this namespace that it gates. An empty selector selects them all.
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
              soak:
                description: How long a wave must stay healthy before the next begins. Defaults to 5m.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                  rule: >-
                    self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                    duration('1s') && duration(self) <= duration('720h')
              timeZone:
                description: The time zone of the windows, such as Europe/Berlin. Defaults to UTC.
                maxLength: 64
                minLength: 1
                type: string
              waves:
                description: >-
                  The size of each later wave. The last size is repeated until no device is left.
                  Defaults to 25%.
                items:
                  maximum: 65535
                  minimum: 0
                  pattern: ^(100|[0-9]{1,2})%$
                  x-kubernetes-int-or-string: true
                maxItems: 32
                type: array
              windows:
                description: When a device may begin to change. Without any, at all times.
                items:
                  properties:
                    days:
                      description: The days on which it opens. Without any, every day.
                      items:
                        enum:
                        - Mon
                        - Tue
                        - Wed
                        - Thu
                        - Fri
                        - Sat
                        - Sun
                        type: string
                      maxItems: 7
                      type: array
                    end:
                      description: When it closes. That is on the next day unless it is after the start.
                      pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                      type: string
                    start:
                      description: When it opens, such as "22:00".
                      pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                      type: string
                  required:
                  - end
                  - start
                  type: object
                maxItems: 32
                type: array
            required:
            - selector
            type: object
          status:
            description: The rollout under way, or the last one.
            properties:
              awaiting:
                description: What to set the annotation linecard.dev/approve to, for the rollout to go on.
                type: string
              changed:
                description: How many this rollout has changed, and not restored.
                minimum: 0
                type: integer
              conditions:
                description: Ready is true while no Device has new intent waiting.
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
                description: How many Devices follow this policy.
                minimum: 0
                type: integer
              failed:
                description: How many have failed in it.
                minimum: 0
                type: integer
              id:
                description: Names the rollout, for the annotations that abort, restore or retry it.
                type: string
              inFlight:
                description: The Devices that are being changed or restored.
                items:
                  properties:
                    intent:
                      description: The digest of the intent that it may apply. Without one it is being restored.
                      type: string
                    name:
                      description: The Device.
                      type: string
                    ticket:
                      description: Names its admission.
                      minimum: 0
                      type: integer
                  required:
                  - name
                  - ticket
                  type: object
                type: array
              memory:
                description: The operator's own notes.
                properties:
                  acceptedThrough:
                    description: Failures up to this wave were accepted.
                    properties:
                      rollout:
                        description: The rollout's number.
                        minimum: 0
                        type: integer
                      wave:
                        description: The wave's number.
                        minimum: 0
                        type: integer
                    required:
                    - rollout
                    - wave
                    type: object
                  began:
                    description: The epoch that this rollout began. It takes the intent of earlier ones.
                    minimum: 0
                    type: integer
                  epoch:
                    description: >-
                      Counts beginnings, aborts and retries, to tell the intent that came before each
                      from what came after.
                    minimum: 0
                    type: integer
                  freed:
                    description: The epoch that the last retry began.
                    minimum: 0
                    type: integer
                  pinnedBefore:
                    description: The intent of earlier epochs than this is pinned.
                    minimum: 0
                    type: integer
                  restores:
                    description: Whether every device that it changed is to be restored.
                    type: boolean
                  retried:
                    description: The id that it named.
                    type: string
                  retriedThrough:
                    description: Devices that failed up to this rollout get another try.
                    minimum: 0
                    type: integer
                  size:
                    description: How many Devices had new intent when it began.
                    minimum: 0
                    type: integer
                  stage:
                    description: Where the rollout is, whatever it waits for.
                    enum:
                    - Over
                    - Opening
                    - Filling
                    - Soaking
                    - Halted
                    - Aborting
                    - Aborted
                    type: string
                  tickets:
                    description: The last ticket.
                    minimum: 0
                    type: integer
                type: object
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              phase:
                description: The state in one word. The Ready condition says why.
                enum:
                - Idle
                - Gathering
                - AwaitingApproval
                - AwaitingWindow
                - Progressing
                - Soaking
                - Paused
                - Restoring
                - Halted
                - Aborted
                - Complete
                - Invalid
                type: string
              pinned:
                description: How many are kept from their intent until that changes.
                minimum: 0
                type: integer
              restored:
                description: How many it has restored.
                minimum: 0
                type: integer
              rollout:
                description: Counts rollouts from 1.
                minimum: 0
                type: integer
              soakUntil:
                description: When the wave's soak ends.
                format: date-time
                type: string
              waiting:
                description: How many have new intent waiting, pinned ones aside.
                minimum: 0
                type: integer
              wave:
                description: Counts waves from 1, which is the canaries.
                minimum: 0
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
