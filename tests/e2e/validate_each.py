"""Runs a vendor's `validate`, which takes one file, on many in its strict mode. Its tables are loaded only once."""

import os
import runpy
import sys


def main() -> None:
    script, *files = sys.argv[1:]
    os.environ["VALIDATE_STRICT"] = "1"
    validator = runpy.run_path(script)
    refused = []
    for file in files:
        validator["errors"].clear()
        validator["warnings"].clear()
        if validator["main"]([script, file]) != 0:
            print(f"the errors above are those of {file}", file=sys.stderr)
            refused.append(file)
    sys.exit(1 if refused else 0)


if __name__ == "__main__":
    main()
