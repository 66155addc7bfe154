# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: switches.fabric.linecard.dev
spec:
  group: fabric.linecard.dev
  names:
    categories:
    - linecard
    kind: Switch
    plural: switches
    shortNames:
    - sw
    singular: switch
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.role
      name: Role
      type: string
    - jsonPath: .status.allocated.asn
      name: ASN
      type: string
    - jsonPath: .spec.description
      name: Description
      type: string
    - jsonPath: .status.phase
      name: Phase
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
        description: A Device's place in the fabric. Deleting one leaves the device as it is.
        properties:
          spec:
            description: A Device's place in the fabric. Deleting one leaves the device as it is.
            properties:
              asn:
                description: Its AS, if not from the Fabric's pool.
                maximum: 4294967294
                minimum: 1
                type: integer
              derivesRouteTargets:
                description: >-
                  For a leaf that cannot be given route targets, and exports its AS and the VNI.
                  The other leaves of its subnets then import that too. It can carry only bridged
                  VPCs.
                type: boolean
              description:
                description: Free text, for listings.
                maxLength: 255
                type: string
              deviceRef:
                description: The Device. Defaults to the one of the same name.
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
              protocolIP:
                description: Its router ID as a /32, if not from the Fabric's pool.
                format: cidr
                maxLength: 18
                type: string
              redundancy:
                description: The leaves with which it shares servers.
                properties:
                  group:
                    description: A name that those leaves have in common.
                    maxLength: 63
                    minLength: 1
                    type: string
                  type:
                    description: >-
                      With mclag two leaves act as one, with one AS and one tunnel address. With
                      eslag EVPN joins them.
                    enum:
                    - mclag
                    - eslag
                    type: string
                required:
                - group
                - type
                type: object
              role:
                description: >-
                  A spine joins leaves. A server-leaf takes servers, a border-leaf takes
                  Externals, and a mixed-leaf both.
                enum:
                - spine
                - server-leaf
                - border-leaf
                - mixed-leaf
                type: string
              vlanNamespaces:
                description: >-
                  The VLANNamespaces whose VPCs a leaf can carry. They must not overlap. Defaults
                  to the one named default.
                items:
                  type: string
                maxItems: 16
                type: array
              vtepIP:
                description: A leaf's tunnel address as a /32, if not from the Fabric's pool.
                format: cidr
                maxLength: 18
                type: string
            required:
            - role
            type: object
          status:
            description: How far the switches have come with this object.
            properties:
              allocated:
                additionalProperties:
                  type: string
                description: The numbers and addresses that it holds, by what each is for.
                type: object
              conditions:
                description: >-
                  Ready is true once this spec is on every switch that needs it. A Connection
                  also has Cabled.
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
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              phase:
                description: The state in one word. The Ready condition says why.
                enum:
                - Pending
                - Ready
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
