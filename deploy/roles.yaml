# Bind it in a namespace with a RoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linecard-operations
rules:
  # Whoever has this can ask devices about their state, and can neither see nor change their configuration.
  - apiGroups: [linecard.dev]
    resources: [deviceoperations]
    verbs: [create, delete, get, list, patch, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linecard-installer
rules:
  # For whoever racks switches: it shows how each first boot goes, and changes nothing.
  - apiGroups: [linecard.dev]
    resources: [devices]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch]
