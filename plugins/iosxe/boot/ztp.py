"""IOS-XE runs this in Guest Shell, once for each boot without a startup config."""

import os
import re
from typing import List

import cli
from linecard_boot import DayZero, Failure, Image, Switch, commands, save


class Iosxe(Switch):
    platform = "iosxe"
    # The one folder that both Guest Shell and IOS see.
    image_folder = "/bootflash/guest-share"
    starts_over = False
    # It holds the checksum of the image that the last boot handed to the installer.
    note = image_folder + "/linecard-installed"

    def __init__(self) -> None:
        self.lines: List[str] = []
        self.access: List[str] = []

    def serial(self) -> str:
        found = re.search(r"Processor board ID\s+(\S+)", self.show_version())
        if not found:
            raise Failure("show version tells no serial number")
        return found.group(1)

    def show_version(self) -> str:
        return str(cli.execute("show version"))

    def runs(self, image: Image) -> bool:
        if super().runs(image):
            return True
        if not os.path.exists(self.note):
            return False
        with open(self.note) as note:
            was_installed = note.read() == image.checksum
        if was_installed and image.version:
            os.remove(self.note)
            raise Failure(f"{image.name} was installed, and show version does not say {image.version}")
        return was_installed

    def install(self, image: Image) -> bool:
        # The installer asks questions, which only an applet can answer. Not saving keeps the switch blank.
        install = f"install add file bootflash:guest-share/{image.name} activate commit"
        applet = [
            "event manager applet linecard-install",
            "event none maxrun 1800",
            'action 1.0 cli command "enable"',
            rf'action 2.0 cli command "{install}" pattern "\[y\/n\/q\]"',
            'action 2.1 cli command "n" pattern "proceed"',
            'action 2.2 cli command "y"',
        ]
        cli.configure(applet)
        save(self.note, image.checksum)
        cli.execute("event manager run linecard-install")
        return True

    def stage(self, day0: DayZero) -> None:
        self.lines = [line for line in commands(day0.config) if line.strip()]
        self.access = ["netconf-yang"]
        if day0.account:
            username, password_hash = day0.account
            self.access.insert(0, f"username {username} privilege 15 secret 9 {password_hash}")

    def activate(self) -> None:
        cli.configure(self.lines)
        cli.configure(self.access)
        cli.execute("write memory")
        if os.path.exists(self.note):
            os.remove(self.note)
