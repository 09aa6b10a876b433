"""Starts a headless QGIS with a profile of its own, into which the plugin's ZIP is unpacked."""

import os
import sys
import zipfile
from pathlib import Path

import pytest
from qgis.core import QgsApplication, QgsProcessingContext, QgsProcessingFeedback, QgsProject


class Feedback(QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.lines = []
        self.percents = []
        self.progressChanged.connect(self.percents.append)

    def keep(self, line, *_):
        self.lines.append(line)

    pushInfo = pushWarning = pushCommandInfo = pushConsoleInfo = reportError = keep


@pytest.fixture(scope="session")
def plugin_zip(root, run, tmp_path_factory):
    script = root / "scripts" / "package_qgis_plugin.py"
    return Path(run(sys.executable, script, tmp_path_factory.mktemp("zip")).strip())


@pytest.fixture(scope="session", autouse=True)
def application(plugin_zip, build, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    os.environ.update(
        QT_QPA_PLATFORM="offscreen",
        QGIS_CUSTOM_CONFIG_PATH=str(home),
        QGIS_PLUGINPATH=str(home / "plugins"),
        XDG_CONFIG_HOME=str(home),
        XDG_DATA_HOME=str(home),
        XDG_RUNTIME_DIR=str(home),
        GEOCLUSTER_PROGRAM=str(build / "bin" / "geocluster"),
    )
    zipfile.ZipFile(plugin_zip).extractall(home / "plugins")
    application = QgsApplication([], True)
    application.initQgis()
    sys.path += [str(home / "plugins"), f"{application.pkgDataPath()}/python/plugins"]

    import geocluster
    from processing.core.Processing import Processing

    Processing.initialize()
    plugin = geocluster.classFactory(None)
    plugin.initProcessing()
    yield application
    plugin.unload()
    application.exitQgis()


@pytest.fixture
def project():
    yield QgsProject.instance()
    QgsProject.instance().clear()


@pytest.fixture
def feedback():
    return Feedback()


@pytest.fixture
def tool(project, feedback):
    """Runs an algorithm, and returns its outputs."""
    import processing

    def outputs_of(name, **values):
        return processing.run(
            f"geocluster:{name}", {"OUTPUT": "TEMPORARY_OUTPUT"} | values, feedback=feedback
        )

    return outputs_of


@pytest.fixture
def load(project, feedback):
    """Runs an algorithm as its dialog does, and returns the layers that it adds, by output."""
    import processing

    def layers_of(algorithm, **values):
        context = QgsProcessingContext()
        context.setProject(project)
        outputs = processing.runAndLoadResults(algorithm, values, feedback, context)
        layers = {layer.source(): layer for layer in project.mapLayers().values()}
        return {
            key: layers[file]
            for key, file in outputs.items()
            if isinstance(file, str) and file in layers
        }

    return layers_of


@pytest.fixture
def command(run, build, tmp_path):
    """Runs the program itself, and returns its output's name."""

    def output_of(*words, output="expected.tif"):
        run(build / "bin" / "geocluster", *words, "--overwrite", "-o", tmp_path / output, env={})
        return str(tmp_path / output)

    return output_of
