"""Styles for the layers that a run adds to the project."""

import re
from typing import ClassVar

from osgeo import gdal
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsColorRampShader,
    QgsExpression,
    QgsFeatureRequest,
    QgsFillSymbol,
    QgsMapLayer,
    QgsPalettedRasterRenderer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsRasterLayer,
    QgsRasterShader,
    QgsRendererCategory,
    QgsSingleBandPseudoColorRenderer,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

GOLDEN_TURN = 0.381966
MOST_CATEGORIES = 2000
MOST_SEGMENT_COLORS = 4096
SHAPEFILE_NAME_LENGTH = 10


def color_of(number: int) -> QColor:
    """Successive numbers get colours that lie far apart."""
    return QColor.fromHsvF(number * GOLDEN_TURN % 1, 0.7, 0.95 - 0.15 * (number % 3))


def classes_in(table: gdal.RasterAttributeTable) -> list[QgsPalettedRasterRenderer.Class]:
    value, name, count, *channels = (
        table.GetColOfUsage(usage)
        for usage in (
            gdal.GFU_MinMax,
            gdal.GFU_Name,
            gdal.GFU_PixelCount,
            gdal.GFU_Red,
            gdal.GFU_Green,
            gdal.GFU_Blue,
        )
    )
    classes = []
    for row in range(table.GetRowCount()):
        number = int(table.GetValueAsDouble(row, value))
        label = table.GetValueAsString(row, name) if name >= 0 else ""
        # Some formats need a row for every value up to the largest.
        if not label and count >= 0 and table.GetValueAsDouble(row, count) == 0:
            continue
        color = color_of(number)
        if min(channels) >= 0:
            color = QColor(*(table.GetValueAsInt(row, channel) for channel in channels))
        classes.append(QgsPalettedRasterRenderer.Class(number, color, label or str(number)))
    return classes


def segment_renderer(layer: QgsRasterLayer, largest: int) -> QgsSingleBandPseudoColorRenderer:
    """A ramp, since a palette would list every segment in the legend."""
    ids = range(1, largest + 1, largest // MOST_SEGMENT_COLORS + 1)
    ramp = QgsColorRampShader(1, largest)
    ramp.setColorRampItemList(
        [QgsColorRampShader.ColorRampItem(own, color_of(i), str(own)) for i, own in enumerate(ids)]
    )
    shader = QgsRasterShader(1, largest)
    shader.setRasterShaderFunction(ramp)
    return QgsSingleBandPseudoColorRenderer(layer.dataProvider(), 1, shader)


def style_raster(layer: QgsRasterLayer) -> None:
    dataset = gdal.Open(layer.source())
    band = dataset.GetRasterBand(1)
    table = band.GetDefaultRAT()
    if table is not None and table.GetColOfUsage(gdal.GFU_MinMax) >= 0:
        layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), 1, classes_in(table)))
    elif band.GetDescription() == "segment":
        _, largest = band.ComputeRasterMinMax(True)
        layer.setRenderer(segment_renderer(layer, int(largest)))


def find_field(layer: QgsVectorLayer, wanted: list[str]) -> str | None:
    """If the input had a field of the name, the program added cluster_2 or the like after it."""
    for name in wanted:
        cut, shorter = (re.escape(name[: SHAPEFILE_NAME_LENGTH - room]) for room in (0, 2))
        spellings = f"({re.escape(name)}|{cut}|{shorter})(_[0-9]+)?"
        found = [
            own for own in layer.fields().names() if re.fullmatch(spellings, own, re.IGNORECASE)
        ]
        if found:
            return str(found[-1])
    return None


def category(
    layer: QgsVectorLayer, field: str, value: float | str, has_legend: bool
) -> QgsRendererCategory:
    color, label = color_of(int(value)), str(value)
    symbol = QgsSymbol.defaultSymbol(layer.geometryType())
    if has_legend:
        request = QgsFeatureRequest(
            QgsExpression(QgsExpression.createFieldEqualityExpression(field, value))
        )
        first = next(layer.getFeatures(request.setLimit(1)))
        own = dict(zip(layer.fields().names(), first.attributes(), strict=True))
        color = QColor(own["color"]) if own.get("color") else color
        label = own.get("name") or label
        symbol = QgsFillSymbol.createSimple({"outline_style": "no"})
    symbol.setColor(color)
    return QgsRendererCategory(value, symbol, label)


def style_vector(layer: QgsVectorLayer, fields: list[str], is_map: bool) -> None:
    if not layer.isSpatial():
        return
    field = find_field(layer, fields)
    values = layer.uniqueValues(layer.fields().indexOf(field), MOST_CATEGORIES + 1) if field else []
    if field is None or len(values) > MOST_CATEGORIES:
        if is_map:
            outline = {"style": "no", "outline_color": "#ffd400", "outline_width": "0.2"}
            layer.setRenderer(QgsSingleSymbolRenderer(QgsFillSymbol.createSimple(outline)))
        return
    numbers = sorted(
        (value for value in values if isinstance(value, int | float | str) and value != ""), key=int
    )
    categories = [category(layer, field, number, is_map) for number in numbers]
    if len(numbers) < len(values):
        grey = QgsSymbol.defaultSymbol(layer.geometryType())
        grey.setColor(QColor("lightgray"))
        categories.append(QgsRendererCategory("", grey, "No cluster"))
    layer.setRenderer(QgsCategorizedSymbolRenderer(field, categories))


class Styler(QgsProcessingLayerPostProcessorInterface):
    """`fields` may hold a vector's classes. If it `is_map`, it may have their names and colours."""

    # Older QGIS keeps no reference to the Python half.
    alive: ClassVar[list["Styler"]] = []

    def __init__(self, fields: list[str], is_map: bool) -> None:
        super().__init__()
        self.fields = fields
        self.is_map = is_map
        Styler.alive.append(self)

    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, _feedback: QgsProcessingFeedback
    ) -> None:
        layer.reload()  # It may be in the project from an earlier run.
        if isinstance(layer, QgsRasterLayer):
            style_raster(layer)
        else:
            style_vector(layer, self.fields, self.is_map)
        layer.triggerRepaint()
        # QGIS has folded the legend, for the 256 entries of the file's palette.
        if context.project() and (node := context.project().layerTreeRoot().findLayer(layer)):
            node.setExpanded(True)
