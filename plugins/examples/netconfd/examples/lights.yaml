intent:
  lights:
    lamps:
      - {name: desk, room: R&D, brightness: 80}
      - {name: porch}
update:
  lights:
    lamps:
      - {name: desk, brightness: 20}
      - {name: hall, room: Ground floor}
