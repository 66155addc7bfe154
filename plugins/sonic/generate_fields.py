#!/usr/bin/env python3
"""Prints fields.txt: the fields that SONiC's models give each table, and the tables that they refer to.

usage: generate_fields.py VENDOR_FOLDER
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

HEADER = """\
# Written by generate_fields.py. A line is a table and the parts of its key, and then its fields.
# A name with > must be the key of an entry in one of the tables after it. A table with * names its own fields."""


def targets(declared: str) -> str:
    """Only a value that can be nothing but a reference is followed."""
    alternatives = [re.fullmatch(r"-> (\w+)_LIST/\w+", it) for it in declared.split(" or ")]
    return ">" + ",".join(it[1] for it in alternatives if it) if all(alternatives) else ""


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    listing = subprocess.run([Path(sys.argv[1]) / "validate", "--list"], check=True, capture_output=True, text=True)
    shapes: dict[str, dict[str, str]] = defaultdict(dict)
    for line in listing.stdout.splitlines():
        if len(columns := line.split("\t")) >= 3:
            shapes[columns[0]][columns[1].removesuffix("[]")] = targets(columns[2])
    print(HEADER)
    for shape, fields in shapes.items():
        table, *key = shape.split("|")
        names = [part.strip("<>") for part in key]
        parts = [name + fields.pop(name, "") for name in names]
        # The keys of a list inside an entry are the names of that entry's fields.
        is_open = not fields and any(other.startswith(shape + "|") for other in shapes)
        rest = ["*"] if is_open else [name + tables for name, tables in fields.items()]
        print("|".join([table, *parts]), *rest)


if __name__ == "__main__":
    main()
