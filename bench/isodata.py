"""Time ISODATA file to file beside SAGA's, and compare its squared error with that of k-means."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from file_to_file import Command, print_race, race


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raster")
    parser.add_argument("--program", default="build/release/bin/geocluster")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        classify: Command = [args.program, "classify", "-q", "--overwrite", args.raster]
        classify += [folder / "classes.tif", "--report", folder / "report.json"]

        def report(*options: str) -> dict[str, Any]:
            subprocess.run([*classify, *options], check=True)
            return dict(json.loads((folder / "report.json").read_text()))

        # SAGA's defaults allow 16 classes too.
        options = ["--method", "isodata", "-k", "16"]
        saga: Command = ["saga_cmd", "--flags=s", "imagery_isocluster", "0"]
        saga += ["-FEATURES", args.raster, "-CLUSTER", folder / "saga.tif"]
        print_race(race({"geocluster": [*classify, *options], "SAGA": saga}, args.rounds))

        isodata = report(*options)
        classes = len(isodata["classes"])
        excess = isodata["objective"] / report("-k", str(classes))["objective"] - 1
        print(f"  {classes} classes; squared error {excess:+.2%} against k-means")


if __name__ == "__main__":
    main()
