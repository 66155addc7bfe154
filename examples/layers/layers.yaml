# `linecard render -f examples/layers --blame` shows which of these set each leaf.
apiVersion: linecard.dev/v1alpha1
kind: ConfigDefaults
metadata:
  name: baseline
spec:
  platform: iosxe
  source:
    inline:
      logging:
        buffered_size: 32768
        facility: local5
---
apiVersion: linecard.dev/v1alpha1
kind: DeviceGroupConfig
metadata:
  name: north
spec:
  selector:
    matchLabels: {site: north}
  source:
    inline:
      logging:
        buffered_size: 131072
        facility: {$unset: true}
---
apiVersion: linecard.dev/v1alpha1
kind: ConfigTemplate
metadata:
  name: access-switch
spec:
  parameters:
    vlans:
      - {id: 10, name: STAFF}
  template: |
    system:
      hostname: {{ device.name }}
    banner:
      login: {{ device.name }} at site {{ device.labels.site }}. Authorised use only.
    vlan:
      vlans:
        {% for vlan in vlans %}
        - id: {{ vlan.id }}
          name: {{ vlan.name }}
        {% endfor %}
---
# One DeviceConfig for each access switch.
apiVersion: linecard.dev/v1alpha1
kind: ConfigBundle
metadata:
  name: access
spec:
  selector:
    matchLabels: {tier: access}
  template:
    spec:
      managedFamilies: [system, banner, logging, vlan]
      source:
        templateRef:
          name: access-switch
          parameters:
            vlans:
              - {id: 10, name: STAFF}
              - {id: 20, name: PHONES}
        inline:
          system:
            enable_secret:
              $secretKeyRef: {name: campus-enable, key: secret}
