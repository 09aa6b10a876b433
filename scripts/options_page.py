#!/usr/bin/env python3
"""Write docs/options.md from the program's own option declarations."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

PAGE = Path(__file__).resolve().parent.parent / "docs" / "options.md"

COMMANDS = ("classify", "segment", "features", "refine", "polygonize", "assess")

HEAD = """\
<!-- Written by scripts/options_page.py. Edit the option's declaration, then run that. -->
# Options

```
geocluster classify   [options] INPUT... OUTPUT
geocluster segment    [options] INPUT... OUTPUT
geocluster features   [options] INPUT OUTPUT
geocluster refine     [options] INPUT OUTPUT
geocluster polygonize [options] INPUT OUTPUT
geocluster assess     [options] MAP REFERENCE
```

Options go before or after the files, as `--name value` or `--name=value`. Lists add up; for other
options the last value counts. GDAL's `--config`, `--optfile`, `--debug` and `--formats` work too,
and `--json-usage` prints a command's options as JSON. Each option stands under the commands that
take it.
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


def page(program: str) -> str:
    takers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for command in COMMANDS:
        for option in options_of(program, command):
            takers[option["category"], table_row(option)].append(command)
    tables: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for (category, row), commands in takers.items():
        tables[category][", ".join(f"`{command}`" for command in commands)] += row

    text = HEAD
    for category, rows_by_commands in tables.items():
        text += f"\n## {category}\n"
        for names, rows in rows_by_commands.items():
            text += f"\n| Option of {names} | Meaning |\n|---|---|\n{rows}"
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
