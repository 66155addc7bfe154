# Generated from deploy/chart by `LINECARD_REWRITE=1 cargo test plain_manifests`.
---
# Source: linecard/templates/shards.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: "linecard-0"
  namespace: "linecard-system"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
    linecard.dev/shard: "0"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: linecard
      app.kubernetes.io/name: linecard
      linecard.dev/shard: "0"

---
# Source: linecard/templates/operator-roles.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "linecard"
  namespace: "linecard-system"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
---
# Source: linecard/templates/operator-roles.yaml
# What it needs in each namespace that it looks after.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "linecard-operator"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [linecard.dev, fabric.linecard.dev, config.cisco.vk]
    resources: ["*"]
    verbs: [get, list, watch]
  # Whoever can write devices/status can make a first-boot token, and so fetch a day-0 config.
  - apiGroups: [linecard.dev, fabric.linecard.dev, config.cisco.vk]
    resources: ["*/status"]
    verbs: [patch]
  - apiGroups: [linecard.dev, fabric.linecard.dev, config.cisco.vk]
    resources: ["*/finalizers"]
    verbs: [update]
  # The configs of bundles, fabrics and prerequisites.
  - apiGroups: [linecard.dev, config.cisco.vk]
    resources: [deviceconfigs, iosxeconfigs, nxosconfigs]
    verbs: [create, delete, patch, update]
  # For their finalizers.
  - apiGroups: [linecard.dev]
    resources: [
      accesscontrollists, banners, bgppeers, bgps, certificates, dnses, evpninstances, interfaces, isises,
      managementaccesses, ntps, ospfs, pims, prefixsets, routingpolicies, snmps, staticroutes, syslogs, users, vlans,
      vrfs, vteps]
    verbs: [patch]
  - apiGroups: [linecard.dev, fabric.linecard.dev]
    resources: [deviceledgers, fabricrecords]
    verbs: [create, update]
  - apiGroups: [linecard.dev, config.cisco.vk]
    resources: [applylogs, configrevisions, deviceledgerchunks, iosxeconfigapplylogs, iosxeconfigrevisions]
    verbs: [create, delete]
  - apiGroups: [linecard.dev]
    resources: [deviceoperations]
    verbs: [delete]
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
# Source: linecard/templates/operator-roles.yaml
# What belongs to no namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "linecard-operator-cluster"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [linecard.dev, config.cisco.vk]
    resources: [configdefaults, iosxeconfigdefaults, providers]
    verbs: [get, list, watch]
  - apiGroups: [linecard.dev]
    resources: [providers, providers/status]
    verbs: [patch]
  - apiGroups: [linecard.dev]
    resources: [providers/finalizers]
    verbs: [update]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
---
# Source: linecard/templates/user-roles.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "linecard-viewer"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [linecard.dev, fabric.linecard.dev, config.cisco.vk]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list]
---
# Source: linecard/templates/user-roles.yaml
# It writes intent, and no ledger, revision, allocation or status.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "linecard-editor"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [linecard.dev, fabric.linecard.dev, config.cisco.vk]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list]
  - apiGroups: [linecard.dev]
    resources: [
      configbundles, configtemplates, deviceconfigs, devicegroupconfigs, deviceoperations, devices,
      interfacegroupconfigs, rolloutpolicies,
      accesscontrollists, banners, bgppeers, bgps, certificates, dnses, evpninstances, interfaces, isises,
      managementaccesses, ntps, ospfs, pims, prefixsets, routingpolicies, snmps, staticroutes, syslogs, users, vlans,
      vrfs, vteps]
    verbs: [create, delete, patch, update]
  - apiGroups: [fabric.linecard.dev]
    resources: [
      connections, externalattachments, externalpeerings, externals, fabrics, ipv4namespaces, servers, switches,
      vlannamespaces, vpcattachments, vpcpeerings, vpcs]
    verbs: [create, delete, patch, update]
  - apiGroups: [config.cisco.vk]
    resources: [
      iosxeconfigbundles, iosxeconfigs, iosxedevicegroupconfigs, iosxeinterfacegroupconfigs, iosxetemplates,
      nxosconfigs]
    verbs: [create, delete, patch, update]
---
# Source: linecard/templates/user-roles.yaml
# A plan needs these too, and only a ClusterRoleBinding can grant them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "linecard-cluster-viewer"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [linecard.dev, config.cisco.vk]
    resources: [configdefaults, iosxeconfigdefaults, providers]
    verbs: [get, list, watch]
---
# Source: linecard/templates/user-roles.yaml
# It asks devices about their state, and can neither see nor change their configuration.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "linecard-operations"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [linecard.dev]
    resources: [deviceoperations]
    verbs: [create, delete, get, list, patch, watch]
---
# Source: linecard/templates/user-roles.yaml
# For whoever racks switches: it shows how each first boot goes, and changes nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "linecard-boot-viewer"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [linecard.dev]
    resources: [devices]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch]

---
# Source: linecard/templates/operator-roles.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "linecard-operator"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "linecard-operator"
subjects:
  - kind: ServiceAccount
    name: "linecard"
    namespace: "linecard-system"
---
# Source: linecard/templates/operator-roles.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "linecard-operator-cluster"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "linecard-operator-cluster"
subjects:
  - kind: ServiceAccount
    name: "linecard"
    namespace: "linecard-system"
---
# Source: linecard/templates/operator-roles.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "linecard-operator-home"
  namespace: "linecard-system"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, get, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create, delete, get, list, watch]
  # For switches that ask for a first boot and are not expected.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create, delete, get, list, update]
---
# Source: linecard/templates/operator-roles.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "linecard-operator-home"
  namespace: "linecard-system"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: "linecard-operator-home"
subjects:
  - kind: ServiceAccount
    name: "linecard"
    namespace: "linecard-system"

---
# Source: linecard/templates/services.yaml
apiVersion: v1
kind: Service
metadata:
  name: "linecard-metrics"
  namespace: "linecard-system"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}

---
# Source: linecard/templates/shards.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "linecard-0"
  namespace: "linecard-system"
  labels:
    app.kubernetes.io/name: linecard
    app.kubernetes.io/instance: "linecard"
    app.kubernetes.io/version: "0.1.0"
    linecard.dev/shard: "0"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/instance: linecard
      app.kubernetes.io/name: linecard
      linecard.dev/shard: "0"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: linecard
        app.kubernetes.io/name: linecard
        linecard.dev/shard: "0"
    spec:
      serviceAccountName: "linecard"
      # Runs in flight get 25 seconds.
      terminationGracePeriodSeconds: 35
      # A Service named linecard would set variables that look like the operator's own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: "linecard:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - operator
            - --namespace=linecard-system
            - --shards=1
            - --shard=0
            - --lease-duration=15s
            - --concurrency=64
            - --logins-per-second=50
            - --log-format=json
            - --metrics-listen=0.0.0.0:8080
          env:
            - {name: RUST_LOG, value: "info"}
          ports:
            - {name: metrics, containerPort: 8080}
          # The port opens once the providers are compiled and the cluster is listed.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests:
              cpu: 100m
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /cache}
      volumes:
        - {name: cache, emptyDir: {}}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/instance: linecard
              app.kubernetes.io/name: linecard
              linecard.dev/shard: "0"
