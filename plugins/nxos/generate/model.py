"""The vendor's files: DME classes, and the map from Network as Code keys to their properties."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Spec = dict[str, Any]


@dataclass(frozen=True)
class Mapping:
    """One property that some keys feed."""

    keys: tuple[str, ...]
    dn: str
    cls: str
    prop: str
    naming: bool
    hints: tuple[str, ...]
    value_maps: tuple[str, ...]


class Model:
    def __init__(self, vendor: Path) -> None:
        self.classes: dict[str, Spec] = json.loads((vendor / "dme-classes.json").read_text())["classes"]
        mapped = json.loads((vendor / "model/nac-to-dme.json").read_text())
        self.value_maps: dict[str, dict[str, str]] = mapped["value_maps"]
        self.mappings = [
            Mapping(
                keys=tuple(row["nac"]),
                dn=row["dn"].replace("userdomain-[all]", "userdomain-[{name}]"),
                cls=row["class"],
                prop=row["property"],
                naming=row.get("naming", False),
                hints=tuple(row.get("hints", ())),
                value_maps=tuple(row.get("value_maps", ())),
            )
            for row in mapped["rows"]
        ]
        lines = (vendor / "model/nac-keys.tsv").read_text().splitlines()[1:]
        self.families = dict(line.split("\t") for line in lines)
        self.placements: dict[str, tuple[str, Spec]] = {
            place["dn"]: (name, place) for name, spec in self.classes.items() for place in spec["placements"]
        }

    def ancestry(self, dn: str) -> list[str]:
        """The DNs from just below `sys` down to `dn`."""
        if dn == "sys":
            return []
        return [*self.ancestry(dn.removesuffix("/" + self.placements[dn][1]["rn"])), dn]

    def class_at(self, dn: str) -> str:
        return self.placements[dn][0]

    def is_deletable(self, dn: str) -> bool:
        return self.placements[dn][1]["deletable"] is True

    def naming(self, cls: str) -> list[str]:
        return list(self.classes[cls]["naming"])

    def spec(self, cls: str, prop: str) -> Spec:
        return dict(self.classes[cls]["properties"][prop])


def list_of(key: str) -> str:
    """The innermost list of objects that holds a key, as `vlan.vlans[]`, or nothing."""
    inside, mark, _ = key.rpartition("[].")
    return inside + "[]" if mark else ""


def member_of(key: str) -> str:
    """A key's dotted name inside its innermost list."""
    return key.rpartition("[].")[2].removesuffix("[]")
