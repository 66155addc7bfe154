"""The part of a first-boot script that every platform shares. Switches have Python 3.6 and only its library."""

import abc
import hashlib
import http.client
import json
import os
import random
import re
import ssl
import subprocess
import time
import urllib.error
import urllib.request
from typing import Any, Dict, Iterator, NamedTuple, Optional

SILENCE_SECONDS = 60
LONGEST_PAUSE_SECONDS = 30
# About ten minutes, which outlasts a restart of the operator.
REQUEST_TRIES = 30
DOWNLOAD_TRIES = 3
BLOCK_BYTES = 1 << 20


class Failure(Exception):
    """Its message is shown in the Device's status, so it must quote nothing from the day-0 config."""


class TurnedAway(Exception):
    """The operator does not wait for this switch, or cannot be reached."""


class Image(NamedTuple):
    url: str
    name: str
    checksum: str
    version: Optional[str]


class Account(NamedTuple):
    username: str
    password_hash: str


class DayZero(NamedTuple):
    config: Any
    # None if the operator logs in with a key or a certificate, which the config must then provide for.
    account: Optional[Account]
    port: int


class Switch(abc.ABC):
    platform: str
    image_folder: str
    # Whether the platform runs the script again after it has failed.
    starts_over: bool

    @abc.abstractmethod
    def serial(self) -> str:
        """The same serial number that the provider's probe finds."""

    @abc.abstractmethod
    def show_version(self) -> str: ...

    def runs(self, image: Image) -> bool:
        if image.version is None:
            return False
        return re.search(rf"(?<![\w.]){re.escape(image.version)}(?![\w.(])", self.show_version()) is not None

    @abc.abstractmethod
    def install(self, image: Image) -> bool:
        """Takes an image that has been checked. True if the switch now restarts, and will run the script again."""

    @abc.abstractmethod
    def stage(self, day0: DayZero) -> None:
        """Does all that leaves the way to the operator open."""

    def activate(self) -> None:  # noqa: B027
        """Does the rest, where ending the script is not enough."""


class Operator:
    def __init__(self, url: str, authorities: str, platform: str, serial: str) -> None:
        self.url = url
        self.tls = ssl.create_default_context(cadata=authorities or None) if url.startswith("https:") else None
        self.identity = {"platform": platform, "serial": serial}
        self.token = ""

    def hello(self) -> Optional[Image]:
        answer = self.post("hello", self.identity)
        if answer is None:
            raise TurnedAway("the operator gave no token")
        self.token = answer["token"]
        image = answer.get("image")
        return Image(image["url"], image["name"], image["checksum"], image.get("version")) if image else None

    def day_zero(self) -> DayZero:
        answer = self.ask("config", {})
        account = answer.get("account")
        return DayZero(
            answer["config"], account and Account(account["username"], account["passwordHash"]), answer["port"]
        )

    def report(self, step: str) -> None:
        log(step)
        self.ask("report", {"step": step})

    def report_failure(self, message: str) -> None:
        self.ask("report", {"failure": message[:300]})

    def ask(self, path: str, question: Dict[str, str]) -> Dict[str, Any]:
        """A token runs out during a long wait, and is spent if an answer was lost. Either way, get another."""
        for _ in range(3):
            answer = self.post(path, {**self.identity, **question, "token": self.token})
            if answer is not None:
                return answer
            self.hello()
        raise TurnedAway("the operator takes none of its own tokens")

    def post(self, path: str, body: Dict[str, str]) -> Optional[Dict[str, Any]]:
        """None if the token is refused."""
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/v1/{path}", json.dumps(body).encode(), headers)
        for _, pause in zip(range(REQUEST_TRIES), pauses()):
            try:
                with urllib.request.urlopen(request, timeout=SILENCE_SECONDS, context=self.tls) as response:
                    return dict(json.loads(response.read().decode()))
            except urllib.error.HTTPError as error:
                if error.code == 401:
                    return None
                if error.code < 500 and error.code != 429:
                    raise TurnedAway(f"the operator answers {error.code}") from None
                log(f"the operator answers {error.code}")
            except (OSError, http.client.HTTPException) as error:
                log(f"cannot reach the operator: {error}")
            time.sleep(pause)
        raise TurnedAway("the operator does not answer")


def main(switch: Switch, url: str, authorities: str) -> int:
    operator = Operator(url, authorities, switch.platform, switch.serial())
    log(f"this is {operator.identity['serial']}")
    for pause in pauses():
        try:
            if attempt(switch, operator):
                return 0
        except TurnedAway as refusal:
            log(str(refusal))
        if switch.starts_over:
            break
        time.sleep(pause)
    return 1


def attempt(switch: Switch, operator: Operator) -> bool:
    try:
        provision(switch, operator)
        return True
    except TurnedAway:
        raise
    except Exception as error:
        # A switch's own errors quote the line that it refused, which may hold a secret.
        message = str(error) if isinstance(error, Failure) else f"{type(error).__name__} on the switch; see its console"
        log(f"failed: {error}")
        operator.report_failure(message)
        return False


def provision(switch: Switch, operator: Operator) -> None:
    image = operator.hello()
    if image and not switch.runs(image):
        operator.report("DownloadingImage")
        obtain(image, os.path.join(switch.image_folder, image.name))
        # A download can outlast a token, and a refused one is shown to the administrator as a warning.
        operator.hello()
        operator.report("InstallingImage")
        if switch.install(image):
            return
    switch.stage(operator.day_zero())
    # Activating may take away the address that DHCP gave, so the last word comes first.
    operator.report("Done")
    switch.activate()


def obtain(image: Image, path: str) -> None:
    """Only a file that matches ever has the image's name, which may also be that of the running one."""
    algorithm, expected = image.checksum.lower().split(":")
    if os.path.exists(path) and digest(path, algorithm) == expected:
        return
    partial = path + ".part"
    try:
        download(image, partial)
        found = digest(partial, algorithm)
        if found != expected:
            raise Failure(f"the checksum of {image.name} is wrong: it is {algorithm}:{found}")
        os.replace(partial, path)
    finally:
        if os.path.exists(partial):
            os.remove(partial)


def download(image: Image, path: str) -> None:
    for tries, pause in enumerate(pauses(), 1):
        try:
            with urllib.request.urlopen(image.url, timeout=SILENCE_SECONDS) as response, open(path, "wb") as file:
                for block in iter(lambda: response.read(BLOCK_BYTES), b""):
                    file.write(block)
                if response.length:
                    raise OSError("the connection closed early")
                return
        except (OSError, http.client.HTTPException) as error:
            if tries == DOWNLOAD_TRIES:
                raise Failure(f"cannot download {image.name}: {error}") from None
            time.sleep(pause)


def digest(path: str, algorithm: str) -> str:
    state = hashlib.new(algorithm)
    with open(path, "rb") as file:
        for block in iter(lambda: file.read(BLOCK_BYTES), b""):
            state.update(block)
    return state.hexdigest()


def run(*command: str, typed: str = "") -> str:
    """No shell is involved, so an argument is only ever an argument."""
    ended = subprocess.run(command, input=typed.encode(), stdout=subprocess.PIPE, check=False)
    if ended.returncode != 0:
        raise Failure(f"{command[0]} ended with status {ended.returncode}")
    return ended.stdout.decode()


def save(path: str, text: str) -> None:
    """The file appears whole or not at all, as a switch that finds half a config does not boot blank again."""
    with open(path + ".part", "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    os.replace(path + ".part", path)


def commands(config: str) -> Iterator[str]:
    """A closing `end` is left out, so that more can follow."""
    return (line for line in config.rstrip().split("\n") if line.rstrip() != "end")


def pauses() -> Iterator[float]:
    """They are uneven, so that switches which were powered on together drift apart."""
    longest = 1.0
    while True:
        yield random.uniform(longest / 2, longest)
        longest = min(longest * 2, LONGEST_PAUSE_SECONDS)


def log(message: str) -> None:
    print(f"linecard: {message}", flush=True)
