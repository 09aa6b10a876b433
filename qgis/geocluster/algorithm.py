"""One tool of the toolbox."""

import html
import tempfile
from pathlib import Path

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterDefinition,
    QgsProcessingUtils,
)
from qgis.PyQt.QtGui import QIcon

from . import form, program
from .command_line import CommandLine
from .styles import Styler
from .usage import Tool
from .values import Values, is_unloaded_file, items_of, simplified

ICON = str(Path(__file__).with_name("icon.svg"))
TAGS = ["unsupervised", "classification", "clustering", "remote sensing"]


def fault_of(value: object, parameter: QgsProcessingParameterDefinition) -> str:
    if value is None:
        return "is missing"
    if parameter.type() == "enum":
        return f"is {value}, but must be one of {', '.join(parameter.options())}"
    if parameter.type() == "number":
        return f"is {value}, but must be from {parameter.minimum():g} to {parameter.maximum():g}"
    if parameter.type() in ("raster", "source", "multilayer"):
        return f"is {value}, but no such layer or file is found"
    return f"cannot be {value}"


class Algorithm(QgsProcessingAlgorithm):
    def __init__(self, tool: Tool) -> None:
        super().__init__()
        self.tool = tool

    def createInstance(self) -> "Algorithm":
        return Algorithm(self.tool)

    def name(self) -> str:
        return self.tool.name

    def displayName(self) -> str:
        return self.tool.title

    def group(self) -> str:
        return self.tool.group

    def groupId(self) -> str:
        return self.tool.group.lower().replace(" ", "_")

    def tags(self) -> list[str]:
        return self.tool.name.split("_") + TAGS

    def icon(self) -> QIcon:
        return QIcon(ICON)

    def svgIconPath(self) -> str:
        return ICON

    def shortDescription(self) -> str:
        return self.tool.summary

    def shortHelpString(self) -> str:
        main = [option for option in self.tool.options if option.prominence != "advanced"]
        entries = [
            f"<b>{html.escape(own.short_label)}</b>: {html.escape(self.tool.help_of(own))}"
            for own in main
        ]
        return "\n".join([self.tool.summary, *entries, "Point at any option for its help."])

    def initAlgorithm(self, _configuration: Values | None = None) -> None:
        for option in self.tool.options:
            for parameter in form.parameters_of(option, self.tool):
                self.addParameter(parameter)

    def checkParameterValues(
        self, values: Values, context: QgsProcessingContext
    ) -> tuple[bool, str]:
        values = simplified(self, values, context)
        for parameter in self.parameterDefinitions():
            value = values.get(parameter.name())
            files = [] if parameter.isDestination() else items_of(value, context)
            if files and all(is_unloaded_file(file, context) for file in files):
                continue
            if not parameter.checkValueIsAcceptable(value, context):
                return (
                    False,
                    f"{parameter.name()} ({parameter.description()}) {fault_of(value, parameter)}",
                )
        return True, ""

    def processAlgorithm(
        self, values: Values, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, str]:
        executable = program.find()
        with tempfile.TemporaryDirectory(dir=QgsProcessingUtils.tempFolder()) as scratch:
            line = CommandLine(self, values, context, feedback, Path(scratch))
            line.add_tool(self.tool)
            if feedback.isCanceled():
                raise QgsProcessingException("interrupted; nothing was written")
            program.run([executable, *line.words], feedback)

        is_map = self.tool.words[0] != "features"
        key, usual = ("VALUE_FIELD", "class") if is_map else ("CLUSTER_FIELD", "cluster")
        named = self.parameterAsString(values, key, context)
        for file in line.outputs.values():
            if context.willLoadLayerOnCompletion(file):
                styler = Styler([named, usual] if named else [usual], is_map)
                context.layerToLoadOnCompletionDetails(file).setPostProcessor(styler)
        return line.outputs
