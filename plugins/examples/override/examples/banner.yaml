intent:
  banner: {motd: Maintenance on Sundays.}
update:
  banner: {motd: No maintenance is planned.}
