intent:
  vrf:
    vrfs:
      - name: TENANT-A
        description: First tenant
        route_distinguisher: "64500:10"
        address_family_ipv4:
          import_route_targets: ["64500:10", "64500:99"]
          export_route_targets: ["64500:10"]
          export_route_targets_stitching: ["64500:10"]
        address_family_ipv6: {}
update:
  vrf:
    vrfs:
      - name: TENANT-A
        route_distinguisher: "64500:10"
        address_family_ipv4:
          import_route_targets: ["64500:10"]
          export_route_targets: ["64500:10", "192.0.2.1:10"]
      - name: TENANT-B
        address_family_ipv4: {}
