"""Reads YANG modules, as compiled by yanglint, into a tree of data nodes."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

Record = dict[str, Any]

LIBRARY = "urn:ietf:params:xml:ns:yang:ietf-yang-library"
TOKEN = re.compile(r"""("(?:[^"\\]|\\.)*")|([{};])|([^\s{};"]+)""", re.DOTALL)
# Besides prose, `unique` is dropped, which yanglint prints without its closing quote.
UNWANTED = re.compile(
    r'^ +(?:(?:description|reference|error-message)\s+"(?:[^"\\]|\\[\s\S])*";'
    r'|unique ".*;|config true;|status current;)',
    re.MULTILINE,
)
DATA_KINDS = ("container", "list", "leaf", "leaf-list")


class Statement(NamedTuple):
    keyword: str
    argument: str
    body: list["Statement"]

    def all(self, keyword: str) -> list["Statement"]:
        return [inner for inner in self.body if inner.keyword == keyword]

    def get(self, keyword: str) -> str | None:
        return next((inner.argument for inner in self.body if inner.keyword == keyword), None)


@dataclass
class Node:
    """A data node. `cases` holds a (choice, case) pair of numbers for each choice between it and its parent."""

    name: str
    facts: Record
    cases: list[int] = field(default_factory=list)
    obsolete: bool = False
    children: list["Node"] = field(default_factory=list)


def read_library(sample: Path, modules: Path) -> list[Record]:
    """The vendor's own modules in a device's YANG library, as far as the folder `modules` holds them."""
    found = []
    for module in ElementTree.parse(sample).iterfind(".//{*}modules-state/{*}module"):
        entry: Record = {part: module.findtext("{*}" + part, "") for part in ("name", "revision", "namespace")}
        entry["features"] = [feature.text for feature in module.iterfind("{*}feature")]
        if entry["name"].lower().startswith("cisco") and (modules / f"{entry['name']}.yang").exists():
            found.append(entry)
    return found


def compile_modules(folder: Path, library: list[Record], wanted: list[str]) -> list[Node]:
    """The top-level data nodes of the `wanted` modules, as the whole library augments and deviates them."""
    entries = "".join(
        f"<module><name>{module['name']}</name><namespace>{module['namespace']}</namespace>"
        + "".join(f"<feature>{feature}</feature>" for feature in module["features"])
        + "</module>"
        for module in library
    )
    with tempfile.NamedTemporaryFile("w", suffix=".xml") as listing:
        listing.write(
            f'<yang-library xmlns="{LIBRARY}"><module-set><name>lab</name>{entries}</module-set>'
            f"<content-id>0</content-id></yang-library>"
            f'<modules-state xmlns="{LIBRARY}"><module-set-id>0</module-set-id></modules-state>'
        )
        listing.flush()
        files = [str(folder / f"{name}.yang") for name in wanted]
        command = ["yanglint", "-Q", "-p", str(folder), "-Y", listing.name, "-f", "info", *files]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [node for module in parse(printed) for node in data_nodes(module, [], count())]


def parse(text: str) -> list[Statement]:
    stack: list[list[Statement]] = [[]]
    words: list[str] = []
    for token in TOKEN.finditer(UNWANTED.sub("", text)):
        quoted, mark, bare = token.groups()
        if mark is None:
            words.append(bare or json.loads(quoted, strict=False))
        elif mark == "}":
            stack.pop()
        else:
            statement = Statement(words[0], " ".join(words[1:]), [])
            words.clear()
            stack[-1].append(statement)
            if mark == "{":
                stack.append(statement.body)
    return stack[0]


def data_nodes(
    parent: Statement, cases: list[int], numbers: Iterator[int], *, usual: bool = True, certain: bool = True
) -> Iterator[Node]:
    """`usual` is false inside a case that is not its choice's default, and `certain` inside a `when`."""
    for statement in parent.body:
        sure = certain and statement.get("when") is None
        if statement.keyword == "choice":
            choice = next(numbers)
            for number, case in enumerate(statement.all("case")):
                yield from data_nodes(
                    case,
                    [*cases, choice, number],
                    numbers,
                    usual=usual and statement.get("default") == case.argument,
                    certain=sure and case.get("when") is None,
                )
        elif statement.keyword in DATA_KINDS and statement.get("config") != "false":
            facts = describe(statement, usual=usual, certain=sure)
            children = list(data_nodes(statement, [], count()))
            yield Node(statement.argument, facts, cases, statement.get("status") == "obsolete", children)


def describe(statement: Statement, *, usual: bool, certain: bool) -> Record:
    kind = "presence" if statement.get("presence") is not None else statement.keyword
    types = statement.all("type")
    facts = {
        "kind": kind,
        "keys": keys(statement),
        "ordered": statement.get("ordered-by") == "user",
        "mandatory": certain and statement.get("mandatory") == "true",
        "default": statement.get("default") if usual and kind == "leaf" else None,
        "type": [member for declared in types for member in members(declared)],
        "target": target(types[0]) if types else None,
    }
    return {name: value for name, value in facts.items() if value}


def keys(statement: Statement) -> list[str]:
    """yanglint mostly prints the keys with nothing between them, so they are told apart by the names of the leaves."""
    leaves = [leaf.argument for leaf in statement.all("leaf")]

    def splits(joined: str) -> Iterator[list[str]]:
        if not joined:
            yield []
        for leaf in filter(joined.startswith, leaves):
            yield from ([leaf, *rest] for rest in splits(joined.removeprefix(leaf)))

    return next(splits((statement.get("key") or "").replace(", ", "")))


def target(declared: Statement) -> str | None:
    """Where a leafref must find its value, if that is a plain path from the root."""
    path = declared.get("path") or ""
    if path.startswith("/") and "[" not in path and declared.get("require-instance") == "true":
        return re.sub(r"[\w-]+:", "", path[1:])
    return None


def members(declared: Statement) -> Iterator[Record]:
    """The built-in types that a value may have, with unions and leafrefs unfolded."""
    if declared.argument in ("union", "leafref"):
        for inner in declared.all("type"):
            yield from members(inner)
        return
    member = {
        "base": declared.argument,
        "bounds": declared.get("range") or declared.get("length"),
        "digits": int(declared.get("fraction-digits") or 0),
        "names": [name.argument for name in declared.all("enum")],
        "patterns": [regex(pattern.argument) for pattern in declared.all("pattern") if not pattern.get("modifier")],
    }
    yield {name: value for name, value in member.items() if value}


def regex(pattern: str) -> str:
    """Rewrites an XML Schema pattern for Rust's regex crate. Unicode classes become ASCII, which compiles faster."""
    classes = {r"\p{N}": "0-9", r"\p{L}": "A-Za-z", r"\d": "0-9", r"\w": "0-9A-Za-z_"}
    out, in_class = [], False
    for piece in re.findall(r"\\p\{\w+\}|\\.|.", pattern, re.DOTALL):
        if piece in classes:
            out.append(classes[piece] if in_class else f"[{classes[piece]}]")
        elif piece in (r"\<", r"\>"):
            out.append(piece[1])
        elif piece in ("[&~" if in_class else "^$"):
            out.append("\\" + piece)
        else:
            out.append(piece)
            in_class = piece != "]" if in_class else piece == "["
    return "".join(out)
