apiVersion: v1
kind: ServiceAccount
{{ include "linecard.metadata" (dict "root" . "namespace" .Release.Namespace) }}
---
# What it needs in each namespace that it looks after.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "linecard.metadata" (dict "root" . "suffix" "-operator") }}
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
      {{- include "linecard.typedKinds" . | nindent 6 }}]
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
{{- range .Values.watchNamespaces | default (list "") }}
---
{{ include "linecard.binding" (dict "root" $ "suffix" "-operator" "namespace" .) }}
{{- end }}
---
# What belongs to no namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "linecard.metadata" (dict "root" . "suffix" "-operator-cluster") }}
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
{{ include "linecard.binding" (dict "root" . "suffix" "-operator-cluster") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "linecard.metadata" (dict "root" . "suffix" "-operator-home" "namespace" .Release.Namespace) }}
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
{{ include "linecard.binding" (dict "root" . "suffix" "-operator-home" "namespace" .Release.Namespace "kind" "Role") }}
{{- if .Values.watchNamespaces }}
---
# Kubernetes keeps the Events of a Provider in the namespace default.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "linecard.metadata" (dict "root" . "suffix" "-operator-events" "namespace" "default") }}
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
{{ include "linecard.binding" (dict "root" . "suffix" "-operator-events" "namespace" "default" "kind" "Role") }}
{{- end }}
