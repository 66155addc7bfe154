intent:
  banner:
    login: Authorised users only.
    motd: |
      Maintenance on Sundays.
      Write to <noc@example.com> & wait.
update:
  banner:
    motd: No maintenance is planned.
    exec: Every command is logged.
