groups:
  - name: linecard
    rules:
      - alert: LinecardShardHasNoLeader
        expr: (sum(linecard_leader{linecard_dev_shard!=""}) or vector(0)) < SHARDS
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No replica holds a shard's Lease, so its devices are neither checked nor written."}
      - alert: LinecardNamespaceForbidden
        expr: max by (namespace) (linecard_namespace_forbidden) > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The operator may not watch {{ $labels.namespace }}, so its devices are not checked and their status is stale."}
      - alert: LinecardDevicesUnreachable
        expr: sum(linecard_devices{phase="Unreachable"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} devices cannot be reached. `kubectl get devices -A` names them."}
      - alert: LinecardDevicesFailing
        expr: sum(linecard_devices{phase="Failed"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} devices have failed, as on a rejected login or a new host key. `kubectl get devices -A` names them."}
      - alert: LinecardConfigsFailing
        expr: sum(linecard_configs{phase=~"Failed|Conflict"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} configs have failed or conflict. `kubectl linecard status` names those of a namespace."}
      - alert: LinecardDrift
        expr: sum(linecard_configs{phase="Drifted"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} configs have drifted. `kubectl linecard drift` shows those of a namespace."}
      - alert: LinecardBgpSessionLost
        expr: linecard_bgp_session_established == 0 and max_over_time(linecard_bgp_session_established[1d]) == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.device }} has lost its BGP session with {{ $labels.peer }}."}
