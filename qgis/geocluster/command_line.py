"""From the values of a form to the program's arguments."""

import re
import tempfile
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsRasterLayer,
)
from qgis.PyQt.QtCore import QFileInfo

from . import form, layer_files
from .usage import Option, Tool

Values = dict[str, Any]


def is_unloaded_file(value: object, context: QgsProcessingContext) -> bool:
    """Such a name goes to the program as it is: it reads products and folders that QGIS cannot."""
    return (
        isinstance(value, str)
        and value != ""
        and QFileInfo(value).exists()
        and QgsProcessingUtils.mapLayerFromString(value, context, allowLoadingNewLayers=False)
        is None
    )


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def takes_every_feature(value: object) -> bool:
    return not isinstance(value, QgsProcessingFeatureSourceDefinition) or not (
        value.selectedFeaturesOnly
        or value.featureLimit >= 0
        or getattr(value, "filterExpression", "")
    )


def crs_text(crs: QgsCoordinateReferenceSystem) -> str:
    if crs.authid().startswith("EPSG:"):
        return str(crs.authid())
    return str(crs.toWkt(QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED_GDAL))


class CommandLine:
    """The `words` of a run, and the `outputs` that they name. Copies of layers go to `scratch`."""

    def __init__(
        self,
        algorithm: QgsProcessingAlgorithm,
        values: Values,
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
        scratch: Path,
    ) -> None:
        self.algorithm = algorithm
        self.values = values
        self.context = context
        self.feedback = feedback
        self.scratch = scratch
        self.words: list[str] = []
        self.outputs: dict[str, str] = {}

    def add_tool(self, tool: Tool) -> None:
        # As with every tool of QGIS, naming an output is leave to replace it.
        self.words += [*tool.words, "--overwrite"]
        for option in tool.options:
            if option.is_output:
                self.add_output(option)
            elif option.subject == "raster":
                self.add_rasters(option, [option.key, form.stack_key(option)])
            elif option.subject == "vector":
                self.add_vector(option)
            elif option.subject == "layer":
                self.add_either(option)
            elif option.subject == "extent":
                self.add_extent(option)
            elif option.type == "boolean":
                self.words += [option.flag] if self.read("Boolean", option.key) else []
            # The program refuses some options in some company, even at their defaults.
            elif (text := self.text_of(option)) not in ("", self.default_of(option)):
                self.add(option.flag, text)

    def add(self, flag: str, text: str) -> None:
        self.words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]

    def read(self, kind: str, key: str) -> Any:  # noqa: ANN401
        return getattr(self.algorithm, f"parameterAs{kind}")(self.values, key, self.context)

    @staticmethod
    def default_of(option: Option) -> str:
        return (
            repr(float(option.default))
            if option.type == "real" and option.default
            else str(option.default)
        )

    def text_of(self, option: Option) -> str:
        key = option.key
        if option.subject == "crs":
            return crs_text(crs) if (crs := self.read("Crs", key)).isValid() else ""
        if option.choices:
            return str(self.read("EnumString", key))
        if isinstance(items := self.values.get(key), list):
            return ",".join(map(str, items))
        text = str(self.read("String", key))
        if option.subject == "field" and option.is_list:
            return text.replace(";", ",")
        if text and form.is_number(option):
            number = self.read("Double", key)
            return str(int(number)) if option.type == "integer" else repr(number)
        return text

    def add_extent(self, option: Option) -> None:
        box = self.read("Extent", option.key)
        if box.isNull():
            return
        corners = (box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum())
        self.add(option.flag, ",".join(map(repr, corners)))
        if (crs := self.read("ExtentCrs", option.key)).isValid():
            self.add(f"{option.flag}-crs", crs_text(crs))

    def add_output(self, option: Option) -> None:
        value = self.values.get(option.key)
        # A batch wraps even an empty cell.
        if isinstance(value, QgsProcessingOutputLayerDefinition):
            value = value.sink.valueAsString(self.context.expressionContext())[0]
        if not value and not option.is_required:
            return
        file = self.read(
            "FileOutput" if option.subject == "new_file" else "OutputLayer", option.key
        )
        if file:
            self.outputs[option.key] = file
            self.add(option.flag, file)

    def add_either(self, option: Option) -> None:
        given = [key for key in (option.key, form.raster_key(option)) if self.values.get(key)]
        if len(given) > 1 or (option.is_required and not given):
            raise QgsProcessingException(f"{option.label}: choose either features or a raster")
        self.add_vector(option)
        self.add_rasters(option, [form.raster_key(option)])

    def add_rasters(self, option: Option, keys: list[str]) -> None:
        rasters: list[str | QgsRasterLayer] = []
        for key in keys:
            for value in as_list(self.values.get(key)):
                rasters += self.rasters_in(key, value)
        # The first layer may well be ticked among the others too.
        for raster in dict.fromkeys(rasters):
            self.add(option.flag, raster if isinstance(raster, str) else self.file_of(raster))

    def rasters_in(self, key: str, value: object) -> list[str | QgsRasterLayer]:
        if is_unloaded_file(value, self.context):
            return [str(value)]
        layers = self.algorithm.parameterAsLayerList({key: value}, key, self.context)
        if not layers or not all(isinstance(layer, QgsRasterLayer) for layer in layers):
            raise QgsProcessingException(self.algorithm.invalidRasterError({key: value}, key))
        return list(layers)

    def file_of(self, layer: QgsRasterLayer) -> str:
        if layer_files.is_as_stored(layer):
            return str(layer.source())
        file = self.copy_named(layer.name(), ".tif")
        layer_files.copy_raster(layer, file, self.context, self.feedback)
        return str(file)

    def add_vector(self, option: Option) -> None:
        value = self.values.get(option.key)
        if not value:
            return
        if is_unloaded_file(value, self.context):
            self.add(option.flag, value)
            return
        layer = self.read("VectorLayer", option.key)
        whole = layer is not None and takes_every_feature(value)
        if whole and (stored := layer_files.stored_vector(layer)):
            file, name = stored
            self.add(option.flag, file)
            if name:
                self.add(f"--{option.name}-layer", name)
            return
        source = self.read("Source", option.key)
        if source is None:
            raise QgsProcessingException(self.algorithm.invalidSourceError(self.values, option.key))
        copy = self.copy_named(source.sourceName(), ".gpkg")
        layer_files.copy_features(source, whole, copy, self.context, self.feedback)
        self.add(option.flag, str(copy))

    def copy_named(self, name: str, ending: str) -> Path:
        """After its layer, so that the program's messages name that."""
        self.feedback.pushInfo(f"Writing {name} to a temporary file")
        stem = re.sub(r"[^A-Za-z0-9-]+", "_", name)[:60]
        return Path(tempfile.mkdtemp(dir=self.scratch), f"layer_{stem}{ending}")
