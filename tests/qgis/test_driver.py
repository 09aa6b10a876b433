"""QGIS as a host of the GDAL driver."""

import ctypes
import json

import pytest
from osgeo import gdal
from qgis.core import QgsMapRendererParallelJob, QgsMapSettings, QgsRasterLayer
from qgis.PyQt.QtCore import QSize


def picture_of(layer):
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setExtent(layer.extent())
    settings.setOutputSize(QSize(2 * layer.width(), 2 * layer.height()))
    job = QgsMapRendererParallelJob(settings)
    job.start()
    job.waitForFinished()
    return job.renderedImage()


def test_a_description_is_drawn_as_the_commands_map(run, build, command, scene, tmp_path):
    if f"GDAL {gdal.__version__}" not in run(build / "bin" / "geocluster", "--version", env={}):
        pytest.skip("the driver is built for another GDAL")
    ctypes.CDLL(str(build / "gdalplugins" / "gdal_GEOCLUSTER.so")).GDALRegister_GEOCLUSTER()
    description = tmp_path / "map.geocluster"
    description.write_text(json.dumps({"input": scene, "k": 5}))

    layer = QgsRasterLayer(str(description))
    assert [own.label for own in layer.renderer().classes()][-5:] == [
        f"Class {i}" for i in range(1, 6)
    ]
    assert picture_of(layer) == picture_of(QgsRasterLayer(command("classify", scene, "-k", 5)))
