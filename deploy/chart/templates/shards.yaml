{{- $boot := .Values.provisioning }}
{{- $tftp := and $boot.enabled $boot.tftp }}
{{- range $shard := until (int .Values.shards) }}
{{- $own := dict "linecard.dev/shard" (toString $shard) }}
{{- with $ }}
{{- $metadata := dict "root" . "suffix" (printf "-%d" $shard) "namespace" .Release.Namespace "labels" $own }}
{{- $selector := merge (include "linecard.selector" . | fromYaml) $own }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "linecard.metadata" $metadata }}
spec:
  replicas: {{ add1 .Values.standbys }}
  {{- if $tftp }}
  # A new pod needs the old one's ports.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- toYaml $selector | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ quote .Release.Name }}
      # Runs in flight get 25 seconds.
      terminationGracePeriodSeconds: 35
      # A Service named linecard would set variables that look like the operator's own.
      enableServiceLinks: false
      {{- if $tftp }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      securityContext:
        runAsNonRoot: {{ not $tftp }}
        runAsUser: {{ ternary 0 65532 $tftp }}
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - operator
            - --namespace={{ .Release.Namespace }}
            - --shards={{ .Values.shards }}
            - --shard={{ $shard }}
            - --lease-duration={{ .Values.leaseDuration }}
            - --concurrency={{ .Values.concurrency }}
            - --logins-per-second={{ .Values.loginsPerSecond }}
            - --log-format={{ .Values.log.format }}
            - --metrics-listen={{ .Values.listenAddress }}:{{ .Values.metrics.port }}
            {{- if not .Values.metrics.devices }}
            - --no-device-metrics
            {{- end }}
            {{- range .Values.watchNamespaces }}
            - --watch-namespace={{ . }}
            {{- end }}
            {{- with .Values.otlp.endpoint }}
            - {{ print "--otlp-endpoint=" . | quote }}
            {{- end }}
            {{- if $boot.enabled }}
            - --provision-listen={{ .Values.listenAddress }}:{{ $boot.port }}
            - {{ required "provisioning.url must say where switches find the Service" $boot.url | print "--provision-url=" | quote }}
            {{- if $boot.tftp }}
            - --tftp-listen=0.0.0.0:69
            {{- end }}
            {{- if $boot.tlsSecret }}
            {{- if not (hasPrefix "https://" $boot.url) }}{{ fail "with provisioning.tlsSecret, provisioning.url must be https" }}{{ end }}
            - --provision-cert=/tls/tls.crt
            - --provision-key=/tls/tls.key
            {{- with $boot.tlsCaKey }}
            - {{ print "--provision-ca=/tls/" . | quote }}
            {{- end }}
            {{- end }}
            {{- end }}
          env:
            - {name: RUST_LOG, value: {{ quote .Values.log.level }}}
            {{- with .Values.env }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - {name: metrics, containerPort: {{ .Values.metrics.port }}}
            {{- if $boot.enabled }}
            - {name: provisioning, containerPort: {{ $boot.port }}}
            {{- end }}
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
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]{{ if $tftp }}, add: [NET_BIND_SERVICE]{{ end }}}
          volumeMounts:
            - {name: cache, mountPath: /cache}
            {{- if and $boot.enabled $boot.tlsSecret }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
      volumes:
        - {name: cache, emptyDir: {}}
        {{- if and $boot.enabled $boot.tlsSecret }}
        - {name: tls, secret: {secretName: {{ quote $boot.tlsSecret }}}}
        {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- toYaml $selector | nindent 14 }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "linecard.metadata" $metadata }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
{{- end }}
{{- end }}
