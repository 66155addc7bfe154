"""Holds the commands that were typed for some intents against what Arista's generator renders for the same.

The argument is a JSON file: a list of objects with `intent` and `typed`.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from pyavd import get_device_config

SESSION = re.compile(r"configure session .*|end|exit|EOF")


def is_known(command: str, rendered: set[str]) -> bool:
    """A removal must be a rendered line, or the start of one, with the opposite sense."""
    if command in rendered or f"no {command}" in rendered:
        return True
    verb, _, subject = command.partition(" ")
    lines = (line.removeprefix("no ") + " " for line in rendered)
    return verb in ("no", "default") and any(line.startswith(subject + " ") for line in lines)


def relatives(intent: dict[str, Any]) -> list[dict[str, Any]]:
    """Where AVD has no key for a command, the intent for which it renders that command elsewhere or negated."""
    found: list[dict[str, Any]] = []
    for loopback in intent.get("loopback_interfaces", []):
        if "mtu" in loopback:
            found.append({"ethernet_interfaces": [{"name": "Ethernet1", "mtu": loopback["mtu"]}]})
    for process in intent.get("router_ospf", {}).get("process_ids", []):
        if "passive_interfaces" in process:
            negated = {"id": process["id"], "no_passive_interfaces": process["passive_interfaces"]}
            found.append({"router_ospf": {"process_ids": [negated]}})
    # AVD renders the delay only beside `enabled`, which the provider has normalised away.
    overload = intent.get("router_isis", {}).get("set_overload_bit", {})
    if "on_startup" in overload:
        found.append({"router_isis": {**intent["router_isis"], "set_overload_bit": {**overload, "enabled": True}}})
    return found


def main() -> None:
    cases = json.loads(Path(sys.argv[1]).read_text())
    strangers, count = set(), 0
    for case in cases:
        intents = [case["intent"], *relatives(case["intent"])]
        rendered = {line.strip() for intent in intents for line in get_device_config(intent).splitlines()}
        # Some templates spell the default VRF out, which a device never prints.
        rendered |= {line.replace(" vrf default", "") for line in rendered}
        commands = [line for line in case["typed"].splitlines() if not SESSION.fullmatch(line)]
        strangers |= {command for command in commands if not is_known(command, rendered)}
        count += len(commands)
    if strangers or not count:
        sys.exit(f"of {count} commands, pyavd does not render these:\n" + "\n".join(sorted(strangers)))


if __name__ == "__main__":
    main()
