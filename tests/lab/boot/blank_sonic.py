"""SONiC's programs, and ONIE before them. ONIE's shell and tools are a real BusyBox."""

import json
import shutil
import ssl
import time
from pathlib import Path

from machine import ADDRESS, PAUSE_SECONDS, Machine, Restart, Verdict, read_json, real_run, release_of

PLATFORM = "x86_64-lab_32x100g-r0"
HWSKU = "Lab-32x100G"
APPLETS = ("chmod", "cut", "mktemp", "rm", "sed", "sh", "sha256sum", "sha512sum", "sleep", "tr", "wget")


class Sonic(Machine):
    folders = ("/etc/sonic", "/host", f"/usr/share/sonic/device/{PLATFORM}")
    release = "SONiC.202505.1"
    starts_over = False
    next_release: str | None = None
    password_hash: str | None = None
    is_reloaded = False

    def boot(self) -> Verdict:
        self.on_disk(f"/usr/share/sonic/device/{PLATFORM}/default_sku").write_text(f"{HWSKU} t1\n")
        if self.settings.is_bare:
            self.release = self.onie()
        return super().boot()

    def onie(self) -> str:
        """An installer of the lab writes its release to `$LAB_INSTALLED`."""
        tools, installed = self.disk / "onie", self.disk / "installed"
        tools.mkdir()
        for applet in APPLETS:
            (tools / applet).symlink_to(shutil.which("busybox") or "/bin/busybox")
        (tools / "onie-sysinfo").write_text(f'#!/bin/sh\n[ "$*" = -s ] && echo {self.settings.serial}\n')
        (tools / "onie-sysinfo").chmod(0o755)
        environment = {"PATH": str(tools), "TMPDIR": str(self.disk), "LAB_INSTALLED": str(installed)}
        headers = (f"ONIE-SERIAL-NUMBER: {self.settings.serial}", "ONIE-OPERATION: os-install")
        while real_run([tools / "sh", self.fetch("onie-installer", *headers)], env=environment, check=False).returncode:
            time.sleep(PAUSE_SECONDS)
        return installed.read_text().strip()

    def command(self, words: list[str], typed: str) -> str | None:
        match words:
            case ["decode-syseeprom", "-s"]:
                return f"{self.settings.serial}\n"
            case ["show", "version"]:
                return f"\nSONiC Software Version: {self.release}\n"
            case ["sonic-cfggen", "-H", "-v", "DEVICE_METADATA.localhost.platform"]:
                return f"{PLATFORM}\n"
            case ["sonic-cfggen", "-H", "-k", hwsku, "--print-data"]:
                factory = json.loads(self.settings.factory)
                known = {key: factory["DEVICE_METADATA"]["localhost"][key] for key in ("hwsku", "platform", "mac")}
                data = {"DEVICE_METADATA": {"localhost": known}, "PORT": factory["PORT"]}
                return json.dumps(data) if hwsku == HWSKU else None
            case ["sonic-installer", "binary-version", image]:
                return f"{release_of(self.on_disk(image))}\n"
            case ["sonic-installer", "list"]:
                return f"Current: {self.release}\nNext: {self.next_release or self.release}\n"
            case ["sonic-installer", "install", "-y", image]:
                self.next_release = release_of(self.on_disk(image))
            case ["reboot"]:
                self.release, self.password_hash = self.next_release or self.release, None
                raise Restart
            case ["id", user]:
                return "uid=1000(admin)\n" if user == "admin" else None
            case ["chpasswd", "-e"] if typed.startswith("admin:"):
                self.password_hash = typed.strip().removeprefix("admin:")
            case ["openssl", *_]:
                real_run([str(self.redirect(word)) for word in words], capture_output=True, check=True)
            case ["config", "reload", "/etc/sonic/config_db.json", "-y", "-f"]:
                self.is_reloaded = True
            case _:
                return super().command(words, typed)
        return ""

    def verdict(self) -> Verdict | None:
        if not self.is_reloaded:
            return None
        file = self.on_disk("/etc/sonic/config_db.json")
        config = read_json(file)
        server, files = config["GNMI"]["gnmi"], config["GNMI"]["certs"]
        certificate: Path = self.on_disk(files["server_crt"])
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, self.on_disk(files["server_key"]))
        has_address = any(key.startswith(f"eth0|{ADDRESS}/") for key in config.get("MGMT_INTERFACE", {}))
        return Verdict(
            config=file.read_text(),
            release=self.release,
            is_reachable=has_address and server["port"] == str(self.settings.port),
            takes_login=server["user_auth"] == "password" and self.is_password(self.password_hash or "$6$none$"),
            # A reload adds the image's own features.
            load=json.dumps({"FEATURE": json.loads(self.settings.factory)["FEATURE"], **config}),
        )
