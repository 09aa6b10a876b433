"""geocluster(1)."""

import re

from . import CONVENTIONS, Json, by_category, files_of, help_of, spellings_of

ENDING = r"""
.SH EXIT STATUS
0 on success, 2 for a wrong command line, and 1 for any other failure.
A failure leaves no output, and replaces none.
.SH EXAMPLES
.nf
geocluster classify \-k 16 scene.tif classes.tif
geocluster features \-\-method kmedoids \-k 12 towns.csv depots.gpkg
.fi
.SH SEE ALSO
.BR gdal_translate (1),
and the manual in share/doc/geocluster.
"""


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("\n", " ")
    return r"\&" + re.sub("`([^`]*)`", r"\\fB\1\\fR", escaped)


def entry(term: str, meaning: str) -> list[str]:
    return [".TP", roff(term), roff(meaning)]


def render(usage: Json) -> str:
    commands = usage["sub_algorithms"]
    lines = [
        f'.TH GEOCLUSTER 1 "" "geocluster {usage["version"]}"',
        ".ad l",
        ".SH NAME",
        rf"geocluster \- {usage['description'].lower().rstrip('.')}",
        ".SH SYNOPSIS",
        ".nf",
        *(roff(f"`geocluster {own['name']}` [options] {files_of(own)}") for own in commands),
        ".fi",
        ".SH COMMANDS",
    ]
    for command in commands:
        lines += entry(f"`{command['name']}`", command["description"])
        for file in command["files"]:
            lines += [".br", roff(f"{file['metavar']}: {file['description']}")]
    lines += [".SH OPTIONS", roff(CONVENTIONS)]
    for category, tables in by_category(usage).items():
        for takers, options in tables.items():
            lines.append(f".SS {roff(category)} ({', '.join(takers)})")
            for option in options:
                lines += entry(
                    ", ".join(f"`{own}`" for own in spellings_of(option)), help_of(option)
                )
    return "\n".join(lines) + ENDING
