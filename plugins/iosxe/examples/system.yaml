intent:
  system:
    hostname: core-1
    ip_routing: true
    ip_domain_name: example.com
    ip_name_servers: [192.0.2.53, 192.0.2.54]
    enable_secret: made-up-enable
    enable_secret_type: "0"
update:
  system:
    hostname: core-2
    ip_name_servers: [192.0.2.54, 192.0.2.53]
    ip_domain_lookup: false
    login_on_failure: true
    login_on_failure_log: true
