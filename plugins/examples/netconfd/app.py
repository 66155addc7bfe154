"""A provider for a whole platform: netconfd, serving example-lights.yang.

The host validates intent, decides what to write, and locks and commits. What is left is to read the device into the
shape of intent, to compare the two, and to turn changes into an edit.
"""

import json
from collections.abc import Iterator
from typing import Any

# Whatever the provider uses has to be imported here: once it is built, it has no files to import from.
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from componentize_py_types import Ok, Result
from wit_world import exports
from wit_world.exports.config import Verdict
from wit_world.exports.describe import Description, Family, Role
from wit_world.imports import netconf
from wit_world.imports.types import Change, Device, Error, Goal, Impact, Key, KeyValue_Text, State, Step, Unmodelled

NAMESPACE = "urn:example:lights"

LEAVES: dict[str, dict[str, Any]] = {
    "room": {"type": "string", "maxLength": 64, "pattern": "^[!-~]([ -~]*[!-~])?$"},
    "brightness": {"type": "integer", "minimum": 0, "maximum": 100, "description": "In percent."},
}
LAMP = {
    "type": "object",
    "required": ["name"],
    "properties": {"name": {"type": "string", "pattern": "^[a-z0-9-]{1,32}$"}, **LEAVES},
}
SCHEMA = {"type": "object", "properties": {"lamps": {"type": "array", "x-linecard-keys": ["name"], "items": LAMP}}}

# A lamp's name, and one of its leaves or None for the lamp itself.
Address = tuple[str, str | None]


class Describe(exports.Describe):
    def describe(self) -> Description:
        return Description(
            name="example-provider",
            version="0.1.0",
            platform="netconfd",
            role=Role.PLATFORM,
            transport="netconf",
            read_grants=[],
            families=[Family(name="lights", schema=json.dumps(SCHEMA), needs=[])],
            login=None,
        )


class Config(exports.Config):
    def normalize(self, family: str, intent: str) -> str:
        # The schema allows each value one spelling only.
        return intent

    def fetch(self, device: Device, families: list[str], name_unmodelled: bool) -> list[Result[State, Error]]:
        return [Ok(read(name_unmodelled)) for _ in families]

    def diff(self, device: Device, goal: Goal, observed: str) -> list[Change]:
        have, want = flatten(observed), flatten(goal.desired)
        differing = [address for address, value in want.items() if have.get(address) != value]
        unwanted = [address for address in map(address_of, goal.removals) if address in have]
        return [Change(path_of(it), have.get(it), want.get(it), Impact.ROUTINE, None) for it in differing + unwanted]

    def apply(self, device: Device, goal: Goal, observed: str, changes: list[Change], transaction: str | None) -> None:
        netconf.edit_config(edit(changes))

    def verify(self, device: Device, goals: list[Goal], name_unmodelled: bool) -> list[Result[Verdict, Error]]:
        state = read(name_unmodelled)
        return [Ok(Verdict(state, self.diff(device, goal, state.config))) for goal in goals]


def read(name_unmodelled: bool) -> State:
    data = fromstring(netconf.get_config(f'<lights xmlns="{NAMESPACE}"/>'))
    lamps, unmodelled = [], []
    for element in data.iterfind("lights/lamp", {"": NAMESPACE}):
        texts = {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in element}
        name = texts.pop("name")
        lamps.append({"name": name} | {leaf: parse(leaf, texts.pop(leaf)) for leaf in LEAVES if leaf in texts})
        # The host does not delete a lamp that holds something it cannot see.
        unmodelled += [Unmodelled(path_of((name, None)), leaf) for leaf in texts if name_unmodelled]
    return State(json.dumps({"lamps": lamps}), unmodelled)


def parse(leaf: str, text: str) -> int | str:
    return int(text) if LEAVES[leaf]["type"] == "integer" else text


def flatten(document: str) -> dict[Address, str]:
    """Each leaf as JSON. That a lamp exists is a leaf too, whose value is its key."""

    def leaves() -> Iterator[tuple[Address, object]]:
        for lamp in json.loads(document).get("lamps", []):
            yield (lamp["name"], None), {"name": lamp["name"]}
            yield from (((lamp["name"], leaf), lamp[leaf]) for leaf in LEAVES if leaf in lamp)

    return {address: json.dumps(value) for address, value in leaves()}


def edit(changes: list[Change]) -> str:
    root = Element("lights", xmlns=NAMESPACE)
    lamps: dict[str, Element] = {}
    for change in changes:
        name, leaf = address_of(change.path)
        if name not in lamps:
            lamps[name] = SubElement(root, "lamp")
            SubElement(lamps[name], "name").text = name
        element = SubElement(lamps[name], leaf) if leaf else lamps[name]
        if change.after is None:
            element.set("nc:operation", "remove")
        elif leaf:
            element.text = str(json.loads(change.after))
    return tostring(root, encoding="unicode")


def path_of(address: Address) -> list[Step]:
    name, leaf = address
    lamp = Step("lamps", [Key("name", KeyValue_Text(name))])
    return [lamp, Step(leaf, [])] if leaf else [lamp]


def address_of(path: list[Step]) -> Address:
    lamp, *leaf = path
    return str(lamp.keys[0].value.value), leaf[0].name if leaf else None
