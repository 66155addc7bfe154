image:
  # `make dist` builds the image. Push it to your registry, and name that here.
  repository: linecard
  # Empty for the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Devices are divided among the shards. Each has a Deployment with a leader and this many standbys.
shards: 1
standbys: 1
leaseDuration: 15s

# The only namespaces in which it gets any permission, besides its own. Empty for all.
watchNamespaces: []

# For each shard.
concurrency: 64
loginsPerSecond: 50

# Of the metrics and provisioning ports. "[::]" where pods have only IPv6.
listenAddress: 0.0.0.0

log:
  # json or text
  format: json
  # As RUST_LOG.
  level: info

metrics:
  # The probes use it too.
  port: 8080
  # The series of each device, port and BGP session: seven for each port.
  devices: true
  # Each of these two needs the Prometheus operator's CRDs. The alerts rely on the labels that this ServiceMonitor adds.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # For all three, so that your Prometheus selects them.
  labels: {}

otlp:
  # Such as http://collector:4318. Empty for no push.
  endpoint: ""

provisioning:
  enabled: false
  port: 8081
  # Where switches find the Service, such as http://192.0.2.5.
  url: ""
  # A Secret with tls.crt and tls.key, which turns HTTP into HTTPS. Restart the pods when it is renewed.
  tlsSecret: ""
  # The key in that Secret of the authorities that switches are to trust. With "", they trust their own.
  tlsCaKey: ca.crt
  # TFTP cannot pass through a Service. This puts the pods on the host's network, as root with no capability but
  # that of taking port 69. Only the privileged Pod Security level allows it.
  tftp: false
  service:
    type: LoadBalancer
    port: 80
    annotations: {}

resources:
  requests: {cpu: 100m, memory: 512Mi}

env: []
nodeSelector: {}
affinity: {}
tolerations: []
podAnnotations: {}
priorityClassName: ""
