# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: evpninstances.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: EVPNInstance
    plural: evpninstances
    shortNames:
    - evi
    singular: evpninstance
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.deviceRef.name
      name: Device
      type: string
    - jsonPath: .spec.vni
      name: vni
      type: string
    - jsonPath: .spec.type
      name: type
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.drift
      name: Drift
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
        description: One VNI on the device's tunnel endpoint.
        properties:
          spec:
            description: One VNI on the device's tunnel endpoint.
            properties:
              allowLockout:
                description: Allow changes that could cut off Linecard's own access to the device.
                type: boolean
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
              multicastGroupAddress:
                description: The group for flooding. Without it the ingress replicates.
                maxLength: 15
                pattern: ^([0-9]{1,3}\.){3}[0-9]{1,3}$
                type: string
                x-kubernetes-validations:
                - message: must be an IPv4 address
                  rule: isIP(self)
              routeDistinguisher:
                description: >-
                  As ASN:NUMBER or ADDRESS:NUMBER. If Bridged, the device derives one without it.
                  If Routed, it is the VRF's.
                maxLength: 26
                pattern: ^[0-9.]+:[0-9]+$
                type: string
              routeTargets:
                description: >-
                  The routes that it imports and exports. If Bridged, the device derives them
                  without any, if it can. If Routed, they are the VRF's for IPv4EVPN.
                items:
                  properties:
                    action:
                      description: Which way it applies.
                      enum:
                      - Import
                      - Export
                      - Both
                      type: string
                    value:
                      description: As ASN:NUMBER or ADDRESS:NUMBER.
                      maxLength: 26
                      pattern: ^[0-9.]+:[0-9]+$
                      type: string
                  required:
                  - action
                  - value
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - value
                - action
                x-kubernetes-list-type: map
              type:
                description: Bridged extends a VLAN. Routed extends the VRF that has this VNI.
                enum:
                - Bridged
                - Routed
                type: string
              vlanRef:
                description: >-
                  The VLAN that it extends or, if Routed, one that a platform may need for
                  transit.
                properties:
                  name:
                    description: The name of a VLAN object for the same device.
                    maxLength: 253
                    type: string
                required:
                - name
                type: object
              vni:
                description: Its number.
                maximum: 16777214
                minimum: 1
                type: integer
              writeStartup:
                description: Save the running configuration as the startup one after a change.
                type: boolean
            required:
            - type
            - vni
            - deviceRef
            type: object
            x-kubernetes-validations:
            - message: a Bridged instance needs a vlanRef
              rule: self.type == 'Routed' || has(self.vlanRef)
            - message: deviceRef cannot change
              rule: self.deviceRef.name == oldSelf.deviceRef.name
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
