"""Layers as files that the program can read. What only QGIS knows of is written to a copy."""

from pathlib import Path

from qgis.core import (
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsRasterBlockFeedback,
    QgsRasterFileWriter,
    QgsRasterLayer,
    QgsRasterNuller,
    QgsRasterPipe,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import Qt


def has_own_crs(layer: QgsRasterLayer | QgsVectorLayer) -> bool:
    return bool(layer.crs() == layer.dataProvider().crs())


def is_as_stored(layer: QgsRasterLayer) -> bool:
    provider = layer.dataProvider()
    return (
        layer.providerType() == "gdal"
        and not any(mark in layer.source() for mark in ("|", "authcfg="))
        and has_own_crs(layer)
        and not any(
            provider.userNoDataValues(band)
            or (provider.sourceHasNoDataValue(band) and not provider.useSourceNoDataValue(band))
            for band in range(1, layer.bandCount() + 1)
        )
    )


def copy_raster(
    layer: QgsRasterLayer,
    file: Path,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> None:
    provider = layer.dataProvider()
    if layer.width() == 0:
        raise QgsProcessingException(
            f"{layer.name()} has no pixels of its own, like a web map; export it as a GeoTIFF first"
        )
    nuller = QgsRasterNuller()
    for band in range(1, layer.bandCount() + 1):
        nuller.setNoData(band, provider.userNoDataValues(band))
    pipe = QgsRasterPipe()
    pipe.set(provider.clone())
    pipe.insert(1, nuller)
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


def stored_vector(layer: QgsVectorLayer) -> tuple[str, str] | None:
    """Its file and its name there, which may be empty, if they hold just what QGIS shows."""
    file, _, part = layer.source().partition("|")
    as_stored = (
        layer.providerType() == "ogr"
        and (not part or (part.startswith("layername=") and "|" not in part))
        and not layer.subsetString()
        and not layer.isModified()
        and layer.fields().names() == layer.dataProvider().fields().names()
        and has_own_crs(layer)
    )
    return (file, part.removeprefix("layername=")) if as_stored else None


def copy_features(
    source: QgsProcessingFeatureSource,
    is_whole: bool,
    file: Path,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> None:
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = "GPKG"
    # A field named fid would become the ids, but after a merge of layers its values repeat.
    ids = "row_id" if source.fields().lookupField("fid") >= 0 else "fid"
    options.layerOptions = ["SPATIAL_INDEX=NO", f"FID={ids}"]
    writer = QgsVectorFileWriter.create(
        str(file),
        source.fields(),
        source.wkbType(),
        source.sourceCrs(),
        context.transformContext(),
        options,
    )
    request = QgsFeatureRequest()
    request.setFeedback(feedback)
    if not is_whole:
        # A selection comes in a different order each time, and the result depends on the order.
        request.addOrderBy("$id")
    unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    if not writer.addFeatures(source.getFeatures(request, unchecked)):
        raise QgsProcessingException(
            f"cannot write a copy of {source.sourceName()}: {writer.errorMessage()}"
        )
