apiVersion: linecard.dev/v1alpha1
kind: ConfigBundle
metadata:
  name: access
spec:
  selector:
    matchLabels: {role: access}
  template:
    spec:
      source:
        inline:
          vlan:
            vlans:
              - {id: 10, name: STAFF}
              - {id: 30, name: PRINTERS}
