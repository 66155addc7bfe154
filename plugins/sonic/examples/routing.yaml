given:
  vlan:
    vlans: [{id: 10}]
intent:
  vrf:
    vrfs: [{name: VrfRed}]
  interface_ethernet:
    ethernets: [{name: Ethernet0, addresses: [192.0.2.1/31, "2001:DB8::1/64"]}]
  interface_subinterface:
    subinterfaces: [{name: Eth0.1, vlan: 100, admin_status: up, addresses: [192.0.2.5/31]}]
  interface_loopback:
    loopbacks: [{name: Loopback1, addresses: [198.51.100.1/32]}]
  anycast_gateway: {gateway_mac: "00:00:5e:00:53:99"}
  interface_vlan:
    vlans: [{id: 10, vrf_name: VrfRed, addresses: [203.0.113.1/24], static_anycast_gateway: true}]
  static_route:
    routes: [{prefix: 0.0.0.0/0, nexthop: [192.0.2.0, 192.0.2.2], distance: [10, 10]}]
update:
  vrf:
    vrfs: [{name: VrfRed}]
  interface_ethernet:
    ethernets: [{name: Ethernet0, vrf_name: VrfRed, addresses: [192.0.2.1/31]}]
  interface_subinterface:
    subinterfaces: [{name: Eth0.1, vlan: 200, admin_status: up, addresses: [192.0.2.5/31]}]
  static_route:
    routes: [{prefix: 0.0.0.0/0, nexthop: [192.0.2.2]}]
