given:
  feature: {netflow: true, sflow: true, telemetry: true, analytics: true}
intent:
  span:
    monitor_sessions:
      - id: 1
        destination_interface: eth1/48
        source_interfaces: [{interface: eth1/1, direction: rx}]
        source_vlans: [{vlans: {ids: [10, 20]}}]
  netflow:
    exporters: [{name: COLLECTOR, destination: 192.0.2.55}]
    records: [{name: FLOWS, collect_counter_bytes: true, match_ipv4_source_address: true}]
    monitors: [{name: EDGE, record: FLOWS}]
  sflow:
    collectors: [{address: 192.0.2.56}]
  telemetry:
    destination_groups:
      - {id: "1", destinations: [{ip_address: 192.0.2.57, port: 50051, encoding: GPB}]}
    sensor_groups:
      - {id: "1", sensor_paths: [{path: sys/intf, depth: 0}]}
  analytics:
    flow_profiles: [{name: DEFAULTS, collect_interval: 1000}]
