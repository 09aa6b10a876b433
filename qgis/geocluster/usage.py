"""The tools and their options, as the program declares them in usage.json."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# QGIS has its own ways to say these, or the tool settles them.
NOT_IN_FORMS = {
    "method",
    "overwrite",
    "quiet",
    "projwin",
    "bbox-crs",
}
SAVED_MODEL = "model"
PROMINENCES = ["required", "main", "advanced"]


@dataclass(frozen=True)
class Option:
    name: str
    flag: str
    label: str
    help: str
    type: str
    subject: str
    prominence: str
    is_list: bool
    extensions: list[str]
    choices: list[str]
    default: str | float | None
    minimum: float | None
    maximum: float | None

    @property
    def key(self) -> str:
        """The name of its parameter."""
        return self.name.upper().replace("-", "_")

    @property
    def short_label(self) -> str:
        return self.label.partition(" (")[0]

    @property
    def is_required(self) -> bool:
        return self.prominence == "required"

    @property
    def is_output(self) -> bool:
        return self.subject.startswith("new_")


@dataclass(frozen=True)
class Tool:
    """A command, with one method if it has several."""

    name: str
    title: str
    group: str
    summary: str
    words: list[str]  # That its command line starts with.
    options: list[Option]

    def help_of(self, option: Option) -> str:
        """With other options called as the form calls them."""
        names = {own.flag: f'"{own.short_label}"' for own in self.options}
        return re.sub(r"--[a-z-]+", lambda flag: names.get(flag[0], flag[0]), option.help)


def read_option(declared: Json, flag: str | None = None) -> Option:
    name = declared["name"]
    return Option(
        name=name,
        flag=flag or ("-" if len(name) == 1 else "--") + name,
        label=declared["label"],
        help=declared["description"],
        type=declared["type"].removesuffix("_list"),
        subject=declared.get("subject", ""),
        prominence=declared["prominence"],
        is_list=declared["type"].endswith("_list"),
        extensions=declared.get("metavar", "").replace("|", "").split(".")[1:],
        choices=declared.get("choices", []),
        default=declared.get("default"),
        minimum=declared.get("min_value"),
        maximum=declared.get("max_value"),
    )


def options_of(command: Json, mode: str) -> list[Option]:
    files = [
        read_option(file, "--output" if file["name"] == "output" else "--input")
        for file in command["files"]
    ]
    own = [
        read_option(declared)
        for declared in command["input_arguments"]
        if declared["name"] not in NOT_IN_FORMS and mode in declared.get("modes", [mode])
    ]
    return sorted(
        files + own, key=lambda option: (option.is_output, PROMINENCES.index(option.prominence))
    )


def tools_of(command: Json) -> list[Tool]:
    name, title, summary = command["name"], command["title"], command["description"]
    if not command["modes"]:
        return [Tool(name, title, "Work on maps", summary, [name], options_of(command, ""))]
    clusters_afterwards = any(not mode["title"] for mode in command["modes"])
    joint = "and classify it with" if clusters_afterwards else "with"

    def tool(mode: Json) -> Tool:
        options = options_of(command, mode["name"])
        if not mode["title"]:
            return Tool(name, title, title, summary, [name], options)
        method = [] if mode["name"] == SAVED_MODEL else ["--method", mode["name"]]
        return Tool(
            name=f"{name}_{mode['name']}",
            title=f"{title} {joint} {mode['title']}",
            group=title,
            summary=f"{summary} {mode['description']}",
            words=[name, *method],
            options=options,
        )

    return [tool(mode) for mode in command["modes"]]


PROGRAM: Json = json.loads(Path(__file__).with_name("usage.json").read_bytes())
VERSION: str = PROGRAM["version"]
TOOLS = [tool for command in PROGRAM["sub_algorithms"] for tool in tools_of(command)]
