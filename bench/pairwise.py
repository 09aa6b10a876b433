"""Time k-medoids and affinity propagation on points in memory, beside their fastest peers."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Case = tuple[str, Points, str, float]


def fasterpam(points: Points, k: float) -> dict[str, Any]:
    import kmedoids
    from sklearn.metrics import euclidean_distances

    start = time.perf_counter()
    result = kmedoids.fasterpam(euclidean_distances(points.astype("f4")), int(k), random_state=0)
    return {"seconds": time.perf_counter() - start, "loss": float(result.loss)}


def scikit_learn(points: Points, quantile: float) -> dict[str, Any]:
    from scipy.spatial.distance import pdist
    from sklearn.cluster import AffinityPropagation

    preference = np.quantile(-pdist(points, "sqeuclidean"), quantile)
    method = AffinityPropagation(
        damping=0.9, max_iter=1000, convergence_iter=100, preference=preference, random_state=0
    )
    start = time.perf_counter()
    method.fit(points)
    return {
        "iteration_ms": 1000 * (time.perf_counter() - start) / method.n_iter_,
        "iterations": method.n_iter_,
        "clusters": len(method.cluster_centers_indices_),
    }


PEERS = {"kmedoids": fasterpam, "affinity": scikit_learn}


def cases(data: Path, on_gpu: bool) -> Iterator[Case]:
    random = np.random.default_rng(0)

    def table(name: str, columns: range) -> Points:
        return np.loadtxt(data / name, delimiter=",", skiprows=1, usecols=columns)

    kdd = table("reference/kddcup99_20k.csv.gz", range(41))
    kdd = (kdd - kdd.min(axis=0)) / np.maximum(np.ptp(kdd, axis=0), 1e-300)
    distinct = kdd + random.normal(0, 0.01, kdd.shape)
    quakes = random.permutation(table("vector/earthquakes_1965_2016.csv", range(1, 3)))

    yield "KDD with noise", distinct, "swaps", 5
    yield "KDD", kdd, "kmedoids", 5
    yield "KDD with noise", distinct, "kmedoids", 5
    for count in (3736, 20_000):
        yield "earthquakes", quakes[:count], "affinity", 0.5
        yield "normal", random.normal(size=(count, 10)), "affinity", 0.5
    if on_gpu:
        yield "uniform", random.random((100_000, 2)), "affinity", 0.5
        yield "normal", random.normal(size=(100_000, 10)), "affinity", 0.5
        yield "uniform", random.random((1_000_000, 10)), "kmedoids", 16
        means = random.normal(0, 2, (40, 10))[random.integers(0, 40, 1_000_000)]
        yield "40 clouds", means + random.normal(size=means.shape), "kmedoids", 16


def report(label: str, command: list[str]) -> None:
    # GNU time is small. A child of this process would inherit its peak memory.
    peak = ["/usr/bin/time", "--format=%M"] if Path("/usr/bin/time").exists() else []
    done = subprocess.run([*peak, *command], capture_output=True, text=True, check=True)
    memory = f" {int(done.stderr.split()[-1]) * 1024 / 1e6:.0f} MB" if peak else ""
    print(f"  {label:10} {done.stdout.strip()}{memory}", flush=True)


def run_peer(file: str, bands: str, work: str, number: str) -> None:
    print(json.dumps(PEERS[work](np.fromfile(file).reshape(-1, int(bands)), float(number))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of third-party test data")
    parser.add_argument("--program", default="build/release/bin/pairwise_bench")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    parser.add_argument("--peer", action="store_true")
    args = parser.parse_args()

    with tempfile.NamedTemporaryFile() as file:
        for name, points, work, number in cases(args.data, args.device == "cuda"):
            count, bands = points.shape
            print(f"{work} {number}: {name}, {count} x {bands}")
            points.tofile(file.name)
            own = [file.name, str(bands)]
            report("geocluster", [args.program, *own, args.device, work, str(number)])
            # scikit-learn would take 16 GB and ten minutes for 20,000 points.
            if args.peer and (work == "kmedoids" or (work == "affinity" and count < 5000)):
                report("peer", [sys.executable, __file__, "--as-peer", *own, work, str(number)])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--as-peer"]:
        run_peer(*sys.argv[2:])
    else:
        main()
