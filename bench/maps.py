"""Time refine and polygonize beside GDAL's sieve and polygonize, on a scene's class map."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import rasterio
from file_to_file import Command, apart, print_race, race

LEAST_SIZE = "10"


def squared_error(scene: Path, fitted: Path, changed: Path) -> float:
    """Of the pixels from the means of their classes in `changed`, as `fitted` has those means."""
    with rasterio.open(fitted) as first, rasterio.open(changed) as second:
        before, after = first.read(1).ravel(), second.read(1).ravel()
    counts = np.maximum(np.bincount(before), 1)
    error = 0.0
    with rasterio.open(scene) as source:
        for index in source.indexes:
            band = source.read(index).ravel().astype(np.float64)
            error += np.sum((band - (np.bincount(before, band) / counts)[after])[after > 0] ** 2)
    return error


def repeat_rows(raster: Path, copy: Path, times: int) -> None:
    with rasterio.open(raster) as source:
        pixels = np.tile(source.read(), (1, times, 1))
        with rasterio.open(copy, "w", **source.profile | {"height": pixels.shape[1]}) as target:
            target.write(pixels)


class Bench:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args = args
        self.folder = folder
        self.classes = folder / "classes.tif"
        self.sieved = folder / "gdal.tif"
        subprocess.run(self.ours("classify", "-k", "16", args.scene, self.classes), check=True)

    def ours(self, command: str, *more: str | Path) -> Command:
        return [self.args.programs / "geocluster", command, "-q", "--overwrite", *more]

    def gdal(self, command: str, *more: str | Path) -> Command:
        return [self.args.gdal, "raster", command, "-q", "--overwrite", *more]

    def sieve(self) -> None:
        outputs = {name: self.folder / f"{name}.tif" for name in ("gdal", "border", "spectrum")}
        ours = self.ours("refine", "--min-size", LEAST_SIZE, self.classes)
        theirs = self.gdal("sieve", "-s", LEAST_SIZE, self.classes)
        alike = [
            "--co=TILED=YES",
            "--co=COMPRESS=DEFLATE",
            "--co=ZLEVEL=1",
            "--co=NUM_THREADS=ALL_CPUS",
        ]
        print("Sieve")
        commands = {
            "GDAL, uncompressed": [*theirs, outputs["gdal"]],
            "GDAL, compressed alike": [*theirs, *alike, outputs["gdal"]],
            "refine": [*ours, outputs["border"]],
            "refine --image": [*ours, "--image", self.args.scene, outputs["spectrum"]],
        }
        print_race(race(commands, self.args.rounds))
        unsieved = apart(squared_error, self.args.scene, self.classes, self.classes)
        for name, output in outputs.items():
            error = apart(squared_error, self.args.scene, self.classes, output)
            print(f"  squared error, {name:17} {error / unsieved - 1:+6.1%}")

    def floor(self, layer: Path) -> float:
        seconds = []
        for _ in range(self.args.rounds):
            with tempfile.TemporaryDirectory(dir=self.folder) as folder:
                command = [self.args.programs / "ogr_bench", layer, Path(folder) / layer.name]
                seconds.append(float(subprocess.check_output(command)))
        return statistics.median(seconds)

    def polygonize(self, extension: str) -> None:
        bare, full = self.folder / f"bare.{extension}", self.folder / f"full.{extension}"
        print(f"Polygons of GDAL's sieved map, to .{extension}")
        commands = {
            "GDAL": self.gdal("polygonize", self.sieved, self.folder / f"gdal.{extension}"),
            "polygonize --attributes none": self.ours(
                "polygonize", "--attributes", "none", self.sieved, bare
            ),
            "polygonize": self.ours("polygonize", self.sieved, full),
        }
        print_race(race(commands, self.args.rounds))
        print(f"  OGR's writing alone: {self.floor(bare):.2f} s, and {self.floor(full):.2f} s")

    def rows(self) -> None:
        tall = self.folder / "tall.tif"
        apart(repeat_rows, self.sieved, tall, 10)
        print("Ten times the rows")
        commands = {
            f".{extension}": self.ours(
                "polygonize", "--attributes", "none", tall, tall.with_suffix(f".{extension}")
            )
            for extension in ("gpkg", "shp")
        }
        print_race(race(commands, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--programs", type=Path, default="build/release/bin")
    parser.add_argument("--gdal", default="gdal", help="the gdal program of GDAL 3.11 or newer")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args, Path(folder))
        bench.sieve()
        bench.polygonize("gpkg")
        bench.polygonize("shp")
        bench.rows()


if __name__ == "__main__":
    main()
