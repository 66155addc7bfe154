# Generated from host/api by `UPDATE_CRDS=1 cargo test -p linecard-api`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: devices.linecard.dev
spec:
  group: linecard.dev
  names:
    categories:
    - linecard
    kind: Device
    plural: devices
    shortNames:
    - dev
    singular: device
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.platform
      name: Platform
      type: string
    - jsonPath: .spec.address
      name: Address
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.facts.vendor
      name: Vendor
      type: string
    - jsonPath: .status.facts.model
      name: Model
      type: string
    - jsonPath: .status.facts.serial
      name: Serial
      type: string
    - jsonPath: .status.facts.release
      name: Release
      type: string
    - jsonPath: .status.facts.lastBoot
      name: Booted
      type: date
    - jsonPath: .status.portsUp
      name: Ports
      type: string
    - jsonPath: .status.neighborCount
      name: Neighbors
      type: integer
    - jsonPath: .status.rollout.phase
      name: Rollout
      priority: 1
      type: string
    - jsonPath: .status.provisioning.phase
      name: Provisioning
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
        description: A network device and how to log in to it. Deleting one never changes the device.
        properties:
          spec:
            description: A network device and how to log in to it. Deleting one never changes the device.
            properties:
              address:
                description: The management host name or IP address, without a port.
                maxLength: 253
                minLength: 1
                type: string
              agent:
                description: "`linecard agent` on the switch does the reading and writing, and the operator does not contact the device."
                type: boolean
              configPrereqs:
                description: >-
                  The spec of a DeviceConfig that this Device owns, named <device>-prereqs and
                  applied before all others.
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
              credentialsRef:
                description: "A Secret labelled linecard.dev/readable: \"true\", with the keys username and either password or ssh-privatekey (and passphrase, if the key is encrypted). An enable-password is used where the platform has one."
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
              holds:
                description: >-
                  Parts of the device that are not written for a while, to make room for a fix by
                  hand.
                items:
                  properties:
                    expires:
                      description: When the hold ends, such as 2030-01-31T18:00:00Z.
                      format: date-time
                      type: string
                    path:
                      description: >-
                        What is held, as family.list[key=value].leaf or any beginning of that. Without
                        it, the whole device.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    reason:
                      description: Why, for whoever finds the hold.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - expires
                  - reason
                  type: object
                maxItems: 64
                type: array
              paused:
                description: While true, the device is not contacted at all.
                type: boolean
              platform:
                description: The platform, as its provider names it.
                maxLength: 63
                minLength: 1
                type: string
              pollOnly:
                description: >-
                  Find drift by polling alone. By default the operator also listens for changes,
                  where the device announces them.
                type: boolean
              port:
                description: "The management port. Defaults to the transport's own: 830 for NETCONF, 443 for HTTPS (80 with tls.disabled) and 9339 for gNMI."
                maximum: 65535
                minimum: 1
                type: integer
              provisioning:
                description: >-
                  First boot. With it, the device is left alone until the switch of this serial
                  number has been provisioned.
                properties:
                  day0:
                    description: >-
                      The first configuration, which must make the switch reachable at spec.address.
                      The account of spec.credentialsRef and the management API are added to it.
                    properties:
                      configMapRef:
                        description: A ConfigMap that holds the template.
                        properties:
                          key:
                            description: The key to read.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: Its name, in the Device's namespace.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - key
                        - name
                        type: object
                      inline:
                        description: The template, written in place.
                        maxLength: 65536
                        minLength: 1
                        type: string
                      parameters:
                        description: Values for the template, under parameters.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      passwordsRef:
                        description: "A Secret labelled linecard.dev/readable: \"true\" with up to 8 more passwords. The template gets the hash of each, under hashes."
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
                      secretRef:
                        description: "A Secret labelled linecard.dev/readable: \"true\" that holds the template."
                        properties:
                          key:
                            description: The key to read.
                            maxLength: 253
                            minLength: 1
                            type: string
                          name:
                            description: Its name, in the Device's namespace.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: expected exactly one of inline, configMapRef and secretRef
                      rule: "[has(self.inline), has(self.configMapRef), has(self.secretRef)].exists_one(given, given)"
                  image:
                    description: The software to install first. Without it the switch keeps what it has.
                    properties:
                      checksum:
                        description: "sha256: or sha512: and the hash in hex. An image that does not match is never installed."
                        maxLength: 135
                        pattern: ^(sha256:[0-9a-fA-F]{64}|sha512:[0-9a-fA-F]{128})$
                        type: string
                      url:
                        description: Where the switch downloads it, over HTTP or HTTPS.
                        maxLength: 2048
                        pattern: >-
                          ^https?://[A-Za-z0-9.:\[\]-]+(/[A-Za-z0-9._~%+=,:@-]+)*/[A-Za-z0-9][A-Za-z0-9._+-]*(\?[A-Za-z0-9._~%+=,:@&/-]*)?$
                        type: string
                      version:
                        description: >-
                          Its release, as the switch's show version prints it. A switch that runs it
                          already downloads nothing.
                        maxLength: 128
                        minLength: 1
                        type: string
                    required:
                    - checksum
                    - url
                    type: object
                  round:
                    description: Change it to provision the same switch again, after it has been erased.
                    minimum: 0
                    type: integer
                  serial:
                    description: >-
                      The switch's serial number. No other switch is written to. Change it to
                      provision a replacement.
                    maxLength: 64
                    pattern: ^[A-Za-z0-9][A-Za-z0-9._:/+-]*$
                    type: string
                  subnets:
                    description: Answer the switch only from these subnets. By default it may ask from anywhere.
                    items:
                      format: cidr
                      maxLength: 49
                      type: string
                    maxItems: 16
                    type: array
                  timeout:
                    description: >-
                      How long it may take from the switch's first request to the first login.
                      Defaults to 1h.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                      rule: >-
                        self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                        duration('1s') && duration(self) <= duration('720h')
                required:
                - day0
                - serial
                type: object
              ssh:
                description: How the device is recognised over SSH.
                properties:
                  hostKey:
                    description: >-
                      The host key, as SHA256:... or an OpenSSH public key line. Without it the first
                      key seen is trusted and remembered in status.hostKey.
                    maxLength: 8192
                    minLength: 1
                    type: string
                  legacyAlgorithms:
                    description: Also offer the SHA-1 and CBC algorithms that old devices need.
                    type: boolean
                type: object
              state:
                description: How ports, neighbours and BGP sessions are read.
                properties:
                  disabled:
                    description: Do not read them.
                    type: boolean
                  interval:
                    description: >-
                      How often. Defaults to 1m, or to the shortest driftDetectInterval on the device
                      if that is less.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                      rule: >-
                        self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                        duration('1s') && duration(self) <= duration('720h')
                type: object
              timeouts:
                description: How long to wait for the device.
                properties:
                  connect:
                    description: For connecting and logging in.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                      rule: >-
                        self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                        duration('1s') && duration(self) <= duration('720h')
                  idle:
                    description: For silence in the middle of a request.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                      rule: >-
                        self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                        duration('1s') && duration(self) <= duration('720h')
                  operation:
                    description: For one whole request.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration from 1s to 720h, such as 30s, 5m or 1h30m
                      rule: >-
                        self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >=
                        duration('1s') && duration(self) <= duration('720h')
                type: object
              tls:
                description: >-
                  How the device is recognised over HTTPS and gNMI. By default its certificate
                  must be issued for its address by an authority that the system trusts.
                properties:
                  ca:
                    description: The authorities that may have issued the device's certificate, in PEM.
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
                  clientCertificateRef:
                    description: "A Secret labelled linecard.dev/readable: \"true\", with the keys tls.crt and tls.key to show to the device."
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
                  disabled:
                    description: Use no TLS at all. Everything goes in the clear, the password included.
                    type: boolean
                  firstUse:
                    description: >-
                      Trust the first certificate seen, and remember it in status.hostKey. This suits
                      a switch that makes its own at first boot.
                    type: boolean
                  insecure:
                    description: Accept any certificate. Whoever is on the path can then read the password.
                    type: boolean
                  pin:
                    description: "The one certificate to accept, whatever its names and dates, as sha256: and the hash of its DER in hex."
                    maxLength: 128
                    minLength: 64
                    type: string
                  serverName:
                    description: The name that the certificate must bear, in place of spec.address.
                    maxLength: 253
                    minLength: 1
                    type: string
                type: object
            required:
            - address
            - credentialsRef
            - platform
            type: object
          status:
            description: What the operator last saw of the device.
            properties:
              conditions:
                description: >-
                  Ready, Reachable, AgentAlive, Watching, StateKnown, DoubtfulIntent and
                  PrereqTeardownObserved.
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
              facts:
                description: What the device says of itself.
                properties:
                  lastBoot:
                    description: When it last started.
                    format: date-time
                    type: string
                  model:
                    description: The hardware model.
                    type: string
                  release:
                    description: The software release.
                    type: string
                  serial:
                    description: The serial number.
                    type: string
                  vendor:
                    description: Who makes it.
                    type: string
                type: object
              hostKey:
                description: >-
                  The fingerprint of the SSH host key or, with spec.tls.firstUse, of the
                  certificate. Unless the spec pins another, any other is refused.
                type: string
              neighborCount:
                description: How many neighbours LLDP hears.
                minimum: 0
                type: integer
              neighbors:
                description: The first 256 of them.
                items:
                  properties:
                    port:
                      description: The port that hears it.
                      type: string
                    remotePort:
                      description: What it calls its own port.
                      type: string
                    system:
                      description: What it calls itself.
                      type: string
                  required:
                  - port
                  - remotePort
                  - system
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              phase:
                description: The state in one word. The Ready condition says why.
                enum:
                - Pending
                - Ready
                - Paused
                - Unreachable
                - Failed
                type: string
              ports:
                description: The first 256 physical ports.
                items:
                  properties:
                    name:
                      description: As the device names it.
                      type: string
                    state:
                      description: Up, Down or Unknown.
                      type: string
                  required:
                  - name
                  - state
                  type: object
                type: array
              portsUp:
                description: How many physical ports are up, as 3/48.
                type: string
              provisioning:
                description: How far first boot has come.
                properties:
                  failure:
                    description: Why the phase is Failed.
                    properties:
                      edition:
                        description: >-
                          The Device's generation and sync annotation at the time. A change of either
                          starts another attempt.
                        type: string
                      message:
                        description: What went wrong.
                        type: string
                      reason:
                        description: TimedOut or BootScriptFailed.
                        type: string
                    required:
                    - edition
                    - message
                    - reason
                    type: object
                  format:
                    description: The version of this record.
                    minimum: 0
                    type: integer
                  phase:
                    description: Pending, Provisioning, Provisioned, Running or Failed.
                    enum:
                    - Pending
                    - Provisioning
                    - Provisioned
                    - Running
                    - Failed
                    type: string
                  provisionedAt:
                    description: When a switch last took its day-0 config. The ledger starts afresh from then.
                    format: date-time
                    type: string
                  round:
                    description: The round that this record is about.
                    minimum: 0
                    type: integer
                  serial:
                    description: The serial number that this record is about.
                    type: string
                  servedTo:
                    description: The address that was given the day-0 config. No other gets it in this attempt.
                    type: string
                  startedAt:
                    description: When the time-out began to run.
                    format: date-time
                    type: string
                  step:
                    description: What the boot script last did.
                    enum:
                    - Identified
                    - DownloadingImage
                    - InstallingImage
                    - Configuring
                    - Done
                    type: string
                  token:
                    description: The one token that is valid.
                    properties:
                      digest:
                        description: The SHA-256 of the token, which is itself stored nowhere.
                        type: string
                      expires:
                        description: When it stops being valid.
                        format: date-time
                        type: string
                      spent:
                        description: Whether it has fetched the day-0 config, which it can do once.
                        type: boolean
                    required:
                    - digest
                    - expires
                    type: object
                required:
                - format
                - phase
                - serial
                type: object
              rollout:
                description: Where it stands with its RolloutPolicy.
                properties:
                  camePinned:
                    description: Whether another policy pinned that intent.
                    type: boolean
                  epoch:
                    description: The policy's epoch by then.
                    minimum: 0
                    type: integer
                  intent:
                    description: A digest of all that is asked of the device.
                    type: string
                  message:
                    description: The same, with the reason.
                    type: string
                  phase:
                    description: The state in one word.
                    enum:
                    - Failed
                    - Restoring
                    - Changing
                    - Soaking
                    - Blocked
                    - Pinned
                    - Waiting
                    - Current
                    type: string
                  policy:
                    description: The policy's name.
                    type: string
                  policyUid:
                    description: The policy's UID.
                    type: string
                  secretKeys:
                    description: >-
                      The keys of Secrets, as name/key, whose values its earlier intent may need. At
                      most 128.
                    items:
                      type: string
                    type: array
                  settled:
                    description: Whether the device has had that intent in full.
                    type: boolean
                  since:
                    description: When that was first asked.
                    format: date-time
                    type: string
                  skipped:
                    description: The last admission that it let pass.
                    minimum: 0
                    type: integer
                  turn:
                    description: Its last part in a rollout.
                    properties:
                      doubt:
                        description: What is not known of the device's health, or is wrong with it.
                        type: string
                      during:
                        description: The wave that it was admitted to.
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
                      failure:
                        description: Why the change failed.
                        type: string
                      intent:
                        description: The digest of the intent that was admitted.
                        type: string
                      outcome:
                        description: How it has gone.
                        enum:
                        - Changing
                        - Changed
                        - Soaked
                        - Failed
                        - Restoring
                        - Restored
                        - NotRestored
                        - Unreached
                        - Reached
                        - Recovered
                        type: string
                      since:
                        description: When the change or the restoring began.
                        format: date-time
                        type: string
                      ticket:
                        description: Names the admission.
                        minimum: 0
                        type: integer
                    type: object
                  unseenSince:
                    description: >-
                      The epoch since which its intent could not be looked at. What is found later
                      may be that old.
                    minimum: 0
                    type: integer
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
