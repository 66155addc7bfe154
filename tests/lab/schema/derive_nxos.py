"""Derives the lab's NX-OS class table from dme-classes.json.

The table is gzipped JSON: the properties of each class, and the tree of places where objects may stand.
"""

import argparse
import gzip
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Record = dict[str, Any]

TABLE = Path(__file__).resolve().parent / "nxos.json.gz"
FLAGS = ("secret", "write_only", "immutable")


def kind_of(spec: Record) -> Record:
    match spec["type"]:
        case "int":
            bounds = [spec["min"], spec["max"]] if "max" in spec else None
            return {"int": {"range": bounds, "names": spec.get("named_values", [])}}
        case "enum":
            example = spec["example"].split(",") if "example" in spec else []
            values = dict.fromkeys(spec["enum"] + spec.get("enum_yang_only", []) + example)
            return {"enum": {"values": list(values), "open": bool(spec.get("open"))}}
        case "bool":
            return {"bool": {}}
        case _:
            return {"text": {"longest": int(re.findall(r"\d+", spec["length"])[-1]) if "length" in spec else None}}


def property_of(spec: Record) -> Record:
    return {"kind": kind_of(spec), "default": spec.get("default")} | {flag: True for flag in FLAGS if spec.get(flag)}


def derive(source: Record) -> Record:
    below: dict[str, list[tuple[str, Record]]] = defaultdict(list)
    for name, spec in source.items():
        for placement in spec["placements"]:
            below[placement["dn"].removesuffix(placement["rn"]).rstrip("/")].append((name, placement))

    def place(name: str, placement: Record) -> Record:
        return {
            "class": name,
            "rn": placement["rn"],
            "permanent": placement["deletable"] is False,
            "refuses_merge": bool(placement.get("update_with_status_replaced")),
            "features": placement.get("feature", []),
            "children": [place(*child) for child in below[placement["dn"]]],
        }

    classes = {
        name: {
            "role": spec["kind"],
            "properties": {key: property_of(value) for key, value in spec["properties"].items()},
            "read_only": list(spec["read_only"]),
        }
        for name, spec in source.items()
    }
    return {"classes": classes, "root": place(*below[""][0])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vendor", type=Path, help="the folder that holds dme-classes.json")
    parser.add_argument("--check", action="store_true", help="only say whether the table is stale")
    arguments = parser.parse_args()
    table = derive(json.loads((arguments.vendor / "dme-classes.json").read_text())["classes"])
    text = json.dumps(table, separators=(",", ":")).encode()
    if not arguments.check:
        TABLE.write_bytes(gzip.compress(text, mtime=0))
    elif gzip.decompress(TABLE.read_bytes()) != text:
        sys.exit(f"{TABLE.name} is stale: run this again without --check")


if __name__ == "__main__":
    main()
