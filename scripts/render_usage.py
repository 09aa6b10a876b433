#!/usr/bin/env python3
"""Write what follows from the program's option declarations.

Without --as, it rewrites the two such files that are committed.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from renderers import bash_completion, man_page, options_page, qgis_usage

ROOT = Path(__file__).resolve().parent.parent
COMMITTED = {
    ROOT / "docs" / "options.md": options_page.render,
    ROOT / "qgis" / "geocluster" / "usage.json": qgis_usage.render,
}
BUILT = {"man": man_page.render, "bash": bash_completion.render}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="build/release/bin/geocluster")
    parser.add_argument("--check", action="store_true", help="only fail if a file is out of date")
    parser.add_argument("--as", dest="built", nargs=2, metavar=("man|bash", "FILE"))
    args = parser.parse_args()
    usage = json.loads(subprocess.check_output([args.program, "--json-usage"]))
    files = {Path(args.built[1]): BUILT[args.built[0]]} if args.built else COMMITTED
    for file, render in files.items():
        if not args.check:
            file.write_text(render(usage))
        elif file.read_text() != render(usage):
            sys.exit(f"{file} is out of date; run scripts/render_usage.py")


if __name__ == "__main__":
    main()
