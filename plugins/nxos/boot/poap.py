"""POAP runs this until it ends with status 0, and then restarts the switch into the scheduled config."""

import os
import re
from typing import Optional

from cisco.vrf import set_global_vrf
from cli import cli
from linecard_boot import DayZero, Failure, Image, Switch, commands, save


class Nxos(Switch):
    platform = "nxos"
    image_folder = "/bootflash"
    starts_over = True

    def __init__(self) -> None:
        # Sockets then leave by the port that DHCP answered on.
        set_global_vrf(os.environ["POAP_VRF"])
        self.image: Optional[str] = None

    def serial(self) -> str:
        return os.environ["POAP_SERIAL"]

    def show_version(self) -> str:
        return str(cli("show version"))

    def install(self, image: Image) -> bool:
        self.image = f"bootflash:{image.name}"
        return False

    def stage(self, day0: DayZero) -> None:
        lines = [*commands(day0.config), "feature nxapi"]
        if day0.account:
            lines.append(f"username {day0.account.username} password 5 {day0.account.password_hash} role network-admin")
        if not any(line.split()[:3] == ["username", "admin", "password"] for line in lines):
            raise Failure("the day-0 config must give the user admin a password, or the console would be locked")

        cli(f"config terminal ; boot nxos {self.image or self.running_image()}")
        cli("copy running-config startup-config")
        save("/bootflash/linecard-day0.cfg", "\n".join(lines) + "\n")
        try:
            cli("copy bootflash:linecard-day0.cfg scheduled-config")
        finally:
            os.remove("/bootflash/linecard-day0.cfg")

    def running_image(self) -> str:
        found = re.search(r"NXOS image file is:\s+(\S+)", self.show_version())
        if not found:
            raise Failure("show version names no image to boot")
        return found.group(1)
