"""Time the first 20 Lloyd iterations over every pixel, beside scikit-learn from the same start."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

ITERATIONS = 20
RUNS = 3


def read_values(raster: str) -> NDArray[np.float32]:
    """Return every value, pixel after pixel."""
    with tempfile.TemporaryDirectory() as folder:
        raw = Path(folder) / "pixels.raw"
        layout = ["-of", "ENVI", "-co", "INTERLEAVE=BIP", "-ot", "Float32"]
        subprocess.run(["gdal_translate", "-q", *layout, raster, raw], check=True)
        return np.fromfile(raw, np.float32)


def peer_milliseconds(pixels: NDArray[np.float32], start: NDArray[np.float32]) -> float:
    """Return the cost of one more iteration, which leaves out scikit-learn's checks and copies."""

    def fit(iterations: int) -> tuple[float, int]:
        began = time.perf_counter()
        model = KMeans(len(start), init=start, n_init=1, max_iter=iterations, tol=0).fit(pixels)
        return time.perf_counter() - began, model.n_iter_

    short, _ = min(fit(1) for _ in range(RUNS))
    long, done = min(fit(1 + ITERATIONS) for _ in range(RUNS))
    return 1000 * (long - short) / (done - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raster")
    parser.add_argument("--program", default="build/release/bin/lloyd_bench")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("-k", nargs="+", default=["16"])
    parser.add_argument("--peer", action="store_true", help="also run scikit-learn")
    args = parser.parse_args()

    output = subprocess.check_output([args.program, args.raster, args.device, *args.k])
    for result in map(json.loads, output.splitlines()):
        means = [run["mean_ms"] for run in result["runs"]]
        ours = statistics.median(means)
        line = f"k = {result['k']}: {ours:.2f} ms ({min(means):.2f} to {max(means):.2f})"
        isodata = statistics.median(run["isodata_ms"] for run in result["runs"])
        line += f"; ISODATA {isodata:.2f} ms, {isodata / ours:.2f} times as long"
        if args.peer:
            start = np.array(result["start"], np.float32).reshape(result["k"], -1)
            peer = peer_milliseconds(read_values(args.raster).reshape(-1, start.shape[1]), start)
            line += f"; scikit-learn {peer:.0f} ms, {peer / ours:.1f} times as long"
        print(line, flush=True)


if __name__ == "__main__":
    main()
