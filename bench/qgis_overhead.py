"""Time the QGIS provider beside the command. It needs the Python that has QGIS's modules."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from qgis.core import QgsApplication, QgsProcessingContext, QgsProject, QgsRasterLayer

ROOT = Path(__file__).resolve().parent.parent


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(program: str, raster: str, folder: str, rounds: int) -> None:
    import processing
    from geocluster.program import require_version

    project = QgsProject.instance()
    layer = project.addMapLayer(QgsRasterLayer(raster, "image"))

    def in_qgis(is_first: bool) -> None:
        if is_first:
            require_version.cache_clear()
        context = QgsProcessingContext()
        context.setProject(project)
        values = {"INPUT": layer, "K": 16, "OUTPUT": "TEMPORARY_OUTPUT"}
        processing.runAndLoadResults("geocluster:classify_kmeans", values, context=context)

    line = [program, "classify", "-q", "--overwrite", "-k", "16", raster, f"{folder}/map.tif"]
    works: dict[str, Callable[[], object]] = {
        "command": partial(subprocess.check_call, line),
        "QGIS, first run": partial(in_qgis, True),
        "QGIS, later runs": partial(in_qgis, False),
    }
    runs = [{name: seconds_of(work) for name, work in works.items()} for _ in range(rounds)]
    print(raster)
    for name in works:
        print(f"  {name:18} {statistics.median(run[name] for run in runs):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rasters", nargs="+")
    parser.add_argument("--program", default="build/release/bin/geocluster")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            QT_QPA_PLATFORM="offscreen",
            QGIS_CUSTOM_CONFIG_PATH=folder,
            GEOCLUSTER_PROGRAM=args.program,
        )
        application = QgsApplication([], True)
        application.initQgis()
        sys.path += [str(ROOT / "qgis"), f"{application.pkgDataPath()}/python/plugins"]
        from processing.core.Processing import Processing

        Processing.initialize()
        start = time.perf_counter()
        import geocluster

        plugin = geocluster.classFactory(None)
        plugin.initProcessing()
        print(f"loading the plugin: {time.perf_counter() - start:.2f} s")
        for raster in args.rasters:
            compare(args.program, raster, folder, args.rounds)
        plugin.unload()
        application.exitQgis()


if __name__ == "__main__":
    main()
