intent:
  clock:
    timezone: CET
    timezone_offset_hours: 1
    timezone_offset_minutes: 0
    summer_time:
      zone: CEST
      recurring:
        enable: true
        start_week: last
        start_weekday: Sun
        start_month: Mar
        start_time: "02:00"
        end_week: last
        end_weekday: Sun
        end_month: Oct
        end_time: "03:00"
update:
  clock: {timezone: IST, timezone_offset_hours: 5, timezone_offset_minutes: 30}
