"""What the toolbox offers."""

import configparser
import zipfile

from qgis.core import QgsApplication, QgsProcessingParameterDefinition

METHODS = ["kmeans", "isodata", "kmedoids", "affinity", "mafia", "model"]


def algorithms():
    provider = QgsApplication.processingRegistry().providerById("geocluster")
    return {algorithm.name(): algorithm for algorithm in provider.algorithms()}


def keys(name, advanced=None):
    flag = QgsProcessingParameterDefinition.Flag.FlagAdvanced
    return {
        parameter.name()
        for parameter in algorithms()[name].parameterDefinitions()
        if advanced in (None, bool(parameter.flags() & flag))
    }


def test_there_is_a_tool_for_each_command_and_method():
    with_methods = {
        f"{own}_{method}" for own in ("classify", "features", "segment") for method in METHODS
    }
    assert set(algorithms()) == with_methods | {"segment", "refine", "polygonize", "assess"}
    assert "ISODATA" in algorithms()["classify_isodata"].displayName()


def test_a_method_shows_only_its_own_options():
    assert keys("classify_isodata") - keys("classify_kmeans") == {
        "MIN_CLASSES",
        "MAX_CLASSES",
        "MIN_CLASS_SIZE",
        "SPLIT_DEVIATION",
        "SPLIT_OFFSET",
        "MERGE_DISTANCE",
        "MAX_MERGES",
    }
    assert {"ALPHA", "MEMBERSHIPS"} <= keys("classify_mafia") - keys("classify_kmeans")
    assert not {"METRIC", "SCALE", "TOLERANCE", "DISTANCE", "MODEL"} & keys("classify_mafia")
    assert {"DAMPING", "DISTANCES", "PREFERENCE_FIELD"} <= keys("features_affinity") - keys(
        "features_kmeans"
    )
    assert not {"K", "SEED", "PCA", "SAVE_MODEL"} & keys("classify_model")
    assert not {"K", "CLASSES", "DEVICE"} & keys("segment")
    assert {"K", "CLASSES", "COARSENESS"} <= keys("segment_kmeans")


def test_rare_options_are_advanced_and_all_have_help():
    assert {"INPUT", "K", "BAND", "MASK", "BBOX"} <= keys("classify_kmeans", advanced=False)
    assert {"SEED", "THREADS", "TOLERANCE"} <= keys("classify_kmeans", advanced=True)
    for name, algorithm in algorithms().items():
        labels = [parameter.description() for parameter in algorithm.parameterDefinitions()]
        assert all(labels) and len(set(labels)) == len(labels), name
        assert all(len(parameter.help()) > 20 for parameter in algorithm.parameterDefinitions())


def test_the_zip_keeps_to_the_repositorys_rules(plugin_zip, run, build):
    archive = zipfile.ZipFile(plugin_zip)
    names = archive.namelist()
    assert {f"geocluster/{name}" for name in ("__init__.py", "metadata.txt", "LICENSE")} <= set(
        names
    )
    assert all(name.startswith("geocluster/") and b"\0" not in archive.read(name) for name in names)
    metadata = configparser.ConfigParser()
    metadata.read_string(archive.read("geocluster/metadata.txt").decode())
    general = metadata["general"]
    for key in (
        "name",
        "qgisMinimumVersion",
        "description",
        "about",
        "author",
        "email",
        "repository",
        "tracker",
        "homepage",
    ):
        assert general[key]
    assert f"geocluster/{general['icon']}" in names
    assert general["version"] == run(build / "bin" / "geocluster", "--version").split()[1]
