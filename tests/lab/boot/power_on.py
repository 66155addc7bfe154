"""Boots one blank switch, whose folder holds `settings.json`. Once it is configured, writes `verdict.json` and ends."""

import dataclasses
import json
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from blank_eos import Eos
from blank_iosxe import Iosxe
from blank_nxos import Nxos
from blank_sonic import Sonic
from machine import Machine, Settings, read_json

MACHINES: dict[str, Callable[[Settings, Path], Machine]] = {"eos": Eos, "iosxe": Iosxe, "nxos": Nxos, "sonic": Sonic}


def end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=end_with_parent, daemon=True).start()
    folder = Path(__file__).resolve().parent
    settings = Settings(**read_json(folder / "settings.json"))
    verdict = MACHINES[settings.platform](settings, folder / "disk").boot()
    (folder / "verdict.json").write_text(json.dumps(dataclasses.asdict(verdict)))


main()
