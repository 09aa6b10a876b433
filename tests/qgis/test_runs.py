"""What QGIS hands over gives the program's own result."""

import json
import random
import shutil
import sys
from pathlib import Path

import pytest
from osgeo import gdal
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingModelParameter,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameterRasterLayer,
    QgsProperty,
    QgsRasterLayer,
    QgsRasterRange,
    QgsReferencedRectangle,
    QgsVectorLayer,
    QgsVectorLayerUtils,
)

METHODS = ["kmeans", "isodata", "kmedoids", "affinity", "mafia"]


def pixels(file):
    dataset = gdal.Open(file)
    return dataset.GetGeoTransform(), dataset.ReadRaster()


def column(file, name="cluster"):
    layer = QgsVectorLayer(file)
    return [feature[name] for feature in layer.getFeatures()]


def memory_layer(project, kind, rows):
    """Each row is a geometry in WKT, and then the attributes."""
    layer = project.addMapLayer(QgsVectorLayer(kind, "relevés d'été", "memory"))
    for wkt, *attributes in rows:
        feature = QgsFeature(layer.fields())
        feature.setGeometry(QgsGeometry.fromWkt(wkt))
        feature.setAttributes(attributes)
        layer.dataProvider().addFeature(feature)
    return layer


@pytest.fixture
def towns(project):
    """Three groups of 40, from west to east. The ids repeat, as they do after a merge of layers."""
    draw = random.Random(1)
    rows = [
        (
            f"POINT({i // 40 * 1000 + draw.random()} {i // 40 * 1000 + draw.random()})",
            i % 7,
            i % 2 * 100 + draw.random(),
        )
        for i in range(120)
    ]
    return memory_layer(project, "Point?crs=EPSG:32630&field=fid:int&field=size:double", rows)


def selected(layer, ids):
    layer.selectByIds(ids)
    return QgsProcessingFeatureSourceDefinition(layer.id(), selectedFeaturesOnly=True)


@pytest.mark.parametrize("method", METHODS)
def test_each_method_gives_the_commands_map(method, tool, command, scene):
    made = tool(f"classify_{method}", INPUT=scene, K=4, SAMPLE=500, SAVE_MODEL="TEMPORARY_OUTPUT")
    expected = pixels(command("classify", scene, "--method", method, "-k", 4, "--sample", 500))
    assert pixels(made["OUTPUT"]) == expected
    assert (
        pixels(tool("classify_model", INPUT=scene, MODEL=made["SAVE_MODEL"])["OUTPUT"]) == expected
    )


@pytest.mark.parametrize("method", METHODS)
def test_each_method_clusters_a_memory_layer(method, tool, towns):
    made = tool(f"features_{method}", INPUT=towns, K=3, OUTPUT="memory:")
    assert column(made["OUTPUT"]) == [1] * 40 + [2] * 40 + [3] * 40


def test_each_kind_of_value_reaches_the_program(tool, command, scene):
    made = tool(
        "classify_affinity",
        INPUT=scene,
        BAND=[4, 3, 2],
        SAMPLE="300",
        SEED=5_000_000_000,
        DAMPING=0.75,
        PREFERENCE="-2e3",
        METRIC="manhattan",
        MAX_ITERATIONS=1e6,
        MIN_SIZE=QgsProperty.fromExpression("3 * 3"),
        POLYGONS="TEMPORARY_OUTPUT",
        DISSOLVE=True,
        REPORT="TEMPORARY_OUTPUT",
    )
    words = """--method affinity -b 4,3,2 --sample 300 --seed 5000000000 --damping 0.75
        --preference -2e3 --metric manhattan --max-iterations 1000000 --min-size 9"""
    expected = command(
        "classify",
        scene,
        *words.split(),
    )
    assert pixels(made["OUTPUT"]) == pixels(expected)
    assert sorted(column(made["POLYGONS"], "class")) == sorted(set(pixels(expected)[1]))
    assert "<html" in Path(made["REPORT"]).read_text()


def test_band_layers_extents_and_accents(tool, command, scene, project, tmp_path):
    folder = tmp_path / "près d'ici; $HOME"
    folder.mkdir()
    files = [str(folder / f"bande n°{band}.tif") for band in (4, 1, 3)]
    for file, band in zip(files, (4, 1, 3), strict=True):
        gdal.Translate(file, scene, bandList=[band])
    first, second = (project.addMapLayer(QgsRasterLayer(file, "band")) for file in files[:2])
    box = first.extent().buffered(-2000)
    made = tool(
        "classify_kmeans",
        INPUT=first.id(),
        MORE_INPUTS=[first, second.id(), files[2]],
        BBOX=QgsReferencedRectangle(box, first.crs()),
        OUTPUT=str(folder / "é 1.tif"),
    )
    corners = [box.xMinimum(), box.yMaximum(), box.xMaximum(), box.yMinimum()]
    assert pixels(made["OUTPUT"]) == pixels(
        command("classify", scene, "-b", "4,1,3", "-projwin", *corners)
    )

    made = tool("classify_kmeans", INPUT=scene, BBOX="-34.9,-34.85,-8.02,-7.98 [OGC:CRS84]")
    expected = command(
        "classify", scene, "--bbox=-34.9,-8.02,-34.85,-7.98", "--bbox-crs", "EPSG:4326"
    )
    assert pixels(made["OUTPUT"]) == pixels(expected)


def test_a_folder_of_bands_needs_no_layer(tool, command, scene, tmp_path):
    (tmp_path / "bands").mkdir()
    for band in (1, 2):
        gdal.Translate(str(tmp_path / "bands" / f"scene_B{band}.tif"), scene, bandList=[band])
    made = tool("classify_kmeans", INPUT=str(tmp_path / "bands"))
    assert pixels(made["OUTPUT"]) == pixels(command("classify", scene, "-b", "1,2"))


def test_masks(tool, command, scene, project, tmp_path):
    shapes = [
        f"POLYGON(({x} -8.02, {x + 0.02} -8.02, {x} -7.98, {x} -8.02))" for x in (-34.9, -34.87)
    ]
    areas = memory_layer(project, "Polygon?crs=EPSG:4326", [(shape,) for shape in shapes])
    (tmp_path / "second.geojson").write_text(QgsGeometry.fromWkt(shapes[1]).asJson())
    expected = command("classify", scene, "--mask", tmp_path / "second.geojson")
    assert pixels(
        tool("classify_kmeans", INPUT=scene, MASK=selected(areas, [2]))["OUTPUT"]
    ) == pixels(expected)
    assert pixels(tool("classify_kmeans", INPUT=scene, MASK_RASTER=expected)["OUTPUT"]) == pixels(
        expected
    )
    with pytest.raises(QgsProcessingException, match="either"):
        tool("classify_kmeans", INPUT=scene, MASK=areas, MASK_RASTER=expected)


def unclassified(file):
    return [value == 0 for value in pixels(file)[1]]


def test_nodata_and_crs_that_only_qgis_knows_of(tool, command, scene, project, tmp_path):
    file = str(tmp_path / "scene.tif")
    gdal.Translate(file, scene, noData=70, bandList=[1, 2])
    dataset = gdal.Open(file)
    first, second = (dataset.GetRasterBand(band).ReadRaster() for band in (1, 2))
    layer = project.addMapLayer(QgsRasterLayer(file, "scene"))
    provider = layer.dataProvider()
    layer.setCrs(QgsCoordinateReferenceSystem("EPSG:32725"))
    for band in (1, 2):
        provider.setUseSourceNoDataValue(band, False)
    made = tool("classify_kmeans", INPUT=layer)["OUTPUT"]
    assert pixels(made) == pixels(command("classify", file, "--nodata", "none"))
    assert QgsRasterLayer(made).crs().authid() == "EPSG:32725"

    provider.setUseSourceNoDataValue(1, True)
    provider.setUserNoDataValue(1, [QgsRasterRange(80, 80)])
    provider.setUserNoDataValue(2, [QgsRasterRange(60, 60)])
    expected = [a in (70, 80) or b == 60 for a, b in zip(first, second, strict=True)]
    assert unclassified(tool("classify_kmeans", INPUT=layer)["OUTPUT"]) == expected
    with pytest.raises(QgsProcessingException, match="also an input"):
        tool("classify_kmeans", INPUT=layer, OUTPUT=file)
    provider.setUserNoDataValue(2, [QgsRasterRange(0, 60)])
    with pytest.raises(QgsProcessingException, match="has a range"):
        tool("classify_kmeans", INPUT=layer)


def test_a_raster_that_only_qgis_can_read(tool, command, scene, project):
    layer = project.addMapLayer(QgsRasterLayer(f"{scene}|option:NUM_THREADS=1", "scene"))
    made = tool("classify_kmeans", INPUT=layer)["OUTPUT"]
    assert pixels(made)[1] == pixels(command("classify", scene))[1]


def test_fields_keep_their_names_and_their_encoding(tool, project, tmp_path):
    rows = [("POINT(0 0)", "Łódź", 1), ("POINT(9 9)", "Brno", 2)]
    layer = memory_layer(project, "Point?crs=EPSG:32630&field=geom:string&field=a:int", rows)
    made = tool("features_kmeans", INPUT=layer, K=2)["OUTPUT"]
    assert column(made, "geom") == ["Łódź", "Brno"]

    file = tmp_path / "towns.shp"
    gdal.VectorTranslate(str(file), made, options="-select geom -lco ENCODING=")
    table = file.with_suffix(".dbf")
    table.write_bytes(table.read_bytes().replace("Łódź".encode(), "Łódź   ".encode("cp1250")))
    layer = project.addMapLayer(QgsVectorLayer(str(file), "towns"))
    layer.setProviderEncoding("windows-1250")
    assert column(tool("features_kmeans", INPUT=layer, K=2)["OUTPUT"], "geom") == ["Łódź", "Brno"]

    twins = memory_layer(project, "Point?field=area:int&field=AREA:int", [("POINT(0 0)", 1, 2)])
    with pytest.raises(QgsProcessingException, match="two letter cases"):
        tool("features_kmeans", INPUT=twins, K=1)


def test_lists_come_in_many_shapes(tool, command, scene, towns):
    made = tool(
        "classify_kmeans", INPUT=scene, MORE_INPUTS=[None, []], BAND=(1, 2), SRCWIN="0 0 20 30"
    )
    assert pixels(made["OUTPUT"]) == pixels(
        command("classify", scene, "-b", "1,2", "-srcwin", 0, 0, 20, 30)
    )
    made = tool(
        "features_kmeans", INPUT=towns, K=2, FIELDS=QgsProperty.fromExpression("array('size')")
    )
    assert column(made["OUTPUT"]) == [1, 2] * 60


def test_selections_filters_edits_and_layers_of_a_package(tool, towns, project, feedback, tmp_path):
    made = tool("features_kmeans", INPUT=selected(towns, list(range(36, 46))), K=2)
    assert column(made["OUTPUT"]) == [1] * 5 + [2] * 5

    file = str(tmp_path / "two.gpkg")
    gdal.VectorTranslate(file, made["OUTPUT"], options="-nln other -select size")
    gdal.VectorTranslate(file, made["OUTPUT"], options="-nln wanted -select size -update -limit 6")
    layer = project.addMapLayer(QgsVectorLayer(f"{file}|layername=wanted", "wanted"))
    feedback.lines.clear()
    assert (
        column(tool("features_kmeans", INPUT=layer, K=2, FIELDS=["size"])["OUTPUT"]) == [2, 1] * 3
    )
    assert not any("temporary file" in line for line in feedback.lines)

    layer.setSubsetString("size > 50")
    assert column(tool("features_kmeans", INPUT=layer, K=1)["OUTPUT"]) == [1] * 3
    with pytest.raises(QgsProcessingException, match="also an input"):
        tool("features_kmeans", INPUT=layer, K=1, OUTPUT=file)
    with pytest.raises(QgsProcessingException, match="cannot be added"):
        tool("features_kmeans", INPUT=layer, K=1, OUTPUT=made["OUTPUT"], OUTPUT_LAYER="more")
    layer.setSubsetString("")
    layer.startEditing()
    layer.addFeature(QgsVectorLayerUtils.createFeature(layer, QgsGeometry.fromWkt("POINT(1 1)")))
    assert column(tool("features_kmeans", INPUT=layer, K=1)["OUTPUT"]) == [1] * 7
    layer.rollBack()

    first = project.addMapLayer(QgsVectorLayer(file, "first"))
    assert len(column(tool("features_kmeans", INPUT=first, K=1)["OUTPUT"])) == first.featureCount()


def test_the_commands_on_maps(tool, command, scene, feedback):
    classes = tool("classify_kmeans", INPUT=scene, K=3)["OUTPUT"]
    cleaned = tool("refine", INPUT=classes, MIN_SIZE=50, IMAGE=scene)["OUTPUT"]
    assert pixels(cleaned) == pixels(command("refine", classes, "--min-size", 50, "--image", scene))
    polygons = tool("polygonize", INPUT=cleaned)["OUTPUT"]
    report = tool(
        "assess",
        MAP=cleaned,
        REFERENCE=polygons,
        REFERENCE_FIELD="class",
        REPORT="TEMPORARY_OUTPUT",
    )
    assert report["REPORT"].endswith(".html")
    assert any("100" in line and "accuracy" in line.lower() for line in feedback.lines)
    assess = QgsApplication.processingRegistry().algorithmById("geocluster:assess")
    assert assess.outputDefinition("REPORT").type() == "outputHtml"
    assert assess.parameterDefinition("REPORT").createByDefault()

    assert pixels(tool("segment", INPUT=scene)["OUTPUT"]) == pixels(command("segment", scene))
    objects = tool("segment_kmeans", INPUT=scene, K=3, CLASSES="TEMPORARY_OUTPUT")["CLASSES"]
    assert set(pixels(objects)[1]) == {1, 2, 3}


def test_a_map_gets_an_exact_legend(load, scene, command, tmp_path):
    layer = load("geocluster:classify_kmeans", INPUT=scene, K=5, OUTPUT="TEMPORARY_OUTPUT")[
        "OUTPUT"
    ]
    command("classify", scene, "-k", 5, "--report", tmp_path / "report.json")
    expected = json.loads((tmp_path / "report.json").read_text())["classes"]
    assert [(own.value, own.label, own.color.name()) for own in layer.renderer().classes()] == [
        (own["id"], own["name"], own["color"]) for own in expected
    ]


def test_a_row_of_a_batch_may_leave_outputs_empty(load, scene, project, feedback, tmp_path):
    row = {"OUTPUT": str(tmp_path / "map.tif"), "POLYGONS": "", "DISTANCE": ""}
    wrapped = {key: QgsProcessingOutputLayerDefinition(file, project) for key, file in row.items()}
    assert list(load("geocluster:classify_kmeans", INPUT=scene, REPORT="", **wrapped)) == ["OUTPUT"]
    assert not any("not correctly generated" in line for line in feedback.lines)


def legend(layer):
    return [(own.label(), own.symbol().color().name()) for own in layer.renderer().categories()]


def test_vectors_are_styled_by_cluster(load, towns, scene):
    temporary = dict.fromkeys(["OUTPUT", "HULLS"], "TEMPORARY_OUTPUT")
    first = load("geocluster:features_kmeans", INPUT=towns, K=3, **temporary)
    assert [label for label, _ in legend(first["OUTPUT"])] == ["1", "2", "3"]
    assert legend(first["OUTPUT"]) == legend(first["HULLS"])
    again = load("geocluster:features_kmeans", INPUT=first["OUTPUT"], K=2, **temporary)
    assert again["OUTPUT"].renderer().classAttribute() == "cluster_2"

    temporary = dict.fromkeys(["OUTPUT", "CLASSES", "POLYGONS"], "TEMPORARY_OUTPUT")
    made = load("geocluster:segment_kmeans", INPUT=scene, K=3, **temporary)
    assert legend(made["POLYGONS"]) == [
        (own.label, own.color.name()) for own in made["CLASSES"].renderer().classes()
    ]
    assert made["OUTPUT"].renderer().type() == "singlebandpseudocolor"


def test_a_model_chains_tools(load, command, scene):
    source = QgsProcessingModelChildParameterSource
    model = QgsProcessingModelAlgorithm("chain")
    model.addModelParameter(
        QgsProcessingParameterRasterLayer("image"), QgsProcessingModelParameter("image")
    )
    steps = {
        "classify_isodata": {
            "INPUT": source.fromModelParameter("image"),
            "K": source.fromStaticValue(4),
        },
        "refine": {
            "INPUT": source.fromChildOutput("classify_isodata", "OUTPUT"),
            "MAJORITY": source.fromStaticValue(3),
        },
    }
    for name, values in steps.items():
        child = QgsProcessingModelChildAlgorithm(f"geocluster:{name}")
        child.setChildId(name)
        for key, value in values.items():
            child.addParameterSources(key, [value])
        if name == "refine":
            output = QgsProcessingModelOutput("map")
            output.setChildId(name)
            output.setChildOutputName("OUTPUT")
            child.setModelOutputs({"map": output})
        model.addChildAlgorithm(child)
    model.updateDestinationParameters()
    (key,) = (parameter.name() for parameter in model.destinationParameterDefinitions())

    layer = load(model, image=scene, **{key: "TEMPORARY_OUTPUT"})[key]
    assert pixels(layer.source()) == pixels(
        command("classify", scene, "--method", "isodata", "-k", 4, "--majority", 3)
    )
    assert len(layer.renderer().classes()) == 4


def test_qgis_process(run, command, scene, tmp_path):
    # Debian's wrapper passes a flag that the program does not know.
    folder = Path(QgsApplication.prefixPath(), "bin")
    program = shutil.which("qgis_process.bin", path=folder) or folder / "qgis_process"
    run(program, "plugins", "enable", "geocluster")
    output = tmp_path / "carte d'été.tif"
    run(
        program,
        "run",
        "geocluster:classify_kmeans",
        "--",
        f"INPUT={scene}",
        "K=3-5",
        "METRIC=angle",
        "SEED=2",
        f"OUTPUT={output}",
    )
    assert pixels(str(output)) == pixels(
        command("classify", scene, "-k", "3-5", "--metric", "angle", "--seed", 2)
    )


def test_progress_moves_and_notes_are_shown(tool, root, feedback):
    tool("classify_kmeans", INPUT=str(root / "sample_rasters" / "landsat7_bahamas_rgb_collar.tif"))
    assert feedback.percents == sorted(feedback.percents)
    assert feedback.percents[-1] == 100
    assert any(line.endswith("and were left out") for line in feedback.lines)


def test_cancel_stops_the_work_and_leaves_nothing(tool, scene, feedback, tmp_path):
    feedback.progressChanged.connect(lambda percent: percent > 0 and feedback.cancel())
    (tmp_path / "map.tif").write_text("earlier")
    with pytest.raises(QgsProcessingException, match="interrupted"):
        tool(
            "classify_kmedoids",
            INPUT=scene,
            ALGORITHM="pam",
            K=200,
            OUTPUT=str(tmp_path / "map.tif"),
        )
    assert 0 < feedback.percents[-1] < 100
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_failure_shows_the_programs_message(tool, scene):
    with pytest.raises(QgsProcessingException, match="-k many: expected a whole number"):
        tool("classify_kmeans", INPUT=scene, K="many")
    with pytest.raises(QgsProcessingException, match=r"INPUT \(Image\) is missing"):
        tool("classify_kmeans")


def test_a_missing_or_other_program_is_explained(tool, scene, monkeypatch, tmp_path):
    def expect(message):
        with pytest.raises(QgsProcessingException, match=f"{message}.*Providers > geocluster"):
            tool("classify_kmeans", INPUT=scene)

    other = tmp_path / "geocluster"
    monkeypatch.setenv("GEOCLUSTER_PROGRAM", str(other))
    expect(f"no program at {other}, which the environment variable")
    monkeypatch.delenv("GEOCLUSTER_PROGRAM")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys.modules["geocluster.program"], "USUAL_FOLDERS", [])
    expect(f"in none of {tmp_path}")
    other.write_text("#!/bin/sh\necho geocluster 99.0.0\n")
    other.chmod(0o755)
    expect(f'{other} says "geocluster 99.0.0"')
