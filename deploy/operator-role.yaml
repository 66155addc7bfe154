# What the operator needs, first boot included. Bind the first with a ClusterRoleBinding, and the second with a
# RoleBinding in the operator's own namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linecard-operator
rules:
  # Whoever can write devices/status can make a first-boot token, and so fetch a day-0 config.
  - apiGroups: [linecard.dev, fabric.linecard.dev, config.cisco.vk]
    resources: ["*"]
    verbs: [create, delete, get, list, patch, update, watch]
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linecard-operator-home
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, get]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create, delete, get]
