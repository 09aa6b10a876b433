"""The many shapes in which dialogs, batches, models and scripts hand values over."""

from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProperty,
)
from qgis.PyQt.QtCore import QFileInfo, QVariant

Values = dict[str, Any]


def items_of(value: object, context: QgsProcessingContext) -> list[object]:
    """With expressions worked out, lists flattened, and nothing that is empty."""
    if isinstance(value, QgsProperty):
        return items_of(value.value(context.expressionContext())[0], context)
    if isinstance(value, list | tuple):
        return [item for own in value for item in items_of(own, context)]
    is_empty = (
        value is None or isinstance(value, QVariant) or (isinstance(value, str) and not value)
    )
    return [] if is_empty else [value]


def destination_of(value: object, context: QgsProcessingContext) -> object:
    # A batch wraps even an empty cell.
    names = items_of(
        value.sink if isinstance(value, QgsProcessingOutputLayerDefinition) else value, context
    )
    if not names:
        return None
    # Scripts often ask for an output in memory, where no other program can write.
    return QgsProcessing.TEMPORARY_OUTPUT if str(names[0]).startswith("memory:") else value


def simplified(
    algorithm: QgsProcessingAlgorithm, values: Values, context: QgsProcessingContext
) -> Values:
    """Each is then one item, or a list of several. The empty ones are left out."""
    simple: Values = {}
    for parameter in algorithm.parameterDefinitions():
        value = values.get(parameter.name())
        if parameter.isDestination():
            items = [] if (own := destination_of(value, context)) is None else [own]
        else:
            items = items_of(value, context)
        if items:
            simple[parameter.name()] = items[0] if len(items) == 1 else items
    return simple


def is_unloaded_file(value: object, context: QgsProcessingContext) -> bool:
    """Such a name goes to the program as it is: it reads products and folders that QGIS cannot."""
    return (
        isinstance(value, str)
        and QFileInfo(value).exists()
        and QgsProcessingUtils.mapLayerFromString(value, context, allowLoadingNewLayers=False)
        is None
    )


def takes_every_feature(value: object) -> bool:
    return not isinstance(value, QgsProcessingFeatureSourceDefinition) or not (
        value.selectedFeaturesOnly
        or value.featureLimit >= 0
        or getattr(value, "filterExpression", "")
    )
