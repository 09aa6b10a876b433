"""The fastest CPU peer: read with rasterio, fit scikit-learn on a sample, and label every pixel."""

import argparse

import numpy as np
import rasterio
from sklearn.cluster import KMeans

SAMPLE_SIZE = 100_000
# Small enough to stay in the cache as float32.
PIXELS_AT_ONCE = 1 << 18


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", type=int, required=True)
    parser.add_argument("input")
    parser.add_argument("output")
    args = parser.parse_args()

    with rasterio.Env(GDAL_NUM_THREADS="ALL_CPUS"):
        with rasterio.open(args.input) as image:
            pixels = image.read().reshape(image.count, -1).T
            grid = {key: image.profile[key] for key in ("width", "height", "crs", "transform")}

        chosen = np.random.default_rng(0).integers(len(pixels), size=SAMPLE_SIZE)
        model = KMeans(args.k, n_init=1, random_state=0).fit(pixels[chosen].astype(np.float32))
        classes = np.empty(len(pixels), np.uint8)
        for first in range(0, len(pixels), PIXELS_AT_ONCE):
            part = slice(first, first + PIXELS_AT_ONCE)
            classes[part] = 1 + model.predict(pixels[part].astype(np.float32, order="C"))

        options = {"tiled": True, "compress": "deflate", "zlevel": 1}
        with rasterio.open(args.output, "w", count=1, dtype="uint8", **grid, **options) as output:
            output.write(classes.reshape(output.shape), 1)


if __name__ == "__main__":
    main()
