intent:
  cdp:
    timer: 30
    tlv_lists: [{name: QUIET, version: true, vtp_mgmt_domain: true}]
    filter_tlv: QUIET
update:
  cdp: {run: false}
