# Three VLANs. Any other VLAN on the switch is left as it is.
apiVersion: linecard.dev/v1alpha1
kind: DeviceConfig
metadata:
  name: floor1-vlans
spec:
  deviceRef:
    name: floor1
  managedFamilies: [vlan]
  driftPolicy: report
  source:
    inline:
      vlan:
        vlans:
          - id: 10
            name: STAFF
          - id: 20
            name: PHONES
          - id: 30
            name: PRINTERS
