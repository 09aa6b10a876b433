"""The parameters that stand for a tool's options."""

from typing import TypeAlias

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterCrs,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterExtent,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
    QgsProcessingParameterVectorDestination,
)

from .usage import Option, Tool

Parameter: TypeAlias = QgsProcessingParameterDefinition

# A spin box holds no more.
LARGEST_IN_BOX = 999_999_999


def stack_key(option: Option) -> str:
    return f"MORE_{option.key}S"


def raster_key(option: Option) -> str:
    """For an option that takes either kind of layer. Only a vector's chooser has selections."""
    return f"{option.key}_RASTER"


def is_number(option: Option) -> bool:
    return option.type in ("integer", "real") and (option.minimum or 0) >= -LARGEST_IN_BOX


def advanced(parameter: Parameter) -> Parameter:
    parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    return parameter


def file_filter(option: Option) -> str:
    kinds = [f"{ending.upper()} files (*.{ending})" for ending in sorted(option.extensions)]
    return ";;".join(kinds) or "All files (*.*)"


def number(option: Option) -> Parameter:
    kinds = QgsProcessingParameterNumber.Type
    parameter = QgsProcessingParameterNumber(
        option.key,
        option.label,
        kinds.Integer if option.type == "integer" else kinds.Double,
        option.default,
        optional=True,
    )
    if option.minimum is not None:
        parameter.setMinimum(option.minimum)
    if option.maximum is not None and option.maximum <= LARGEST_IN_BOX:
        parameter.setMaximum(option.maximum)
    return parameter


def setting(option: Option) -> Parameter:
    key, label = option.key, option.label
    if option.subject in ("field", "reference_field"):
        layer = "INPUT" if option.subject == "field" else "REFERENCE"
        return QgsProcessingParameterField(
            key, label, parentLayerParameterName=layer, allowMultiple=option.is_list, optional=True
        )
    if option.subject == "file":
        return QgsProcessingParameterFile(
            key, label, fileFilter=file_filter(option), optional=not option.is_required
        )
    if option.subject == "crs":
        return QgsProcessingParameterCrs(key, label, optional=True)
    if option.subject == "extent":
        return QgsProcessingParameterExtent(key, label, optional=True)
    if option.type == "boolean":
        return QgsProcessingParameterBoolean(key, label, defaultValue=False)
    if option.choices:
        return QgsProcessingParameterEnum(
            key,
            label,
            option.choices,
            defaultValue=option.default,
            optional=option.default is None,
            usesStaticStrings=True,
        )
    if is_number(option):
        return number(option)
    return QgsProcessingParameterString(key, label, option.default, optional=True)


def destination(option: Option, is_wanted: bool) -> Parameter:
    how = {"optional": not option.is_required, "createByDefault": is_wanted}
    key, label = option.key, option.label
    if option.subject == "new_raster":
        return QgsProcessingParameterRasterDestination(key, label, **how)
    if option.subject == "new_file":
        return QgsProcessingParameterFileDestination(key, label, file_filter(option), **how)
    kinds = QgsProcessing.SourceType
    kind = kinds.TypeVector if option.subject == "new_table" else kinds.TypeVectorAnyGeometry
    return QgsProcessingParameterVectorDestination(key, label, kind, **how)


def layers(option: Option) -> list[Parameter]:
    key, label, optional = option.key, option.label, not option.is_required
    kinds = QgsProcessing.SourceType
    if option.subject == "vector":
        return [QgsProcessingParameterFeatureSource(key, label, [kinds.TypeVector])]
    if option.subject == "raster":
        first = QgsProcessingParameterRasterLayer(key, label, optional=optional)
        if not option.is_list:
            return [first]
        second = QgsProcessingParameterMultipleLayers(
            stack_key(option), f"{label}: more band layers", kinds.TypeRaster, optional=True
        )
    else:
        first = QgsProcessingParameterFeatureSource(
            key, f"{label}, as features", [kinds.TypeVectorAnyGeometry], optional=True
        )
        second = QgsProcessingParameterRasterLayer(
            raster_key(option), f"{label}, as a raster", optional=True
        )
    return [first, advanced(second) if optional else second]


def parameters_of(option: Option, tool: Tool) -> list[Parameter]:
    if option.is_output:
        only_reports = not any(own.is_output and own.is_required for own in tool.options)
        wanted = option.is_required or (only_reports and option.prominence == "main")
        parameters = [destination(option, wanted)]
    elif option.subject in ("raster", "vector", "layer"):
        parameters = layers(option)
    else:
        parameters = [setting(option)]
    for parameter in parameters:
        parameter.setHelp(f"{tool.help_of(option)} ({option.flag})")
        if option.prominence == "advanced" and not option.is_output:
            advanced(parameter)
    return parameters
