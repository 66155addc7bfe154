"""Puts many configurations through SONiC's `validate`, which takes one and compiles every model for it.

Arguments: that script, then the files. Its own code maps each onto the models, and yanglint checks them all at once.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def main(validate: Path, files: list[str], folder: Path) -> None:
    script: dict[str, Any] = {"__file__": str(validate)}
    exec(validate.read_text().rstrip().removesuffix("main()"), script)
    tables, yanglint = script["load_tables"](), script["yanglint"]
    documents: list[Path] = []
    options: list[str] = []

    def keep_for_later(*given: str, data: list[str]) -> subprocess.CompletedProcess[str]:
        options[:] = given
        documents.append(Path(shutil.copy(data[0], folder / f"{len(documents)}.xml")))
        return subprocess.CompletedProcess(given, 0)

    script.update(load_tables=lambda: tables, yanglint=keep_for_later, print=lambda _: None)
    for file in files:
        sys.argv[1:] = [file]
        try:
            script["main"]()
        except SystemExit as end:
            if end.code:
                sys.exit(f"{file}: {end.code}")
    if yanglint(*options, data=documents).returncode:
        runs = ((file, yanglint(*options, data=[document])) for file, document in zip(files, documents, strict=True))
        sys.exit(next(f"{file}: {run.stderr}" for file, run in runs if run.returncode))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2:], Path(scratch))
