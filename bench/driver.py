"""Time the GDAL driver beside the command. GDAL must find the driver."""

import argparse
import ctypes
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from file_to_file import Command, print_race, race

WINDOW = 512
WINDOWS = 21
GDAL_OF_RASTER = 2
GDT_BYTE = 1


def load_gdal(library: str) -> ctypes.CDLL:
    """Through its C API, so that the machine needs no Python bindings of the same version."""
    gdal = ctypes.CDLL(library)
    gdal.GDALOpenEx.restype = gdal.GDALGetRasterBand.restype = ctypes.c_void_p
    gdal.GDALAllRegister()
    return gdal


def time_window(gdal: ctypes.CDLL, name: str, option: str, step: int, seed: int) -> list[float]:
    """Seconds to open it and to read a window at a random multiple of `step`."""
    options = (ctypes.c_char_p * 2)(option.encode() or None, None)
    start = time.perf_counter()
    dataset = ctypes.c_void_p(gdal.GDALOpenEx(name.encode(), GDAL_OF_RASTER, None, options, None))
    opened = time.perf_counter()
    draw = random.Random(seed)
    sides = gdal.GDALGetRasterXSize(dataset), gdal.GDALGetRasterYSize(dataset)
    x, y = (draw.randrange(0, side - WINDOW, step) for side in sides)
    band = ctypes.c_void_p(gdal.GDALGetRasterBand(dataset, 1))
    pixels = ctypes.create_string_buffer(WINDOW * WINDOW)
    if gdal.GDALRasterIO(band, 0, x, y, WINDOW, WINDOW, pixels, WINDOW, WINDOW, GDT_BYTE, 0, 0):
        raise OSError(f"cannot read {name}")
    seconds = [opened - start, time.perf_counter() - opened]
    gdal.GDALClose(dataset)
    return seconds


def print_windows(gdal: ctypes.CDLL, raster: str, model: Path) -> None:
    for title, name, option in (
        ("driver", f"GEOCLUSTER:{raster}", f"MODEL={model}"),
        ("one band of the image", raster, ""),
    ):
        for place, step in (("on the blocks", WINDOW), ("anywhere", 1)):
            runs = [time_window(gdal, name, option, step, seed) for seed in range(WINDOWS)]
            opening, reading = (1000 * statistics.median(own) for own in zip(*runs, strict=True))
            print(f"  {title}, a window {place}: {opening:.1f} ms to open, {reading:.1f} to read")


def print_loading() -> None:
    listing: Command = ["sh", "-c", "exec gdalinfo --formats >/dev/null"]
    folders = {"with": os.environ.get("GDAL_DRIVER_PATH", ""), "without": "/nowhere"}
    runs = race(
        {name: ["env", f"GDAL_DRIVER_PATH={own}", *listing] for name, own in folders.items()}, 100
    )
    for name, own in runs.items():
        milliseconds = 1000 * statistics.median(run.seconds for run in own)
        print(f"gdalinfo --formats {name} it: {milliseconds:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rasters", nargs="+")
    parser.add_argument("--program", default="build/release/bin/geocluster")
    parser.add_argument("--gdal", default="libgdal.so", help="GDAL's library")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    print_loading()
    for raster in args.rasters:
        print(raster)
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model.json")
            ours: Command = [
                args.program,
                "classify",
                "-q",
                "--overwrite",
                raster,
                f"{folder}/a.tif",
            ]
            copy: Command = ["gdal_translate", "-q", f"GEOCLUSTER:{raster}", f"{folder}/b.tif"]
            subprocess.run([*ours, "-k", "16", "--save-model", model], check=True)
            commands = {
                "command, model": [*ours, "--model", model],
                "gdal_translate, model": [*copy, "-oo", f"MODEL={model}"],
                "command, fit": [*ours, "-k", "16"],
                "gdal_translate, fit": [*copy, "-oo", "K=16"],
            }
            print_race(race(commands, args.rounds))
            print_windows(load_gdal(args.gdal), raster, model)


if __name__ == "__main__":
    main()
