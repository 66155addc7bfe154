"""EOS runs this until there is a startup config, and then restarts into it."""

import json
import re
from typing import List, Optional

from linecard_boot import DayZero, Failure, Image, Switch, commands, run, save


class Eos(Switch):
    platform = "eos"
    image_folder = "/mnt/flash"
    starts_over = True

    def serial(self) -> str:
        version = json.loads(self.show_version())
        # A virtual switch may have no serial number.
        return str(version.get("serialNumber") or version["systemMacAddress"])

    def show_version(self) -> str:
        return run("FastCli", "-p", "15", "-c", "show version | json")

    def install(self, image: Image) -> bool:
        answer = run("FastCli", "-p", "15", typed=f"configure\nboot system flash:{image.name}\n")
        if re.search(r"^% ", answer, re.MULTILINE):
            raise Failure(f"the switch will not boot from {image.name}")
        return False

    def stage(self, day0: DayZero) -> None:
        lines = list(commands(day0.config))
        vrf = management_vrf(lines)
        if day0.account:
            username, password_hash = day0.account
            lines.append(f"username {username} privilege 15 role network-admin secret sha512 {password_hash}")
        lines += ["management api http-commands", "   no shutdown"]
        if vrf:
            lines += [f"   vrf {vrf}", "      no shutdown"]
        save("/mnt/flash/startup-config", "\n".join([*lines, "end", ""]))


def management_vrf(lines: List[str]) -> Optional[str]:
    """eAPI listens only in the VRFs that it is told of."""
    is_management = False
    for line in lines:
        words = line.split()
        if words[:1] == ["interface"]:
            is_management = "".join(words[1:]).lower().startswith("ma")
        elif is_management and words[:1] == ["vrf"] and words[1:2] != ["instance"]:
            return words[-1]
        elif words and not line[0].isspace():
            is_management = False
    return None
