"""POAP: its check of the script, its environment, and the modules `cli` and `cisco.vrf`."""

import hashlib
import json
import os
import re

from machine import ADDRESS, Machine, Verdict, hostname, provide, release_of, section

FACTORY_IMAGE = "bootflash:///nxos64-cs.10.3.1.F.bin"


class Nxos(Machine):
    folders = ("/bootflash",)
    release = "10.3(1)"
    starts_over = True

    def prepare(self, script: str) -> None:
        lines = script.splitlines(keepends=True)
        summed = "".join(line for line in lines if not line.startswith("#md5sum"))
        if lines[1] != f'#md5sum="{hashlib.md5(summed.encode()).hexdigest()}"\n':
            raise SystemExit("lab: the script does not match its md5sum line")
        self.boot_image = self.saved_boot_image = self.scheduled = ""
        self.has_route = False
        os.environ.update(POAP_SERIAL=self.settings.serial, POAP_VRF="management", POAP_INTF="mgmt0")
        provide("cli", cli=self.cli)
        provide("cisco")
        provide("cisco.vrf", set_global_vrf=lambda vrf: setattr(self, "has_route", vrf == "management"))

    def cli(self, command: str) -> str:
        match command.split():
            case ["show", "version"]:
                return f"  NXOS: version {self.release}\n  NXOS image file is: {FACTORY_IMAGE}\n"
            case ["config", "terminal", ";", "boot", "nxos", image]:
                self.boot_image = image
            case ["copy", "running-config", "startup-config"]:
                self.saved_boot_image = self.boot_image
            case ["copy", file, "scheduled-config"]:
                self.scheduled += self.on_disk(file.replace("bootflash:", "/bootflash/")).read_text()
            case _:
                raise SyntaxError(command)
        return ""

    def verdict(self) -> Verdict | None:
        if not self.saved_boot_image:
            raise SystemExit("lab: no boot image is saved, so the switch stops in its loader")
        if self.saved_boot_image != FACTORY_IMAGE:
            self.release = release_of(self.on_disk(self.saved_boot_image.replace("bootflash:", "/bootflash/")))
        lines = self.scheduled.splitlines()
        has_address = any(line.startswith(f"ip address {ADDRESS}/") for line in section(lines, "interface mgmt0"))
        account = rf"^username {self.settings.username} password 5 (\$5\$\S+) role network-admin$"
        hashes = re.findall(account, self.scheduled, re.MULTILINE)
        return Verdict(
            config=self.scheduled,
            release=self.release,
            is_reachable=has_address and "feature nxapi" in lines,
            takes_login=bool(hashes) and self.is_password(hashes[-1]),
            edit=json.dumps({"topSystem": {"attributes": {"name": hostname(lines)}}}),
        )
