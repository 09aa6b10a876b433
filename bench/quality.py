"""Compare the squared error of default maps with scikit-learn's best of ten, on real scenes."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from sklearn.cluster import KMeans

# Paths below the data folder. Several files are stacked as bands.
SCENES = {
    "Landsat 8, Zion": "raster/landsat8_zion_b2345.tif",
    "Landsat 7, Olinda": "raster/landsat7_olinda.tif",
    "Landsat 7, Bahamas": "raster/landsat7_bahamas_rgb_collar.tif",
    "Landsat 7, North Carolina": "raster/landsat7_nc/lsat7_2000_??.tif",
    "Sentinel-2, Ireland": "raster/sentinel2_ireland_jp2/*_B*.jp2",
    "Sentinel-2, Virginia": "raster/sentinel2_virginia_jp2/*.jp2",
    "Sentinel-2, patch": "raster/sentinel2_patch_10_20_60m/*.tif",
    "Sentinel-2, Spain": "raster/flood_spain/sentinel2_13band.tif",
    "Sentinel-1, Spain": "raster/flood_spain/sentinel1_vv_vh_db.tif",
    "NAIP": "raster/naip_rgbn.tif",
    "Monthly rainfall": "raster/bcsd_obs_1999.nc",
    "AVIRIS, Indian Pines": "hyperspectral/indian_pines.tif",
    "AVIRIS, Jasper Ridge": "hyperspectral/jasper_ridge.tif",
}


def as_one_raster(files: list[Path], scratch: Path) -> str:
    if files[0].suffix == ".nc":
        return f"NETCDF:{files[0]}:pr"
    if len(files) == 1:
        return str(files[0])
    stack = scratch / "stack.vrt"
    command = ["gdalbuildvrt", "-q", "-separate", "-resolution", "highest"]
    subprocess.run([*command, stack, *files], check=True)
    return str(stack)


def classify(
    program: str, raster: str, options: list[str], scratch: Path
) -> tuple[NDArray[np.float64], NDArray[np.uint16]]:
    """Return the valid pixels, in the units that were clustered, and their classes."""
    output, report = scratch / "classes.tif", scratch / "report.json"
    command = [program, "classify", "-q", "--overwrite", "--report", str(report), *options]
    subprocess.run([*command, raster, output], check=True)
    with rasterio.open(raster) as image, rasterio.open(output) as classes:
        labels = classes.read(1)
        bands = [image.read(band)[labels > 0] for band in image.indexes]
    pixels = np.stack(bands, axis=1).astype(np.float64)
    if json.loads(report.read_text())["scale"] == "standard":
        pixels /= pixels.std(axis=0)
    return pixels, labels[labels > 0]


def squared_error(pixels: NDArray[np.float64], labels: NDArray[np.uint16]) -> float:
    members = (pixels[labels == label] for label in np.unique(labels))
    return sum(float(len(member) * member.var(axis=0).sum()) for member in members)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the test data")
    parser.add_argument("--program", default="build/release/bin/geocluster")
    parser.add_argument("-k", type=int, nargs="+", default=[4, 8, 16, 32])
    args = parser.parse_args()

    print("| Scene | " + " | ".join(f"k = {k}" for k in args.k) + " |")
    print("|---" * (1 + len(args.k)) + "|")
    for name, pattern in SCENES.items():
        excess = []
        with tempfile.TemporaryDirectory() as folder:
            raster = as_one_raster(sorted(args.data.resolve().glob(pattern)), Path(folder))
            for k in args.k:
                pixels, labels = classify(args.program, raster, ["-k", str(k)], Path(folder))
                peer = KMeans(k, n_init=10, random_state=0).fit_predict(pixels)
                excess.append(squared_error(pixels, labels) / squared_error(pixels, peer) - 1)
        print(f"| {name} | " + " | ".join(f"{e:+.2%}" for e in excess) + " |", flush=True)


if __name__ == "__main__":
    main()
