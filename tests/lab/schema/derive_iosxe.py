"""Derives the lab's IOS-XE schema table from Cisco's YANG modules.

The table is gzipped JSON, one record a line. The first line is a header; the others are nodes and types, which refer
to one another by line number. Equal subtrees are stored once. No descriptions are kept.
"""

import argparse
import gc
import gzip
import hashlib
import json
import runpy
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from compiled import Node, Record, compile_modules, read_library

HERE = Path(__file__).resolve().parent
TABLE = HERE / "iosxe.jsonl.gz"
ADDITIONS = HERE / "iosxe-17.18.json.gz"
PLATFORMS = ("cat9k", "c8000v")
TOP_MODULES = ["Cisco-IOS-XE-native", "cisco-self-mgmt"]
PREFIX = "Cisco-IOS-XE-"
NATIVE = f"/{PREFIX}native:native"
# One bit for each of 17.12, 17.15 and 17.18.
EVERY_RELEASE, REFERENCE_RELEASE, NEWEST_RELEASE = 0b111, 0b010, 0b100


def compile_platform(vendor: Path, modules: Path, sample: Path) -> tuple[list[Record], list[Node]]:
    """Compiles what the vendor's `validate` compiles: a copy without the statements that libyang refuses."""
    validate = runpy.run_path(str(vendor / "validate"))
    library = read_library(sample, modules)
    with tempfile.TemporaryDirectory() as folder:
        for module in modules.glob("*.yang"):
            text = module.read_text(encoding="utf-8", errors="replace")
            refused = validate["CUTS"].get(module.stem)
            Path(folder, module.name).write_text(validate["cut"](text, refused) if refused else text, encoding="utf-8")
        features_first = sorted(library, key=lambda module: module["name"] != f"{PREFIX}features")
        return library, compile_modules(Path(folder), features_first, TOP_MODULES)


def read_differences(vendor: Path) -> dict[str, int]:
    """The releases that take a node, for the nodes that differ, by the path that the vendor's index gives them."""
    differences = {}
    for row in (vendor / "index/release-differences.tsv").read_text().splitlines()[1:]:
        path, *states = row.split("\t")
        steps = [PREFIX + step if ":" in step else step for step in path.split("/")]
        bits = sum(1 << bit for bit, state in enumerate(states) if state in ("current", "deprecated"))
        differences[NATIVE + "/".join(steps)] = bits
    return differences


def as_gigabit(path: str) -> str:
    """The differences are listed for one kind of interface, and hold for all."""
    steps = path.split("/")
    if len(steps) > 4 and steps[2] == "interface":
        steps[3] = "GigabitEthernet"
    return "/".join(steps)


def read_steps(vendor: Path, platform: str) -> dict[tuple[str, str], list[str]]:
    """yanglint does not print a node's module, so it is looked up: (parent's path, name) to steps, in schema order."""
    steps = defaultdict(list)
    with gzip.open(vendor / f"index/all-{platform}.tsv.gz", "rt") as index:
        for row in index:
            parent, _, step = row.partition("\t")[0].rpartition("/")
            steps[parent, step.rpartition(":")[2]].append(step)
    return steps


def revive(record: Record) -> Node:
    return Node(**{**record, "children": [revive(child) for child in record["children"]]})


class Table:
    def __init__(self, vendor: Path) -> None:
        self.lines: dict[str, int] = {}
        self.steps: dict[tuple[str, str], list[str]] = {}
        self.differences = read_differences(vendor)
        self.additions: dict[str, list[Record]] = json.loads(gzip.decompress(ADDITIONS.read_bytes()))

    def intern(self, record: object) -> int:
        return self.lines.setdefault(json.dumps(record, separators=(",", ":")), len(self.lines) + 1)

    def edges(self, parent: Node, path: str, module: str, releases: int) -> Iterator[list[int]]:
        """Stores the children of `parent`, and gives each one's line followed by its cases."""
        for child in parent.children:
            known = self.steps.get((path, child.name))
            step = known.pop(0) if known else child.name
            usual = 0 if child.obsolete and not parent.obsolete else releases
            yield from self.edge(child, f"{path}/{step}", module, self.releases(f"{path}/{step}", usual) & releases)
        for record in self.additions.get(as_gigabit(path + "/").rstrip("/"), []):
            if all(child.name != record["node"]["name"] for child in parent.children):
                yield from self.edge(
                    revive(record["node"]), f"{path}/{record['step']}", module, releases & NEWEST_RELEASE
                )

    def releases(self, path: str, usual: int) -> int:
        return self.differences.get(as_gigabit(path), usual)

    def edge(self, node: Node, path: str, parent_module: str, releases: int) -> Iterator[list[int]]:
        if node.obsolete:
            releases &= ~REFERENCE_RELEASE
        if not releases:
            return
        module = path.rpartition("/")[2].rpartition(":")[0]
        record: Record = {"name": node.name, **node.facts}
        if "type" in record:
            record["type"] = self.intern(record["type"])
        if module and module != parent_module:
            record["module"] = module
        if releases != EVERY_RELEASE:
            record["releases"] = releases
        if "default" in record and path.endswith("/switchport-conf/switchport"):
            record["default_releases"] = REFERENCE_RELEASE | NEWEST_RELEASE
        if children := list(self.edges(node, path, module or parent_module, releases)):
            record["children"] = children
        yield [self.intern(record), *node.cases]


def fingerprint(vendor: Path, body: str) -> str:
    """Covers all that goes into the table, and the table itself, so that staleness shows without compiling."""
    inputs = [*HERE.glob("*.py"), ADDITIONS, vendor / "validate"]
    inputs += [file for folder in ("yang", "device", "index") for file in (vendor / folder).iterdir()]
    digest = hashlib.sha256(body.encode())
    for file in sorted(inputs, key=lambda file: file.name):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def write(file: Path, text: str) -> None:
    file.write_bytes(gzip.compress(text.encode(), mtime=0))


def derive(vendor: Path) -> None:
    table, platforms = Table(vendor), {}
    for platform in PLATFORMS:
        library, tops = compile_platform(vendor, vendor / "yang", vendor / f"device/yang-set-{platform}.xml")
        table.steps = read_steps(vendor, platform)
        children = list(table.edges(Node("", {}, children=tops), "", "", EVERY_RELEASE))
        root = table.intern({"name": "", "kind": "container", "children": children})
        platforms[platform] = {"root": root, "modules": library}
    body = "\n".join(table.lines)
    header = json.dumps({"fingerprint": fingerprint(vendor, body), "platforms": platforms}, separators=(",", ":"))
    write(TABLE, f"{header}\n{body}")


def extract_additions(vendor: Path, modules: Path) -> None:
    """Keeps the shape of the nodes that are new in 17.18, which the list of differences only names."""
    _, tops = compile_platform(vendor, modules, modules / "yang-set-cat9k.xml")
    additions = defaultdict(list)
    for path, releases in read_differences(vendor).items():
        found = [Node("", {}, children=tops)]
        for step in path.split("/")[1:]:
            found = [child for node in found for child in node.children if child.name == step.rpartition(":")[2]]
        if releases == NEWEST_RELEASE and found:
            parent, _, step = path.rpartition("/")
            # Choices are numbered within one release, so a new node joins none of its older siblings'.
            additions[parent].append({"step": step, "node": {**asdict(found[0]), "cases": []}})
    write(ADDITIONS, json.dumps(additions))


def is_fresh(vendor: Path) -> bool:
    header, _, body = gzip.decompress(TABLE.read_bytes()).decode().partition("\n")
    return bool(json.loads(header)["fingerprint"] == fingerprint(vendor, body))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vendor", type=Path, help="the folder that holds yang/, device/, index/ and validate")
    parser.add_argument("--check", action="store_true", help="only say whether the table is stale")
    parser.add_argument("--additions", type=Path, metavar="DIR", help="first renew the 17.18 nodes from its modules")
    arguments = parser.parse_args()
    if arguments.check:
        sys.exit(0 if is_fresh(arguments.vendor) else f"{TABLE.name} is stale: run this again without --check")
    gc.disable()  # Millions of objects and no cycles: collecting would only take time.
    if arguments.additions:
        extract_additions(arguments.vendor, arguments.additions)
    derive(arguments.vendor)


if __name__ == "__main__":
    main()
