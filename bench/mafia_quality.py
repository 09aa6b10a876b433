"""Compare MAFIA's maps with k-means' by their mutual information with reference labels."""

import argparse
import tempfile
from pathlib import Path

import rasterio
from quality import as_one_raster, classify
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

# The image, its labels, the label that means none, and k.
SCENES = {
    "Indian Pines": ("hyperspectral/indian_pines.tif", "indian_pines_labels.tif", 0, 16),
    "Jasper Ridge": ("hyperspectral/jasper_ridge.tif", "jasper_ridge_labels.tif", 0, 4),
    "Spanish flood": ("raster/flood_spain/sentinel2_13band.tif", "water_labels.tif", -1, 8),
    "Zion": ("raster/landsat8_zion_b2345.tif", "landsat8_zion_nlcd2011.tif", 255, 8),
    "North Carolina": ("raster/landsat7_nc/lsat7_2000_??.tif", "strata.tif", -99999, 7),
}
SEEDS = 5


def compare(program: str, data: Path, name: str, scratch: Path) -> list[str]:
    """Return the cells of one scene's row."""
    pattern, labels_name, unlabelled, k = SCENES[name]
    files = sorted(data.glob(pattern))
    raster = as_one_raster(files, scratch)
    pixels, _ = classify(program, raster, ["-k", "1"], scratch)
    with (
        rasterio.open(scratch / "classes.tif") as valid,
        rasterio.open(files[0].with_name(labels_name)) as labels,
    ):
        truth = labels.read(1)[valid.read(1) > 0]
    known = truth != unlabelled
    peer = KMeans(k, n_init=10, random_state=0).fit_predict(pixels)
    baseline = normalized_mutual_info_score(truth[known], peer[known])

    cells = [name, str(k), f"{baseline:.3f}"]
    for options in ([], ["-k", str(k)]):
        scores = []
        for seed in range(SEEDS):
            mafia = ["--method", "mafia", "--seed", str(seed), *options]
            _, classes = classify(program, raster, mafia, scratch)
            scores.append(normalized_mutual_info_score(truth[known], classes[known]))
        cells.append(
            f"{scores[0]:.3f}, {scores[0] / baseline:.0%} "
            f"({min(scores) / baseline:.0%} to {max(scores) / baseline:.0%})"
        )
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of the test data")
    parser.add_argument("--program", default="build/release/bin/geocluster")
    args = parser.parse_args()

    print("| Scene | k | k-means | MAFIA, defaults | MAFIA, -k |\n|---|---|---|---|---|")
    for name in SCENES:
        with tempfile.TemporaryDirectory() as folder:
            cells = compare(args.program, args.data.resolve(), name, Path(folder))
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
