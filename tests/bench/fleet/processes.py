"""The lab and the operator, as child processes."""

import json
import os
import re
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from cluster import Cluster, for_each
from workload import Json

# Each switch takes two of its process's files, and a process may have as few as 20,000.
SWITCHES_IN_A_LAB = 5000
# Left to itself, the API server grows by some 2 MiB for each device.
API_SERVER_MEMORY = "8GiB"
LONGEST_STANDSTILL_SECONDS = 300
QUIET_SECONDS = 2


@contextmanager
def running(command: list[str | Path], log: Path, **environment: str) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | environment)
    try:
        yield process
    except Exception:
        print(f"The end of {log.name}:\n{log.read_text()[-3000:]}")
        raise
    finally:
        process.terminate()
        process.wait()


def wait_for(process: subprocess.Popen[bytes], is_ready: Callable[[], bool]) -> None:
    while not is_ready():
        if process.poll() is not None:
            raise RuntimeError(f"{process.args!r} has ended")
        time.sleep(0.2)


@dataclass(frozen=True)
class Switch:
    name: str
    port: int
    username: str
    password: str
    lab: tuple[Path, Path]

    def ask(self, command: str, *more: str, text: str = "") -> str:
        program, folder = self.lab
        arguments: list[str | Path] = [program, command, "--dir", folder, self.name, *more]
        return subprocess.run(arguments, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout

    def count(self, what: str) -> int:
        return int(json.loads(self.ask("stats"))[what])


@dataclass(frozen=True)
class Lab:
    binaries: Path
    folder: Path
    cluster: Cluster
    switches: list[Switch]

    @property
    def names(self) -> list[str]:
        return [switch.name for switch in self.switches]


@contextmanager
def lab(binaries: Path, count: int, device_spec: Json) -> Iterator[Lab]:
    """A new cluster, with a Device and a Secret for each of `count` IOS-XE switches."""
    program = binaries / "linecard-lab"
    with TemporaryDirectory(prefix="linecard-bench-") as temporary, ExitStack() as stack:
        manifests, switches = [], []
        for index, first in enumerate(range(0, count, SWITCHES_IN_A_LAB)):
            folder = Path(temporary, str(index))
            devices = f"iosxe:sw{index}:{min(SWITCHES_IN_A_LAB, count - first)}"
            command: list[str | Path] = [program, "up", "--dir", folder, "--device", devices]
            command += ["--cluster"] * (index == 0)
            process = stack.enter_context(running(command, folder.with_suffix(".log"), GOMEMLIMIT=API_SERVER_MEMORY))
            wait_for(process, (folder / "ready").exists)
            documents = list(yaml.load_all((folder / "devices.yaml").read_text(), yaml.CSafeLoader))
            for secret, device in zip(documents[::2], documents[1::2], strict=True):
                device["spec"] |= device_spec
                name, port, login = device["metadata"]["name"], device["spec"]["port"], secret["stringData"]
                switches.append(Switch(name, port, login["username"], login["password"], (program, folder)))
            manifests += documents
        cluster = Cluster(Path(temporary, "0", "kubeconfig"))
        for_each(manifests, cluster.create)
        yield Lab(binaries, Path(temporary), cluster, switches)


@dataclass(frozen=True)
class Operator:
    process: subprocess.Popen[bytes]
    port: int

    def cpu_seconds(self) -> float:
        """Of all its threads, in user and kernel mode. This is how Linux numbers a process's clock."""
        return time.clock_gettime((~self.process.pid << 3) | 2)

    def memory_kib(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return sum(int(kib) for kib in re.findall(r"^RssAnon:\s+(\d+)", status, re.MULTILINE))

    def metrics(self) -> dict[str, float]:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.port}/metrics") as response:
            lines = response.read().decode().splitlines()
        samples = (line.removeprefix("linecard_").rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {series: float(value) for series, value in samples}

    def runs(self, outcome: str) -> int:
        return int(self.metrics()[f'runs_total{{outcome="{outcome}"}}'])

    def is_leading(self) -> bool:
        try:
            return self.metrics()["leader"] == 1
        except OSError:
            return False

    def reach(self, series: str, value: int) -> None:
        """Waits for as long as the metric keeps moving."""
        last, moved = None, time.monotonic()
        while (now := self.metrics().get(series, 0)) < value:
            if now != last:
                last, moved = now, time.monotonic()
            if time.monotonic() - moved > LONGEST_STANDSTILL_SECONDS:
                raise RuntimeError(f"{series} stays at {now}, short of {value}: {self.metrics()}")
            time.sleep(1 + value / 2000)

    def settle(self) -> None:
        """Waits until no more runs come."""
        last = None
        while (now := self.runs("read") + self.runs("written")) != last:
            last = now
            time.sleep(QUIET_SECONDS)


@contextmanager
def operator(lab: Lab, *flags: str) -> Iterator[Operator]:
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    command: list[str | Path] = [lab.binaries / "linecard", "operator", f"--metrics-listen=127.0.0.1:{port}"]
    command += ["--no-device-metrics", "--log-format=json", *flags]
    with running(command, lab.folder / "operator.log", KUBECONFIG=str(lab.cluster.kubeconfig)) as process:
        started = Operator(process, port)
        wait_for(process, started.is_leading)
        yield started
