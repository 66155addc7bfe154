given:
  feature: {ptp: true, security_group: true, service_acceleration: true}
intent:
  ptp:
    domains: [{domain: 1, priority: 10}]
  security_group:
    security_groups: [{id: 100, name: WEB, match_vlans: {ids: [10, 11]}}]
  hypershield: {source_interface_type: loopback, source_interface_id: 100, https_proxy: proxy.example.com}
