"""Time k-means on 500,000 points, GeoPackage to GeoPackage, beside ogr2ogr and QGIS."""

import argparse
import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from file_to_file import Command, print_race, race
from sklearn.cluster import KMeans

COUNT = 500_000
K = 50

# Prints its own time, which leaves out starting QGIS. Its algorithms always write an index, so this
# one writes to memory, and that layer is then saved.
QGIS_SCRIPT = """
import os, sys, time
from qgis.analysis import QgsNativeAlgorithms
from qgis.core import *
app = QgsApplication([], False)
app.initQgis()
app.processingRegistry().addProvider(QgsNativeAlgorithms())
start = time.perf_counter()
context = QgsProcessingContext()
algorithm = app.processingRegistry().createAlgorithmById("native:kmeansclustering")
parameters = {"INPUT": sys.argv[1], "CLUSTERS": int(sys.argv[3]), "OUTPUT": "memory:"}
results, _ = algorithm.run(parameters, context, QgsProcessingFeedback())
clustered = time.perf_counter() - start
options = QgsVectorFileWriter.SaveVectorOptions()
options.layerOptions = ["SPATIAL_INDEX=NO"]
layer = context.getMapLayer(results["OUTPUT"])
QgsVectorFileWriter.writeAsVectorFormatV3(layer, sys.argv[2], context.transformContext(), options)
print(f"  in QGIS {time.perf_counter() - start:.2f} s, {clustered:.2f} before saving", flush=True)
os._exit(0)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/release/bin/geocluster")
    parser.add_argument("--qgis-python", default="/usr/bin/python3")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    random = np.random.default_rng(0)
    towns = random.uniform((500_000, 4_000_000), (600_000, 4_100_000), (80, 2))
    points = towns[random.integers(0, len(towns), COUNT)] + random.normal(0, 3000, (COUNT, 2))

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table, layer, output = folder / "in.csv", folder / "in.gpkg", folder / "out.gpkg"
        rows = np.column_stack([points, random.random(COUNT)])
        np.savetxt(table, rows, delimiter=",", header="x,y,value", comments="")
        options = ["X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y", "AUTODETECT_TYPE=YES"]
        options.append("KEEP_GEOM_COLUMNS=NO")
        opening = [word for option in options for word in ("-oo", option)]
        subprocess.run(["ogr2ogr", layer, table, "-a_srs", "EPSG:32633", *opening], check=True)

        # Each starts with no output in its way.
        fresh: Command = ["sh", "-c", 'rm -f "$0"; exec "$@"', output]
        ours: Command = [*fresh, args.program, "features", "-q", "--overwrite", "-k", str(K)]
        ours += [layer, output, "--report", folder / "report.json"]
        copy: Command = [*fresh, "ogr2ogr", output, layer]
        qgis: Command = [*fresh, "env", "QT_QPA_PLATFORM=offscreen", args.qgis_python]
        qgis += ["-c", QGIS_SCRIPT, layer, output, str(K)]
        no_index = ["-lco", "SPATIAL_INDEX=NO"]
        commands = {"geocluster": ours, "ogr2ogr": copy, "geocluster, no index": [*ours, *no_index]}
        commands |= {"ogr2ogr, no index": [*copy, *no_index], "QGIS, no index": qgis}
        print_race(race(commands, args.rounds))

        # The last run was QGIS's.
        with closing(sqlite3.connect(output)) as written:
            tables = [table for (table,) in written.execute("select name from sqlite_master")]
        assert "out" in tables
        assert not any(table.startswith("rtree") for table in tables)

        error = json.loads((folder / "report.json").read_text())["objective"]
        best = KMeans(K, n_init=10, random_state=0).fit(points).inertia_
        print(f"  squared error {error / best - 1:+.2%} against scikit-learn's best of 10")


if __name__ == "__main__":
    main()
