"""One family's table, as it is put together and as text."""

from dataclasses import dataclass, field

INDENT = "    "


@dataclass
class Scope:
    """A family's document, or the entries of one list."""

    dn: str = "sys"
    head: str = ""
    keys: list[list[str]] = field(default_factory=list)
    # Rows whose value is in their path. Other paths may depend on them.
    objects: list[list[str]] = field(default_factory=list)
    # By path.
    leaves: dict[str, list[list[str]]] = field(default_factory=dict)
    implied: dict[str, list[str]] = field(default_factory=dict)
    # By list and class: the entries of one list may be objects of several classes.
    lists: dict[tuple[str, str], "Scope"] = field(default_factory=dict)

    def lines(self) -> list[str]:
        paths = list(dict.fromkeys([*self.leaves, *self.implied]))
        depends_on_others = [path for path in paths if path.startswith("/") or "{domain_id}" in path]
        own = sorted((path for path in paths if path not in depends_on_others), key=lambda path: path != ".")
        lines = columns(self.keys)
        lines += [line for path in own for line in self.block(path)]
        lines += [" ".join(row).rstrip() for row in self.objects]
        lines += [line for path in depends_on_others for line in self.block(path)]
        for scope in self.lists.values():
            lines += [scope.head, *(INDENT + line for line in scope.lines())]
        return lines

    def block(self, path: str) -> list[str]:
        rows = columns(sorted(self.leaves.get(path, [])))
        rows += self.implied.get(path, [])
        return [f"at {path}", *(INDENT + row for row in rows)]


def columns(rows: list[list[str]]) -> list[str]:
    """Lines up the first two words of each row."""
    first, second = (max((len(row[column]) for row in rows), default=0) for column in (0, 1))
    return [" ".join([row[0].ljust(first), row[1].ljust(second), *filter(None, row[2:])]).rstrip() for row in rows]
