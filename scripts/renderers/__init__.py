"""Each module renders the output of `geocluster --json-usage` in one form."""

from typing import Any

Json = dict[str, Any]

CONVENTIONS = """\
Options go before or after the files, as `--name value` or `--name=value`. Lists add up; for other
options the last value counts. GDAL's `--config`, `--optfile`, `--debug` and `--formats` work too,
and `--json-usage` prints a command's options as JSON."""


def flag_of(option: Json) -> str:
    return ("-" if len(option["name"]) == 1 else "--") + str(option["name"])


def spellings_of(option: Json) -> list[str]:
    """The first is followed by what it takes."""
    value = "|".join(option["choices"]) if "choices" in option else option.get("metavar", "")
    return [f"{flag_of(option)} {value}".strip(), *option["aliases"]]


def help_of(option: Json) -> str:
    default = f" Default: {option['default']}." if "default" in option else ""
    return f"{option['description']}{default}"


def files_of(command: Json) -> str:
    return " ".join(file["metavar"] for file in command["files"])


def by_category(usage: Json) -> dict[str, dict[tuple[str, ...], list[Json]]]:
    """Each option once, under its category and the commands that take it."""
    takers: dict[tuple[str, ...], tuple[Json, list[str]]] = {}
    for command in usage["sub_algorithms"]:
        for option in command["input_arguments"]:
            key = (option["category"], help_of(option), *spellings_of(option))
            takers.setdefault(key, (option, []))[1].append(command["name"])
    categories: dict[str, dict[tuple[str, ...], list[Json]]] = {}
    for option, commands in takers.values():
        categories.setdefault(option["category"], {}).setdefault(tuple(commands), []).append(option)
    return categories
