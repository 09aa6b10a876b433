"""Vector layers as files that the program can read, with what only QGIS knows of them."""

from collections import Counter
from pathlib import Path

from osgeo import gdal
from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsVectorFileWriter,
    QgsVectorLayer,
)


def layer_names(file: str) -> list[str]:
    package = gdal.OpenEx(file, gdal.OF_VECTOR)
    return [package.GetLayer(i).GetName() for i in range(package.GetLayerCount() if package else 0)]


def has_own_encoding(layer: QgsVectorLayer) -> bool:
    if layer.storageType() not in ("ESRI Shapefile", "CSV"):
        return True
    fresh = QgsVectorLayer(layer.source(), "", "ogr", QgsVectorLayer.LayerOptions(False))
    return bool(layer.dataProvider().encoding() == fresh.dataProvider().encoding())


def as_stored(layer: QgsVectorLayer) -> tuple[str, str] | None:
    """Its file and its name there, which may be empty, if they hold just what QGIS shows."""
    file, _, part = layer.source().partition("|")
    is_plain = (
        layer.providerType() == "ogr"
        and (not part or (part.startswith("layername=") and "|" not in part))
        and not layer.subsetString()
        and not layer.isModified()
        and layer.fields().names() == layer.dataProvider().fields().names()
        and layer.crs() == layer.dataProvider().crs()
        and has_own_encoding(layer)
    )
    if not is_plain:
        return None
    if not part and layer.storageType() == "GPKG":
        return file, layer_names(file)[0]
    return file, part.removeprefix("layername=")


def unused(name: str, taken: Counter[str]) -> str:
    return unused(f"{name}_", taken) if name in taken else name


def package_options(
    source: QgsProcessingFeatureSource, keeps_ids: bool
) -> QgsVectorFileWriter.SaveVectorOptions:
    names = Counter(name.lower() for name in source.fields().names())
    for name, count in names.items():
        if count > 1:
            raise QgsProcessingException(
                f"{source.sourceName()} has fields named {name} in two letter cases; rename one"
            )
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = "GPKG"
    # The program's GDAL may be older than that of QGIS.
    options.datasourceOptions = ["VERSION=1.2"]
    options.layerOptions = [
        "SPATIAL_INDEX=NO",
        f"GEOMETRY_NAME={unused('geom', names)}",
        f"FID={'fid' if keeps_ids else unused('fid', names)}",
    ]
    return options


def without_placeholders(feature: QgsFeature) -> QgsFeature:
    """Until a new feature is saved, a number may be a text such as Autogenerate."""
    for index, field in enumerate(feature.fields()):
        if field.isNumeric() and isinstance(feature[index], str):
            feature[index] = None
    return feature


def copy_features(
    source: QgsProcessingFeatureSource,
    layer: QgsVectorLayer | None,
    is_whole: bool,
    file: Path,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> None:
    """Writes a GeoPackage."""
    is_edited = layer is not None and layer.isModified()
    # In any other layer, such as a merge of two, a field named fid may repeat its values.
    keeps_ids = layer is not None and layer.storageType() == "GPKG" and not is_edited
    writer = QgsVectorFileWriter.create(
        str(file),
        source.fields(),
        source.wkbType(),
        source.sourceCrs(),
        context.transformContext(),
        package_options(source, keeps_ids),
    )
    request = QgsFeatureRequest()
    request.setFeedback(feedback)
    if not is_whole:
        # A selection comes in a different order each time, and the result depends on the order.
        request.addOrderBy("$id")
    unchecked = QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
    features = source.getFeatures(request, unchecked)
    if writer.hasError() != QgsVectorFileWriter.WriterError.NoError:
        is_written = False
    elif is_edited:
        is_written = all(writer.addFeature(without_placeholders(own)) for own in features)
    else:
        is_written = writer.addFeatures(features)
    if not is_written:
        raise QgsProcessingException(
            f"cannot write a copy of {source.sourceName()}: {writer.errorMessage()}"
        )
