"""EOS's flash and `FastCli`. The simulated device's own parser then judges each line of the config."""

import json
import re

from machine import ADDRESS, Machine, Verdict, release_of, section


class Eos(Machine):
    folders = ("/mnt/flash",)
    release = "4.31.1F"
    starts_over = True
    next_release: str | None = None

    def command(self, words: list[str], typed: str) -> str | None:
        match words, typed.splitlines():
            case ["FastCli", "-p", "15", "-c", "show version | json"], []:
                return json.dumps({"serialNumber": self.settings.serial, "version": self.release})
            case ["FastCli", "-p", "15"], ["configure", line] if line.startswith("boot system flash:"):
                self.next_release = release_of(self.on_disk(line.replace("boot system flash:", "/mnt/flash/")))
                return ""
        return super().command(words, typed)

    def verdict(self) -> Verdict | None:
        file = self.on_disk("/mnt/flash/startup-config")
        if not file.exists():
            return None
        config = file.read_text()
        lines = config.splitlines()
        lines = lines[: lines.index("end")]
        port, api = section(lines, "interface Management1"), section(lines, "management api http-commands")
        vrfs = [line for line in port if line.startswith("vrf ")]
        listens = "no shutdown" in api and all(f"{vrf}\nno shutdown" in "\n".join(api) for vrf in vrfs)
        account = rf"^username {self.settings.username} privilege 15 role network-admin secret sha512 (\$6\$\S+)$"
        hashes = re.findall(account, config, re.MULTILINE)
        return Verdict(
            config=config,
            release=self.next_release or self.release,
            is_reachable=listens and any(line.startswith(f"ip address {ADDRESS}/") for line in port),
            takes_login=bool(hashes) and self.is_password(hashes[-1]),
            # The simulated device's hashes are not the real ones, so it keeps its own account.
            edit="\n".join(line for line in lines if not line.startswith((f"username {self.settings.username} ", "!"))),
        )
