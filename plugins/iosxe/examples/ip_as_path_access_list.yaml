intent:
  ip_as_path_access_list:
    as_path:
      - number: 10
        entries:
          - {action: permit, regex: ^$}
          - {action: permit, regex: ^64501_}
update:
  ip_as_path_access_list:
    as_path:
      - number: 10
        entries:
          - {action: deny, regex: _64511_}
          - {action: permit, regex: ^64501_}
