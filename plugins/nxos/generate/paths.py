"""Turns a DN pattern into a table's path: classes, and the members that name their objects."""

import re

from model import Model
from oddities import INTERFACES, NAMES

DOMAINS = re.compile(r"(ipv4|ipv6|icmpv4|nd|pim|ospf|ospfv3|bgp|isis|esg|rtctrl)Dom")
# Objects that a key of their own creates and deletes, or that the device keeps for itself.
NEVER_PRUNED = ("ospfIf", "aaaUserDomain")


def interface_lists(scope: str) -> list[str]:
    """The lists of interfaces that `scope` is, or lies in."""
    found = re.match(r"interfaces\.(\w+)\[\](?:\.(subinterfaces)\[\])?", scope)
    return [name for name in found.groups() if name] if found else []


def reach(scope: str) -> str:
    """The carets that lead from an entry of `scope` to its interface."""
    return "^" * (scope.count("[]") - len(interface_lists(scope)))


def interface_name(scope: str) -> str:
    lists, up = interface_lists(scope), reach(scope)
    prefix = INTERFACES[lists[0]].prefix
    return f"{prefix}{{{up}id}}" if len(lists) == 1 else f"{prefix}{{^{up}id}}.{{{up}id}}"


def domain_name(scope: str) -> str:
    if interface_lists(scope) == ["management"]:
        return "management"
    if interface_lists(scope):
        return f"{{{reach(scope)}vrf|default}}"
    if scope.startswith("vrfs[]"):
        return "{" + "^" * (scope.count("[]") - 1) + "name}"
    return "{vrf}" if scope.endswith("_routes[]") else "default"


def name_on_the_way(model: Model, cls: str, scope: str) -> str:
    naming = model.naming(cls)
    if not naming:
        return ""
    if cls in NAMES:
        return f"[{naming[0]}={NAMES[cls]}]"
    return f"[{naming[0]}={domain_name(scope) if DOMAINS.fullmatch(cls) else interface_name(scope)}]"


def path_to(model: Model, dn: str, scope: str, start: str, last: str | None, holders: set[str]) -> str:
    """The path to `dn` for a row in `scope`, whose entry is at `start`.

    `last` is what names the final object. `holders` are the DNs whose properties the family sets outside lists.
    """
    is_inside = (dn + "/").startswith(start + "/")
    steps = [step for step in model.ancestry(dn) if not is_inside or len(step) > len(start)]
    is_own, segments = is_inside and start != "sys", []
    for step in steps:
        cls = model.class_at(step)
        if step == dn and last is not None:
            segments.append(cls + last)
            break
        name = name_on_the_way(model, cls, scope)
        is_own = is_own or re.search(r"\{\^*(id|name|domain_id)\}", name) is not None
        is_pruned = (is_own or step in holders) and model.is_deletable(step) and cls not in NEVER_PRUNED
        # A secret may not read back, so an object that can hold one is never known to be empty.
        holds_secret = any(spec.get("secret") for spec in model.classes[cls]["properties"].values())
        is_kept = "=default]" in name or (holds_secret and step == dn and not model.naming(cls))
        segments.append(cls + name + ("!" if is_pruned and not is_kept else ""))
    return ("" if is_inside else "/") + "/".join(segments) or "."
