"""The manual's page of options."""

from . import CONVENTIONS, Json, by_category, files_of, help_of, spellings_of


def table_row(option: Json) -> str:
    cells = [", ".join(f"`{spelling}`" for spelling in spellings_of(option)), help_of(option)]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def render(usage: Json) -> str:
    commands = usage["sub_algorithms"]
    width = max(len(command["name"]) for command in commands)
    lines = [
        "<!-- Written by scripts/render_usage.py. Edit the declaration, then run that. -->",
        "# Options\n",
        "```",
        *(f"geocluster {own['name']:{width}} [options] {files_of(own)}" for own in commands),
        "```\n",
        CONVENTIONS,
        "Each option stands under the commands that take it.",
    ]
    for category, tables in by_category(usage).items():
        lines.append(f"\n## {category}")
        for takers, options in tables.items():
            names = ", ".join(f"`{name}`" for name in takers)
            lines += [f"\n| Option of {names} | Meaning |\n|---|---|", *map(table_row, options)]
    return "\n".join(lines) + "\n"
