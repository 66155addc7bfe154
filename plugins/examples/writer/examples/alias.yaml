intent:
  alias:
    shell:
      - {name: sib, command: show ip interface brief}
      - {name: now, command: show clock}
update:
  alias:
    shell:
      - {name: now, command: show clock detail}
    config:
      - {name: sr, command: do show running-config}
