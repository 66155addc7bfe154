"""What every blank switch does: fetch a script with a real client, and run it where it can do no harm."""

import abc
import base64
import builtins
import hashlib
import json
import os
import socket
import subprocess
import sys
import time
import urllib.parse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

# The operator dials this, so a day-0 config must give it to the management port.
ADDRESS = "127.0.0.1"
PAUSE_SECONDS = 0.5

STANDARD_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
CRYPT_ALPHABET = b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

real_run = subprocess.run


class Restart(BaseException):
    """No script can catch it."""


@dataclass
class Settings:
    platform: str
    serial: str
    username: str
    password: str
    port: int
    # What DHCP would have said: the address that it gave, and the URL that the script's path continues.
    lease: str
    server: str
    is_bare: bool
    factory: str


@dataclass
class Verdict:
    config: str
    release: str
    is_reachable: bool
    takes_login: bool
    # The same config in the simulated device's own form, as far as the stand-in can translate it.
    edit: str | None = None
    load: str | None = None


class Machine(abc.ABC):
    # The folders that a script may use, which lie under `disk`.
    folders: tuple[str, ...]
    release: str
    # Whether the platform fetches the script again after it has failed.
    starts_over: bool

    def __init__(self, settings: Settings, disk: Path) -> None:
        self.settings, self.disk = settings, disk
        self.is_confined = False
        self.has_route = True
        for folder in self.folders:
            self.on_disk(folder).mkdir(parents=True)
        sys.addaudithook(self.audit)

    @abc.abstractmethod
    def verdict(self) -> Verdict | None:
        """None while the switch is blank."""

    def prepare(self, script: str) -> None:  # noqa: B027
        """Sets up what the script finds at each boot."""

    def command(self, words: list[str], typed: str) -> str | None:
        """The output of one of the switch's programs, or None if it fails."""
        raise FileNotFoundError(words[0])

    def boot(self) -> Verdict:
        while True:
            script = self.fetch(f"boot/{self.settings.platform}.py").read_text()
            try:
                self.prepare(script)
                status = self.execute(script)
            except Restart:
                print("lab: restarting", flush=True)
                continue
            if status == 0 and (verdict := self.verdict()):
                return verdict
            if not self.starts_over:
                raise SystemExit(f"lab: the script ended with {status}, and the switch stays blank")
            time.sleep(PAUSE_SECONDS)

    def fetch(self, path: str, *headers: str) -> Path:
        server, file = urllib.parse.urlsplit(self.settings.server), self.disk / "fetched"
        if server.scheme == "tftp":
            client = [
                "tftp",
                "-m",
                "binary",
                str(server.hostname),
                str(server.port or 69),
                "-c",
                "get",
                path,
                file.name,
            ]
        else:
            client = ["curl", "-sSf", "--noproxy", "*", "--interface", self.settings.lease, "-o", file.name]
            client += [f"-H{header}" for header in headers] + [f"{self.settings.server}/{path}"]
        while True:
            file.unlink(missing_ok=True)
            # tftp ends with 0 even when it has failed, so its silence is what counts.
            ended = real_run(client, cwd=self.disk, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            if ended.returncode == 0 and not ended.stdout + ended.stderr:
                return file
            print(f"lab: {client[0]}: {(ended.stdout + ended.stderr).decode().strip()}", flush=True)
            time.sleep(PAUSE_SECONDS)

    def execute(self, script: str) -> object:
        connect = socket.create_connection
        stand_ins: list[tuple[object, str, object]] = [
            (builtins, "open", self.redirected(open)),
            (os, "remove", self.redirected(os.remove)),
            (os, "replace", self.redirected(os.replace)),
            (os.path, "exists", self.redirected(os.path.exists)),
            (subprocess, "run", self.run),
            (socket, "create_connection", lambda to, timeout, _: connect(to, timeout, (self.settings.lease, 0))),
        ]
        originals = [(module, name, getattr(module, name)) for module, name, _ in stand_ins]
        try:
            for module, name, stand_in in stand_ins:
                setattr(module, name, stand_in)
            self.is_confined = True
            exec(compile(script, "script", "exec"), {"__name__": "__main__"})
        except SystemExit as end:
            return end.code or 0
        finally:
            self.is_confined = False
            for module, name, original in originals:
                setattr(module, name, original)
        return 0

    def run(self, words: list[str], *, input: bytes, **_: object) -> subprocess.CompletedProcess[bytes]:
        self.is_confined = False
        try:
            output = self.command(list(words), input.decode())
        finally:
            self.is_confined = True
        return subprocess.CompletedProcess(words, int(output is None), (output or "").encode())

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Stops whatever gets past the stand-ins, since the script takes itself for root on a switch."""
        if not self.is_confined:
            return
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        changes_a_file = writes or event in ("os.remove", "os.rename", "os.mkdir", "os.chmod")
        if changes_a_file and not Path(arguments[0]).resolve().is_relative_to(self.disk):
            raise PermissionError(f"the lab has no {arguments[0]}")
        if event in ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn"):
            raise PermissionError(f"the lab has no stand-in for {event}")
        if event == "socket.connect" and not (self.has_route and arguments[1][0].startswith("127.")):
            raise OSError("Network is unreachable")

    def redirected(self, function: Callable[..., object]) -> Callable[..., object]:
        return lambda *arguments, **named: function(*map(self.redirect, arguments), **named)

    def redirect(self, argument: object) -> object:
        is_ours = isinstance(argument, str) and argument.startswith(tuple(f"{it}/" for it in self.folders))
        return str(self.on_disk(str(argument))) if is_ours else argument

    def on_disk(self, path: str) -> Path:
        return self.disk / path.lstrip("/")

    def is_password(self, stored: str) -> bool:
        """By OpenSSL's hashes, which share no code with the operator's."""
        _, scheme, salt, _ = stored.split("$")
        password = self.settings.password
        if scheme == "9":
            key = base64.b64encode(hashlib.scrypt(password.encode(), salt=salt.encode(), n=16384, r=1, p=1, dklen=32))
            spelt = key.rstrip(b"=").translate(bytes.maketrans(STANDARD_ALPHABET, CRYPT_ALPHABET)).decode()
            return stored == f"$9${salt}${spelt}"
        hasher = ["openssl", "passwd", f"-{scheme}", "-salt", salt, "-stdin"]
        return stored == real_run(hasher, input=password, capture_output=True, text=True, check=True).stdout.strip()


def release_of(image: Path) -> str:
    """The lab's images are text, with a line `# release: NAME`."""
    return image.read_text().split("# release: ")[1].split()[0]


def provide(name: str, **members: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members)


def section(lines: list[str], heading: str) -> list[str]:
    """The indented lines under every occurrence of a heading, less their indent."""
    found, is_inside = [], False
    for line in lines:
        if not line.startswith(" "):
            is_inside = line == heading
        elif is_inside:
            found.append(line.strip())
    return found


def hostname(lines: list[str]) -> str:
    return next((line.split()[1] for line in reversed(lines) if line.startswith("hostname ")), "switch")


def read_json(file: Path) -> Any:  # noqa: ANN401
    return json.loads(file.read_text())
