apiVersion: fabric.linecard.dev/v1alpha1
kind: External
metadata: {name: internet}
spec: {outboundCommunity: "65100:100"}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: ExternalAttachment
metadata: {name: edge}
spec:
  external: internet
  connection: edge
  switch: {ip: 198.51.100.1/31}
  neighbor: {ip: 198.51.100.0, asn: 64500}
---
apiVersion: fabric.linecard.dev/v1alpha1
kind: ExternalPeering
metadata: {name: blue--internet}
spec:
  permit:
    vpc: {name: blue, subnets: [web]}
    external: {name: internet, prefixes: [{prefix: 0.0.0.0/0}]}
