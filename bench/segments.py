"""Time segment beside GRASS's i.segment, compare their errors, and time rasters with no regions."""

import argparse
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import rasterio
from file_to_file import Command, apart, print_race, race

LEAST_SIZE = "20"
BANDS = 4


def quality(scene: Path, segments: Path) -> str:
    """The root mean squared difference, for each band, of a pixel from its segment's mean."""
    with rasterio.open(scene) as source, rasterio.open(segments) as found:
        bands = source.read().reshape(source.count, -1).astype(np.float64)
        _, ids, sizes = np.unique(found.read(1).ravel(), return_inverse=True, return_counts=True)
    error = np.mean([(band - (np.bincount(ids, band) / sizes)[ids]) ** 2 for band in bands])
    return f"{len(sizes)} segments, RMSE {np.sqrt(error):.1f}"


def run_grass(scene: Path, output: Path) -> float:
    """Return the seconds of i.segment alone, without import and export."""
    location = output.with_suffix("")
    subprocess.run(["grass", "-e", "-c", scene, location], check=True, capture_output=True)

    def module(*words: str) -> float:
        start = time.perf_counter()
        subprocess.run(
            ["grass", location / "PERMANENT", "--exec", *words], check=True, capture_output=True
        )
        return time.perf_counter() - start

    module("r.in.gdal", f"input={scene}", "output=scene")
    seconds = module(
        "i.segment",
        "group=scene",
        "output=ids",
        "threshold=0.02",
        f"minsize={LEAST_SIZE}",
        "memory=4000",
    )
    module("r.out.gdal", "-c", "input=ids", f"output={output}", "type=UInt32")
    return seconds - module("g.version")


def compare(args: argparse.Namespace, folder: Path) -> None:
    program: Command = [args.program, "segment", "-q", "--overwrite", "--min-size", LEAST_SIZE]
    for more in ["", *args.also]:
        ours = folder / "ours.tif"
        command = [*program, *shlex.split(more), args.scene, ours]
        print_race(race({more or "defaults": command}, args.rounds))
        print(f"    {apart(quality, args.scene, ours)}")
    theirs = folder / "grass.tif"
    print(f"  {'i.segment':32} {run_grass(args.scene, theirs):6.2f} s")
    print(f"    {apart(quality, args.scene, theirs)}")


def compare_clustering(args: argparse.Namespace, folder: Path) -> None:
    """The other way to segments: cluster the pixels, and join small regions by their spectra."""
    polygons, ids = folder / "regions.gpkg", folder / "regions.tif"
    for k in ("16", "64"):
        command: Command = [args.program, "classify", "-q", "--overwrite", "-k", k, args.scene]
        command += ["--min-size", LEAST_SIZE, folder / "classes.tif"]
        print_race(race({f"classify -k {k} --min-size": command}, args.rounds))
        subprocess.run([*command, "--polygons", polygons], check=True)
        subprocess.run(
            ["gdal_create", "-q", "-if", args.scene, "-bands", "1", "-ot", "UInt32", ids],
            check=True,
        )
        burn = ["-sql", "SELECT geom, fid + 0 AS id FROM regions", "-a", "id"]
        subprocess.run(["gdal_rasterize", "-q", *burn, polygons, ids], check=True)
        print(f"    {apart(quality, args.scene, ids)}")


def write_pattern(name: str, side: int, scene: Path) -> None:
    y, x = np.indices((side, side))
    bands = {
        "constant": [np.ones_like(y)] * BANDS,
        "checkerboard": [1 + (y + x) % 2 * 100] * BANDS,
        "noise": list(np.random.default_rng(1).integers(1, 10_000, (BANDS, side, side))),
        "ramp": [1 + y, 1 + x] * (BANDS // 2),
    }[name]
    transform = rasterio.Affine.scale(10, -10)
    with rasterio.open(scene, "w", "GTiff", side, side, BANDS, None, transform, "uint16") as target:
        target.write(np.stack(bands))


def time_patterns(args: argparse.Namespace, folder: Path) -> None:
    program: Command = [args.program, "segment", "-q", "--overwrite"]
    for name in ("constant", "checkerboard", "noise", "ramp"):
        commands = {}
        for side in (1024, 2048, 4096):
            scene = folder / f"{side}.tif"
            apart(write_pattern, name, side, scene)
            commands[f"{name}, {side} x {side}"] = [*program, scene, folder / "ids.tif"]
        print_race(race(commands, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--program", default="build/release/bin/geocluster")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--also", action="append", default=[], help='options to try besides, as --also="--smooth 3"'
    )
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        compare(args, Path(folder))
        compare_clustering(args, Path(folder))
        time_patterns(args, Path(folder))


if __name__ == "__main__":
    main()
