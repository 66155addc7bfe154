"""Holds the commands that were typed for some intents against what Arista's generator renders for the same.

The argument is a JSON file: a list of objects with `intent` and `typed`.
"""

import json
import re
import sys
from pathlib import Path

from pyavd import get_device_config

SESSION = re.compile(r"configure session .*|end|exit|EOF")


def is_known(command: str, rendered: set[str]) -> bool:
    """A removal must be a rendered line, or the start of one, with the opposite sense."""
    if command in rendered or f"no {command}" in rendered:
        return True
    verb, _, subject = command.partition(" ")
    lines = (line.removeprefix("no ") + " " for line in rendered)
    return verb in ("no", "default") and any(line.startswith(subject + " ") for line in lines)


def main() -> None:
    cases = json.loads(Path(sys.argv[1]).read_text())
    strangers, count = set(), 0
    for case in cases:
        rendered = {line.strip() for line in get_device_config(case["intent"]).splitlines()}
        # Some templates spell the default VRF out, which a device never prints.
        rendered |= {line.replace(" vrf default", "") for line in rendered}
        commands = [line for line in case["typed"].splitlines() if not SESSION.fullmatch(line)]
        strangers |= {command for command in commands if not is_known(command, rendered)}
        count += len(commands)
    if strangers or not count:
        sys.exit(f"of {count} commands, pyavd does not render these:\n" + "\n".join(sorted(strangers)))


if __name__ == "__main__":
    main()
