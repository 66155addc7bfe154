intent:
  dhcp:
    snooping: true
    snooping_vlans: "110,120-122"
    snooping_information_option: false
update:
  dhcp:
    snooping: true
    snooping_vlans: [110, 130]
    snooping_information_option_format_remote_id_hostname: true
