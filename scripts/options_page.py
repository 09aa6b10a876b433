#!/usr/bin/env python3
"""Write docs/options.md from the program's own option declarations."""

import argparse
import json
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parent.parent / "docs" / "options.md"

HEAD = """\
<!-- Written by scripts/options_page.py. Edit the option's declaration, then run that. -->
# Options

```
geocluster classify [options] INPUT... OUTPUT
geocluster features [options] INPUT OUTPUT
```

Options go before or after the files, as `--name value` or `--name=value`. Lists add up; for other
options the last value counts. GDAL's `--config`, `--optfile`, `--debug` and `--formats` work too,
and `--json-usage` prints these tables as JSON.
"""


def table_row(option: dict[str, Any]) -> str:
    flag = ("-" if len(option["name"]) == 1 else "--") + option["name"]
    value = "|".join(option["choices"]) if "choices" in option else option.get("metavar", "")
    spellings = [f"{flag} {value}".strip(), *option["aliases"]]
    default = f" Default: {option['default']}." if "default" in option else ""
    cells = [", ".join(f"`{spelling}`" for spelling in spellings), option["description"] + default]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def options_of(program: str, command: str) -> list[dict[str, Any]]:
    usage = json.loads(subprocess.check_output([program, command, "--json-usage"]))
    return list(usage["input_arguments"])


def section(title: str, options: list[dict[str, Any]]) -> str:
    text = f"\n## {title}\n"
    for category, members in groupby(options, lambda option: option["category"]):
        text += f"\n### {category}\n\n| Option | Meaning |\n|---|---|\n"
        text += "".join(map(table_row, members))
    return text


def page(program: str) -> str:
    commands = {name: options_of(program, name) for name in ("classify", "features")}
    shared = [option for option in commands["classify"] if option in commands["features"]]
    text = HEAD + section("Both commands", shared)
    for name, options in commands.items():
        text += section(name, [option for option in options if option not in shared])
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="build/release/bin/geocluster")
    parser.add_argument("--check", action="store_true", help="only fail if the page is out of date")
    args = parser.parse_args()
    if not args.check:
        PAGE.write_text(page(args.program))
    elif PAGE.read_text() != page(args.program):
        sys.exit(f"{PAGE} is out of date; run scripts/options_page.py")


if __name__ == "__main__":
    main()
