"""Cut a ten-band raster into band files at 10 and 20 m. Time their map beside their decoding."""

import argparse
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from file_to_file import Command, print_race, race

BANDS = ["B02", "B03", "B04", "B05", "B06", "B07", "B08", "B8A", "B11", "B12"]
FINE_BANDS = {"B02", "B03", "B04", "B08"}

# Creation options, and the side of a block at 10 and at 20 m: as in a Level-2A product, and as in
# its cloud-optimised copies.
FORMATS = {
    "jp2": (["REVERSIBLE=YES", "QUALITY=100"], 1024, 640),
    "tif": (["TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=2"], 1024, 512),
}


def cut_band(raster: str, folder: Path, extension: str, band: str) -> Path:
    options, fine_block, coarse_block = FORMATS[extension]
    fine = band in FINE_BANDS
    block, size = (fine_block, "100%") if fine else (coarse_block, "50%")
    file = folder / f"T30SXH_20190917T105029_{band}_{10 if fine else 20}m.{extension}"
    command: Command = ["gdal_translate", "-q", "-b", str(BANDS.index(band) + 1)]
    command += ["-outsize", size, size, "-r", "average"]
    for option in [*options, f"BLOCKXSIZE={block}", f"BLOCKYSIZE={block}"]:
        command += ["-co", option]
    subprocess.run([*command, raster, file], check=True)
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raster")
    parser.add_argument("--bin", type=Path, default="build/release/bin")
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    for extension in args.formats:
        with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
            folder = Path(name)
            files = list(pool.map(partial(cut_band, args.raster, folder, extension), BANDS))
            classify: Command = [args.bin / "geocluster", "classify", "-q", "--overwrite"]
            commands: dict[str, Command] = {
                "decoding": [args.bin / "decode_bench", *files],
                "classify": [*classify, "-k", "16", *files, folder / "classes.tif"],
            }
            print(f"{args.raster} as .{extension} files")
            print_race(race(commands, args.rounds))


if __name__ == "__main__":
    main()
