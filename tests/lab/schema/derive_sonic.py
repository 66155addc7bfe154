"""Derives the lab's table of CONFIG_DB from SONiC's YANG modules."""

import argparse
import gzip
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from compiled import DATA_KINDS, Record, Statement, keys, members, parse

TABLE = Path(__file__).with_name("sonic.json.gz")


def children(parent: Statement, cases: Record) -> Iterator[tuple[Statement, Record]]:
    """Each data node, with the case that it takes of each choice."""
    for statement in parent.body:
        if statement.keyword == "choice":
            for case in statement.all("case"):
                yield from children(case, {**cases, statement.argument: case.argument})
        elif statement.keyword in DATA_KINDS:
            yield statement, cases


def alternatives(declared: Statement) -> Iterator[Record]:
    """The members of a union. A reference also names the table and the column in which its value must be found."""
    if declared.argument == "union":
        for inner in declared.all("type"):
            yield from alternatives(inner)
        return
    alternative: Record = {"type": list(members(declared))}
    if declared.argument == "leafref":
        path = re.sub(r"[\w-]+:", "", declared.get("path") or "")
        *_, shape, column = re.sub(r"\[[^]]*\]", "", path).split("/")
        alternative["refers"] = {"shape": shape, "column": column, "sharing": re.findall(r"\[(\w+) ?=", path)}
    yield alternative


def column(leaf: Statement, cases: Record) -> Record:
    facts = {
        "alternatives": [alternative for declared in leaf.all("type") for alternative in alternatives(declared)],
        "many": leaf.keyword == "leaf-list",
        "mandatory": leaf.get("mandatory") == "true" and leaf.get("when") is None and not cases,
        "most": most(leaf),
        "cases": cases,
    }
    return {name: value for name, value in facts.items() if value}


def most(node: Statement) -> int | None:
    limit = node.get("max-elements") or ""
    return int(limit) if limit.isdigit() and int(limit) < 1 << 31 else None


def shape(node: Statement) -> Record:
    """One form of entry: those of a list, or the single one that a container stands for."""
    nodes = list(children(node, {}))
    key_names = keys(node) if node.keyword == "list" else []
    return {
        "name": node.argument,
        "keys": key_names,
        "most": most(node),
        "open": any(not inner.keyword.startswith("leaf") for inner, _ in nodes),
        "columns": {inner.argument: column(inner, cases) for inner, cases in nodes if inner.keyword.startswith("leaf")},
    }


def derive(vendor: Path) -> Record:
    folder = vendor / "yang"
    command = ["yanglint", "-Q", "-i", "-p", str(folder), "-f", "info", *map(str, sorted(folder.glob("*.yang")))]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    tables = (table for module in parse(printed) for top in module.all("container") for table in top.all("container"))
    return {
        table.argument: [shape(node) for node, _ in children(table, {})]
        for table in tables
        if table.argument[0].isupper() and table.get("config") != "false"
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vendor", type=Path, help="the folder that holds yang/")
    parser.add_argument("--check", action="store_true", help="only say whether the table is stale")
    arguments = parser.parse_args()
    text = json.dumps(derive(arguments.vendor), separators=(",", ":"), sort_keys=True).encode()
    if not arguments.check:
        TABLE.write_bytes(gzip.compress(text, mtime=0))
    elif gzip.decompress(TABLE.read_bytes()) != text:
        sys.exit(f"{TABLE.name} is stale: run this again without --check")


if __name__ == "__main__":
    main()
