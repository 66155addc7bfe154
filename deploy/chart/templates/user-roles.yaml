apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "linecard.metadata" (dict "root" . "suffix" "-viewer") }}
rules:
  - apiGroups: [linecard.dev, fabric.linecard.dev, config.cisco.vk]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list]
---
# It writes intent, and no ledger, revision, allocation or status.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "linecard.metadata" (dict "root" . "suffix" "-editor") }}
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
      {{- include "linecard.typedKinds" . | nindent 6 }}]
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
# A plan needs these too, and only a ClusterRoleBinding can grant them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "linecard.metadata" (dict "root" . "suffix" "-cluster-viewer") }}
rules:
  - apiGroups: [linecard.dev, config.cisco.vk]
    resources: [configdefaults, iosxeconfigdefaults, providers]
    verbs: [get, list, watch]
---
# It asks devices about their state, and can neither see nor change their configuration.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "linecard.metadata" (dict "root" . "suffix" "-operations") }}
rules:
  - apiGroups: [linecard.dev]
    resources: [deviceoperations]
    verbs: [create, delete, get, list, patch, watch]
---
# For whoever racks switches: it shows how each first boot goes, and changes nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "linecard.metadata" (dict "root" . "suffix" "-boot-viewer") }}
rules:
  - apiGroups: [linecard.dev]
    resources: [devices]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch]
