iosxe:
  global:
    configuration:
      system:
        hostname: ${hostname}
      banner:
        login: ${hostname} is for authorised use only.
  device_groups:
    - name: ACCESS
      templates: [floor_vlans]
      variables:
        floors: 3
  templates:
    - name: floor_vlans
      type: file
      file: templates/vlans.yaml.tftpl
