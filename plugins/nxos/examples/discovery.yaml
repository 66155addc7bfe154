given:
  feature: {lldp: true, udld: true, dhcp: true}
intent:
  cdp: {holdtime: 90}
  lldp: {holdtime: 60}
  udld: {aggressive: true, message_time: 20}
  arp:
    inspection: {validate_ip: true}
  dhcp:
    ip_dhcp_relay: {information_option: true}
  nd: {drop_nd_fragments: true}
update:
  cdp: {holdtime: 120}
