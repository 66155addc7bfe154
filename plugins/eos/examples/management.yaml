intent:
  certificate:
    certificates:
      - id: web
        certificate: "-----BEGIN CERTIFICATE-----\nfirst\n-----END CERTIFICATE-----\n"
        private_key: "-----BEGIN PRIVATE KEY-----\nfirst\n-----END PRIVATE KEY-----\n"
  management_security:
    ssl_profiles: [{name: web, certificate: {file: linecard-web.crt, key: linecard-web.key}}]
  management_api_gnmi:
    transport: {grpc: [{name: default, ssl_profile: web, port: 9339}]}
  management_ssh: {idle_timeout: 15, connection: {limit: 10}}
update:
  certificate:
    certificates:
      - id: web
        certificate: "-----BEGIN CERTIFICATE-----\nsecond\n-----END CERTIFICATE-----\n"
        private_key: "-----BEGIN PRIVATE KEY-----\nsecond\n-----END PRIVATE KEY-----\n"
  management_ssh: {enable: false}
