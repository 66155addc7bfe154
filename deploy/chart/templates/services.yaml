apiVersion: v1
kind: Service
{{ include "linecard.metadata" (dict "root" . "suffix" "-metrics" "namespace" .Release.Namespace) }}
spec:
  clusterIP: None
  selector: {{- include "linecard.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: {{ .Values.metrics.port }}, targetPort: metrics}
{{- if .Values.provisioning.enabled }}
{{- $service := .Values.provisioning.service }}
---
apiVersion: v1
kind: Service
{{ include "linecard.metadata" (dict "root" . "suffix" "-provisioning" "namespace" .Release.Namespace) }}
  {{- with $service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ $service.type }}
  {{- if ne $service.type "ClusterIP" }}
  # Subnets and the rate limit go by the switch's own address.
  externalTrafficPolicy: Local
  {{- end }}
  selector: {{- include "linecard.selector" . | nindent 4 }}
  ports:
    - {name: provisioning, port: {{ $service.port }}, targetPort: provisioning}
{{- end }}
