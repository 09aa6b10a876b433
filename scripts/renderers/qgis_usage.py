"""The copy of the declarations from which the QGIS plugin makes its forms."""

import json
import re

from . import Json


def render(usage: Json) -> str:
    """One line for each option, so that a change to one shows as such."""
    return (
        re.sub(r'(?=\{"name"|"(?:modes": \[\{|files|input_arguments))', "\n", json.dumps(usage))
        .replace(" \n", "\n")
        .lstrip()
        + "\n"
    )
