"""Raster layers as files that the program can read, with what only QGIS knows of them."""

from pathlib import Path
from xml.etree import ElementTree

from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsRasterBlockFeedback,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterPipe,
)
from qgis.PyQt.QtCore import Qt


def crs_text(crs: QgsCoordinateReferenceSystem) -> str:
    if crs.authid().startswith("EPSG:"):
        return str(crs.authid())
    return str(crs.toWkt(QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED_GDAL))


def is_from_gdal(layer: QgsRasterLayer) -> bool:
    """Whether GDAL can open its source with no help from QGIS."""
    return layer.providerType() == "gdal" and not any(
        mark in layer.source() for mark in ("|", "authcfg=")
    )


def changed_nodata(layer: QgsRasterLayer) -> dict[int, list[float]]:
    """The stored values that QGIS hides, for each band in which the user has changed them."""
    provider = layer.dataProvider()
    changed = {}
    for band in range(1, layer.bandCount() + 1):
        added = provider.userNoDataValues(band)
        declares, heeds = provider.sourceHasNoDataValue(band), provider.useSourceNoDataValue(band)
        values = [provider.sourceNoDataValue(band)] if declares and heeds else []
        values += [own.min() for own in added if own.min() not in values]
        if len(values) > 2 or any(own.min() < own.max() for own in added):
            raise QgsProcessingException(
                f"{layer.name()} has a range or over two values as nodata, under Transparency; "
                "clear those, and give a mask instead"
            )
        if added or (declares and not heeds):
            changed[band] = values
    return changed


def is_as_stored(layer: QgsRasterLayer) -> bool:
    has_own_crs = layer.crs() == layer.dataProvider().crs()
    return is_from_gdal(layer) and has_own_crs and not changed_nodata(layer)


def copy_pixels(
    layer: QgsRasterLayer,
    file: Path,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> None:
    if layer.width() == 0:
        raise QgsProcessingException(
            f"{layer.name()} has no pixels of its own, like a web map; export it as a GeoTIFF first"
        )
    pipe = QgsRasterPipe()
    pipe.set(layer.dataProvider().clone())
    stop = QgsRasterBlockFeedback()
    feedback.canceled.connect(stop.cancel, Qt.ConnectionType.DirectConnection)
    status = QgsRasterFileWriter(str(file)).writeRaster(
        pipe,
        layer.width(),
        layer.height(),
        layer.extent(),
        layer.crs(),
        context.transformContext(),
        stop,
    )
    if status != QgsRasterFileWriter.WriterError.NoError and not feedback.isCanceled():
        raise QgsProcessingException(f"cannot write a copy of {layer.name()} to {file}")


def set_nodata(band: ElementTree.Element, values: list[float]) -> None:
    for declared in band.findall("NoDataValue"):
        band.remove(declared)
    if values:
        ElementTree.SubElement(band, "NoDataValue").text = repr(values[0])
    if len(values) > 1:
        # Such pixels of a source are skipped, and so keep the band's own nodata.
        for source in (own for own in band if own.tag in ("SimpleSource", "ComplexSource")):
            source.tag = "ComplexSource"
            for declared in source.findall("NODATA"):
                source.remove(declared)
            ElementTree.SubElement(source, "NODATA").text = repr(values[1])


def write_as_shown(
    layer: QgsRasterLayer,
    file: Path,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> None:
    """Writes a VRT."""
    nodata = changed_nodata(layer)
    source = layer.source()
    if not is_from_gdal(layer):
        source = str(file.with_suffix(".tif"))
        copy_pixels(layer, Path(source), context, feedback)
    assigned = None if layer.crs() == layer.dataProvider().crs() else crs_text(layer.crs())
    if gdal.Translate(str(file), source, format="VRT", outputSRS=assigned) is None:
        raise QgsProcessingException(f"cannot read {layer.name()}: {gdal.GetLastErrorMsg()}")
    tree = ElementTree.parse(file)
    for number, band in enumerate(tree.findall("VRTRasterBand"), start=1):
        if number in nodata:
            set_nodata(band, nodata[number])
    tree.write(file, encoding="utf-8")
