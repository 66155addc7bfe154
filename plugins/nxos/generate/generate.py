#!/usr/bin/env python3
"""Writes the NX-OS tables from the vendor's files.

usage: generate.py VENDOR_FOLDER OUTPUT_FOLDER
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from kinds import kind_of
from model import Mapping, Model, list_of, member_of
from oddities import COMPANIONS, ENCODINGS, IMPLIED, INTERFACES, KEYS, OWN_KEYS, SECTIONS, WHOLE, Odd, flag_word, oddity
from paths import interface_lists, interface_name, path_to
from table import Scope

HEADER = "# Written by generate/generate.py. docs/nxos.md explains the rows."
BY_INTERFACE = "bgpPeerIf"


class Generator:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.families = model.families | OWN_KEYS
        self.tables: dict[str, Scope] = defaultdict(Scope)
        self.by_key: dict[str, list[Mapping]] = defaultdict(list)
        self.holders: dict[str, set[str]] = defaultdict(set)
        for mapping in model.mappings:
            for key in mapping.keys:
                self.by_key[key].append(mapping)
                if not mapping.naming and not list_of(key):
                    self.holders[self.family_of(key)].add(mapping.dn)

    def family_of(self, key: str) -> str:
        # A vPC needs its domain, and the domain needs its peer link, so the number cannot go with the port channel.
        return "vpc" if key.endswith(".vpc_id") else self.families[key.removesuffix("[]")]

    def run(self) -> dict[str, Scope]:
        placed_by_hand = [key for key in self.families if key not in self.by_key and oddity(key).path]
        for key in [*self.by_key, *placed_by_hand]:
            mappings = self.by_key[key]
            by_interface = [mapping for mapping in mappings if mapping.cls == BY_INTERFACE]
            others = [mapping for mapping in mappings if mapping.cls != BY_INTERFACE]
            if others or not by_interface:
                self.add(key, others, "")
            if by_interface:
                self.add(key, by_interface, BY_INTERFACE)
        for family, table in self.tables.items():
            add_implied(table, family, "")
        return self.tables

    def relative_name(self, family: str, key: str) -> str:
        if list_of(key):
            return member_of(key)
        section = SECTIONS.get(family, family) + "."
        name = key.removesuffix("[]")
        return name.removeprefix(section) if name.startswith(section) else name.rpartition(".")[2]

    def scope(self, family: str, prefix: str, variant: str = "") -> Scope:
        if not prefix:
            return self.tables[family]
        outer = self.scope(family, list_of(prefix))
        if (prefix, variant) not in outer.lists:
            outer.lists[prefix, variant] = self.new_list(family, prefix, outer, variant)
        return outer.lists[prefix, variant]

    def new_list(self, family: str, prefix: str, outer: Scope, variant: str) -> Scope:
        name, modifiers = self.relative_name(family, prefix), []
        if not list_of(prefix) and not prefix.startswith(SECTIONS.get(family, family) + "."):
            modifiers.append("model=" + prefix.removesuffix("[]"))
        if interface_lists(prefix)[-1:] == [name]:
            interfaces = INTERFACES[name]
            scope, naming = (
                Scope(interfaces.dn, keys=[["key", "id", interfaces.kind]]),
                f"[id={interface_name(prefix)}]",
            )
            is_holder = interfaces.family != family
        else:
            (scope, naming), is_holder = self.entries(prefix, variant), False
        if is_holder:
            modifiers.append("holder")
        elif not self.model.is_deletable(scope.dn):
            modifiers.append("permanent")
        elif family in WHOLE and name == "entries":
            modifiers.append("whole")
        path = path_to(self.model, scope.dn, prefix, outer.dn, naming, self.holders[family])
        scope.head = " ".join(["list", name, path, *modifiers])
        if not is_holder:
            add_implied(scope, prefix, prefix)
        return scope

    def entries(self, prefix: str, variant: str) -> tuple[Scope, str]:
        """A list's keys, and how they name its objects."""
        candidates = [
            mapping
            for mapping in self.model.mappings
            if mapping.naming and (mapping.cls == BY_INTERFACE) == bool(variant)
            if any(list_of(key) == prefix and not key.endswith("[]") for key in mapping.keys)
        ]
        mapping = min(candidates, key=lambda it: (it.dn.count("/"), it.dn))
        own = next(member_of(key) for key in mapping.keys if list_of(key) == prefix)
        scope, naming = Scope(mapping.dn), []
        if prefix.endswith("_routes[]"):
            scope.keys.append(["key", "vrf", "name", "default=default"])
        for prop, member in KEYS.get(mapping.cls, {mapping.prop: own}).items():
            name, *modifiers = member.split()
            kind = "interface" if name == "interface" else kind_of(self.model, mapping, prop)
            if mapping.cls == "dhcpRelayAddr" and prop == "address":
                kind = "ipv6" if ".ipv6." in prefix else "ipv4"
            scope.keys.append(["key", name, kind, *modifiers])
            written = "{}/32" if mapping.cls == "pimAcastRPPeer" else template(mapping)
            naming.append(f"{prop}={written.replace('{}', '{' + name + '}')}")
        fixed = {"ipv4Addr": "(type=secondary)", "datetimeNtpProvider": f"(provT={member_of(prefix)[4:-1]})"}
        return scope, f"[{','.join(naming)}]" + fixed.get(mapping.cls, "")

    def add(self, key: str, mappings: list[Mapping], variant: str) -> None:
        odd, family, prefix = oddity(key), self.family_of(key), list_of(key)
        is_half_a_name = key.endswith("interface_id") and key.removesuffix("id") + "type" in self.by_key
        if odd.skip or is_half_a_name:
            return
        scope, name = self.scope(family, prefix, variant), self.relative_name(family, key)
        is_interface = key.endswith("interface_type") and key.removesuffix("type") + "id" in self.by_key
        name = name.removesuffix("_type") if is_interface else name
        if any(name == row[1] for row in scope.keys):
            return
        main, companions = self.split(key, [it for it in mappings if odd.prop in ("", it.prop)])
        kind = "interface" if is_interface else odd.kind
        form = odd.form or ("" if not main or not main[0].naming else "each" if key.endswith("[]") else "named")
        path = self.path(family, prefix, scope, odd, main, form)
        if form:
            kind = "bool" if form == "exists" else kind or kind_of(self.model, main[0], main[0].prop)
            scope.objects.append([form, name, path, kind, odd.modifiers])
        elif odd.target:
            scope.leaves.setdefault(path, []).append([name, odd.target, kind])
        else:
            row = [name, *self.describe(key, main, kind), *companions, odd.modifiers]
            if family in WHOLE and not is_interface:
                row.append(self.default(main[0], row[2], path))
            scope.leaves.setdefault(path, []).append(row)

    def split(self, key: str, mappings: list[Mapping]) -> tuple[list[Mapping], list[str]]:
        """The properties that hold a key's value, and the modifiers for those that only go along."""
        main, flags, companions = [], [], []
        for mapping in mappings:
            if value := COMPANIONS.get(f"{mapping.cls}.{mapping.prop}"):
                companions.append(f"with={mapping.prop}={value}")
            elif word := flag_word(mapping.cls, mapping.prop, key):
                flags.append((mapping, f"with={mapping.prop}~{word}"))
            else:
                main.append(mapping)
        if not main:
            return [mapping for mapping, _ in flags], companions
        return main, companions + [modifier for _, modifier in flags]

    def path(self, family: str, prefix: str, scope: Scope, odd: Odd, main: list[Mapping], form: str) -> str:
        if odd.path:
            return odd.path.replace("<if>", interface_name(prefix)) if "<if>" in odd.path else odd.path
        last = odd.names.get("*", f"[{main[0].prop}={template(main[0])}]" if form else None)
        return path_to(self.model, main[0].dn, prefix, scope.dn, last, self.holders[family])

    def describe(self, key: str, main: list[Mapping], kind: str) -> list[str]:
        """A leaf's target, its kind and what the model says of it."""
        mapping = main[0]
        spec = self.model.spec(mapping.cls, mapping.prop)
        if word := flag_word(mapping.cls, mapping.prop, key):
            usual = [it for it in spec.get("default", "").split(",") if it in spec.get("enum", ())]
            usual = [it for it in usual if it not in ("none", "unspecified")]
            return [f"{mapping.prop}~{word}", "bool", f"usual={','.join(usual)}" if usual else ""]
        is_spread = key.endswith("[]") or key.endswith("pause_pfc_cos")
        assert len(main) == 1 or is_spread, f"{key} feeds {[it.prop for it in main]}"
        target = ",".join(sorted(it.prop for it in main))
        if template(mapping) != "{}":
            target += "=" + template(mapping)
        modifiers = [word for word in ("secret", "write_only") if spec.get(word)]
        if spec.get("write_only") and (secret := ENCODINGS.get(key.rpartition(".")[2])):
            modifiers.append(f"encodes={secret}")
        return [target, kind or kind_of(self.model, mapping, mapping.prop), *modifiers]

    def default(self, mapping: Mapping, kind: str, path: str) -> str:
        """What a device means by leaving a property out. An object of its own says something even at its default."""
        if kind.startswith("bool"):
            return "default=false"
        value = self.model.spec(mapping.cls, mapping.prop).get("default")
        return f"default={value}" if value and path == "." else ""


def template(mapping: Mapping) -> str:
    """The text around a value, as in `vlan-{}`."""
    around = (hint for hint in mapping.hints if re.fullmatch(r"(vlan-|vxlan-|po|sys/[^{]*)\{\}\]*", hint))
    return next(around, "{}")


def add_implied(scope: Scope, name: str, prefix: str) -> None:
    for path, row in IMPLIED.get(name, []):
        filled = path.replace("<if>", interface_name(prefix)) if "<if>" in path else path
        scope.implied.setdefault(filled, []).append(row)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    vendor, output = Path(sys.argv[1]), Path(sys.argv[2])
    for family, table in Generator(Model(vendor)).run().items():
        (output / f"{family}.txt").write_text("\n".join([HEADER, *table.lines(), ""]))


if __name__ == "__main__":
    main()
