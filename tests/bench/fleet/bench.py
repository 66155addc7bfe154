"""Measures the operator and its peers on simulated switches. docs/performance.md has the method."""

import argparse
import resource
from pathlib import Path

import scenarios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, help="the folder with linecard and linecard-lab")
    parser.add_argument("--only", action="append", choices=["compare", "session", "small", "large", "scale"])
    parser.add_argument("--devices", type=int, default=1000, help="scale takes ten times as many")
    options = parser.parse_args()
    if options.devices < 10:
        parser.error("--devices must be at least 10")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    parts = {
        "compare": lambda: scenarios.compare(options.binaries, options.devices),
        "session": lambda: scenarios.session(options.binaries, options.devices),
        "small": lambda: scenarios.small(options.binaries),
        "large": lambda: scenarios.large(options.binaries),
        "scale": lambda: scenarios.scale(options.binaries, 10 * options.devices),
    }
    print("| Work | Median (least to most) |\n|---|---|")
    for name in options.only or parts:
        parts[name]()


if __name__ == "__main__":
    main()
