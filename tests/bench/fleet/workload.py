"""The objects that the benchmark applies."""

from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

GROUP = "linecard.dev/v1alpha1"
# Longer than any measurement, so that only a change starts a run.
RARELY = "24h"
# The one leaf that a change touches.
CHANGED_LEAF = "/spec/source/inline/vlan/vlans/0/name"


@dataclass(frozen=True)
class Size:
    ports: int
    vlans: int
    acl_lines: int


SMALL = Size(ports=0, vlans=10, acl_lines=5)
USUAL = Size(ports=48, vlans=100, acl_lines=50)
LARGE = Size(ports=0, vlans=4000, acl_lines=10_000)
A_TENTH = Size(ports=0, vlans=400, acl_lines=1000)
RESERVED_VLANS = range(1002, 1006)


def intent(size: Size) -> Json:
    vlans = [number for number in range(10, 4095) if number not in RESERVED_VLANS][: size.vlans]
    rules = [
        {
            "sequence": 10 * line,
            "action": "permit",
            "protocol": "ip",
            "source": {"host": f"198.18.{line // 250}.{line % 250 + 1}"},
            "destination": {"any": True},
        }
        for line in range(1, size.acl_lines + 1)
    ]
    families: Json = {
        "vlan": {"vlans": [{"id": number, "name": f"NET{number}"} for number in vlans]},
        "access_list_extended": {"extended": [{"name": "EDGE", "entries": rules}]},
    }
    ports = [{"type": "GigabitEthernet", "id": f"1/0/{number}"} for number in range(1, size.ports + 1)]
    if ports:
        described = [port | {"description": f"Desk {port['id']}"} for port in ports]
        switched = [
            port | {"switchport": {"mode": "access", "access_vlan": vlan}}
            for port, vlan in zip(ports, vlans, strict=False)
        ]
        families |= {"interface_ethernet": {"ethernets": described}, "interface_switchport": {"ethernets": switched}}
    return families


def config(device: str, size: Size) -> Json:
    spec = {"deviceRef": {"name": device}, "driftDetectInterval": RARELY, "source": {"inline": intent(size)}}
    return {"apiVersion": GROUP, "kind": "DeviceConfig", "metadata": {"name": device}, "spec": spec}


def setting(pointer: str, value: object) -> list[Json]:
    """A JSON Patch."""
    return [{"op": "add", "path": pointer, "value": value}]
