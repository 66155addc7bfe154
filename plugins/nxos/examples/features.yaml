intent:
  feature: {lacp: true, lldp: true, interface_vlan: true}
  feature_set: {mpls: true}
update:
  feature: {lacp: true, udld: true}
  feature_set: {virtualization: true}
