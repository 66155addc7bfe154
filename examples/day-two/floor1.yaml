# Edits by hand are reported and left in place.
apiVersion: linecard.dev/v1alpha1
kind: DeviceGroupConfig
metadata: {name: access}
spec:
  selector:
    matchLabels: {tier: access}
  source:
    inline:
      vlan:
        vlans:
          - {id: 10, name: STAFF}
---
apiVersion: linecard.dev/v1alpha1
kind: DeviceConfig
metadata: {name: floor1}
spec:
  deviceRef: {name: floor1}
  driftPolicy: report
  source:
    inline:
      vlan:
        vlans:
          - {id: 20, name: PRINTERS}
      interface_ethernet:
        ethernets:
          - {type: GigabitEthernet, id: 1/0/1, description: Printer}
