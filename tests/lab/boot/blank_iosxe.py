"""Guest Shell's `cli` module, with the few commands that a first boot needs."""

import re
from xml.sax.saxutils import escape

from machine import ADDRESS, Machine, Restart, Verdict, hostname, provide, release_of, section

GRAMMAR = re.compile(
    r"""!.* | hostname\ \S+ | ip\ domain\ name\ \S+ | ip\ route\ (vrf\ \S+\ )?[\d.\ ]+ | enable\ secret\ 9\ \$9\$\S+
    | interface\ \S+ | \ vrf\ forwarding\ \S+ | \ ip\ address\ [\d.]+\ [\d.]+ | \ no\ shutdown | \ description\ .+
    | username\ \S+\ privilege\ 15\ secret\ 9\ \$9\$\S+ | netconf-yang(\ feature\ candidate-datastore)?
    | event\ manager\ applet\ \S+ | event\ none\ maxrun\ \d+
    | action\ [\d.]+\ cli\ command\ "[^"]+"(\ pattern\ "[^"]+")?
    """,
    re.VERBOSE,
)


class CLIConfigurationError(Exception):
    pass


class Iosxe(Machine):
    folders = ("/bootflash/guest-share",)
    release = "17.12.01"
    starts_over = False
    startup: list[str] | None = None

    def prepare(self, script: str) -> None:
        self.running: list[str] = []
        provide("cli", configure=self.configure, execute=self.exec_mode)

    def configure(self, lines: list[str]) -> None:
        for line in lines:
            if not GRAMMAR.fullmatch(line):
                raise CLIConfigurationError(f"% Invalid input detected: {line}")
            self.running.append(line)

    def exec_mode(self, command: str) -> str:
        match command.split():
            case ["show", "version"]:
                return f"Cisco IOS XE Software, Version {self.release}\nProcessor board ID {self.settings.serial}\n"
            case ["write", "memory"]:
                self.startup = list(self.running)
                return "[OK]"
            case ["event", "manager", "run", name] if f"event manager applet {name}" in self.running:
                (file,) = re.findall(r"install add file bootflash:(\S+) activate commit", "\n".join(self.running))
                self.release = release_of(self.on_disk(f"/bootflash/{file}"))
                raise Restart
        raise SyntaxError(command)

    def verdict(self) -> Verdict | None:
        if not (lines := self.startup):
            return None
        port = section(lines, "interface GigabitEthernet0/0")
        has_address = "no shutdown" in port and any(line.startswith(f"ip address {ADDRESS} ") for line in port)
        hashes = [line.split()[-1] for line in lines if line.startswith(f"username {self.settings.username} ")]
        name = f"<hostname>{escape(hostname(lines))}</hostname>"
        return Verdict(
            config="\n".join(lines),
            release=self.release,
            is_reachable=has_address and "netconf-yang" in lines,
            takes_login=bool(hashes) and self.is_password(hashes[-1]),
            edit=f'<native xmlns="http://cisco.com/ns/yang/Cisco-IOS-XE-native">{name}</native>',
        )
