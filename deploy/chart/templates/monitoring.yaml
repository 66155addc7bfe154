{{- $metadata := dict "root" . "namespace" .Release.Namespace "labels" .Values.metrics.labels }}
{{- if .Values.metrics.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "linecard.metadata" $metadata }}
spec:
  selector:
    matchLabels: {{- include "linecard.selector" . | nindent 6 }}
  podTargetLabels: [linecard.dev/shard]
  endpoints:
    # The label `namespace` is the Device's, not the pod's.
    - {port: metrics, honorLabels: true}
{{- end }}
{{- if .Values.metrics.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "linecard.metadata" $metadata }}
spec: {{- .Files.Get "files/alerts.yaml" | replace "SHARDS" (toString .Values.shards) | nindent 2 }}
{{- end }}
{{- if .Values.metrics.dashboard }}
{{- $labels := merge (dict "grafana_dashboard" "1") .Values.metrics.labels }}
---
apiVersion: v1
kind: ConfigMap
{{ include "linecard.metadata" (dict "root" . "suffix" "-dashboard" "namespace" .Release.Namespace "labels" $labels) }}
data:
  linecard.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
