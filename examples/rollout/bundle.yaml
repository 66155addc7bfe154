# One VLAN and two BGP peers on every leaf, whoever made it. With policy.yaml, an edit here reaches them in waves.
apiVersion: linecard.dev/v1alpha1
kind: ConfigBundle
metadata: {name: leaves}
spec:
  selector:
    matchLabels: {role: leaf}
  template:
    spec:
      model: Common
      source:
        inline:
          vlans:
            - {id: 10, name: STAFF}
          bgp:
            - {asNumber: 65001, routerId: 198.51.100.1}
          bgpPeers:
            - {address: 192.0.2.1, asNumber: 65000}
            - {address: 192.0.2.2, asNumber: 65000}
