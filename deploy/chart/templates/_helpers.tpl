{{- define "linecard.selector" -}}
app.kubernetes.io/name: linecard
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "linecard.labels" -}}
{{ include "linecard.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Takes the root, the suffix of the name, the namespace if there is one, and any more labels. */}}
{{- define "linecard.metadata" -}}
metadata:
  name: {{ printf "%s%s" .root.Release.Name (.suffix | default "") | quote }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "linecard.labels" .root | nindent 4 }}
    {{- with .labels }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}

{{/* Gives the operator the role of the same name, in one namespace or in all. */}}
{{- define "linecard.binding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if not .namespace }}Cluster{{ end }}RoleBinding
{{ include "linecard.metadata" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind | default "ClusterRole" }}
  name: {{ printf "%s%s" .root.Release.Name .suffix | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ quote .root.Release.Name }}
    namespace: {{ quote .root.Release.Namespace }}
{{- end }}

{{- define "linecard.typedKinds" -}}
accesscontrollists, banners, bgppeers, bgps, certificates, dnses, evpninstances, interfaces, isises,
managementaccesses, ntps, ospfs, pims, prefixsets, routingpolicies, snmps, staticroutes, syslogs, users, vlans,
vrfs, vteps
{{- end }}
