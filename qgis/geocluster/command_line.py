"""From the values of a form to the program's arguments."""

import re
import tempfile
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsMapLayer,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProviderRegistry,
    QgsRasterLayer,
)
from qgis.PyQt.QtCore import QFileInfo

from . import form, raster_files, vector_files
from .raster_files import crs_text
from .usage import Option, Tool
from .values import Values, is_unloaded_file, items_of, simplified, takes_every_feature


def default_text(option: Option) -> str:
    if option.default is None:
        return ""
    return repr(float(option.default)) if option.type == "real" else str(option.default)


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
        self.values = simplified(algorithm, values, context)
        self.context = context
        self.feedback = feedback
        self.scratch = scratch
        self.words: list[str] = []
        self.outputs: dict[str, str] = {}
        self.copied_files: list[Path] = []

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
            elif (text := self.text_of(option)) not in ("", default_text(option)):
                self.add(option.flag, text)

    def add(self, flag: str, text: str) -> None:
        self.words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]

    def read(self, kind: str, key: str) -> Any:  # noqa: ANN401
        return getattr(self.algorithm, f"parameterAs{kind}")(self.values, key, self.context)

    def text_of(self, option: Option) -> str:
        key = option.key
        if option.subject == "crs":
            if (crs := self.read("Crs", key)).isValid():
                return crs_text(crs)
            return typed if isinstance(typed := self.values.get(key), str) else ""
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
        """After the inputs."""
        if option.key not in self.values and not option.is_required:
            return
        file = self.read(
            "FileOutput" if option.subject == "new_file" else "OutputLayer", option.key
        )
        if QFileInfo(file).isFile():
            self.require_replaceable(file, option)
        self.outputs[option.key] = file
        self.add(option.flag, file)

    def require_replaceable(self, file: str, option: Option) -> None:
        # The program sees only the copies.
        if any(Path(file).samefile(source) for source in self.copied_files):
            raise QgsProcessingException(f"the output {file} is also an input; choose another name")
        name = self.values.get("OUTPUT_LAYER")
        if name and option.subject == "new_vector" and name not in vector_files.layer_names(file):
            raise QgsProcessingException(
                f"the layer {name} cannot be added to {file}, only replace it; choose another file"
            )

    def add_either(self, option: Option) -> None:
        given = [key for key in (option.key, form.raster_key(option)) if key in self.values]
        if len(given) > 1 or (option.is_required and not given):
            raise QgsProcessingException(f"{option.label}: choose either features or a raster")
        self.add_vector(option)
        self.add_rasters(option, [form.raster_key(option)])

    def add_rasters(self, option: Option, keys: list[str]) -> None:
        rasters: list[str | QgsRasterLayer] = []
        for key in keys:
            for value in items_of(self.values.get(key), self.context):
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
        if raster_files.is_as_stored(layer):
            return str(layer.source())
        file = self.name_copy(layer, layer.name(), ".vrt")
        raster_files.write_as_shown(layer, file, self.context, self.feedback)
        return str(file)

    def add_vector(self, option: Option) -> None:
        value = self.values.get(option.key)
        if value is None:
            return
        if is_unloaded_file(value, self.context):
            self.add(option.flag, value)
            return
        layer = self.read("VectorLayer", option.key)
        whole = layer is not None and takes_every_feature(value)
        if whole and (stored := vector_files.as_stored(layer)):
            file, name = stored
            self.add(option.flag, file)
            if name:
                self.add(f"--{option.name}-layer", name)
            return
        source = self.read("Source", option.key)
        if source is None:
            raise QgsProcessingException(self.algorithm.invalidSourceError(self.values, option.key))
        copy = self.name_copy(layer, source.sourceName(), ".gpkg")
        vector_files.copy_features(source, layer, whole, copy, self.context, self.feedback)
        self.add(option.flag, str(copy))

    def name_copy(self, layer: QgsMapLayer | None, name: str, ending: str) -> Path:
        """After its layer, so that the program's messages name that."""
        if layer is not None:
            parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
            if QFileInfo(parts.get("path", "")).isFile():
                self.copied_files.append(Path(parts["path"]))
        self.feedback.pushInfo(f"Writing {name} to a temporary file")
        stem = re.sub(r"[^A-Za-z0-9-]+", "_", name)[:60]
        return Path(tempfile.mkdtemp(dir=self.scratch), f"layer_{stem}{ending}")
