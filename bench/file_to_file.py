"""Time whole processes that classify rasters, and measure their peak memory."""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

MEGABYTE = 1_000_000
TYPE_BYTES = {"Byte": 1, "Int8": 1, "Int16": 2, "UInt16": 2, "Int32": 4, "UInt32": 4, "Float32": 4}

Command = list[str | Path]
Result = TypeVar("Result")


@dataclass
class Run:
    seconds: float
    peak_bytes: int


def measure(command: Command) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(status, command)
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024)


def race(commands: dict[str, Command], rounds: int) -> dict[str, list[Run]]:
    """Run the commands in turn, so that drift touches all alike. A first round warms the cache."""
    runs = [{name: measure(line) for name, line in commands.items()} for _ in range(1 + rounds)]
    return {name: [round_[name] for round_ in runs[1:]] for name in commands}


def apart(function: Callable[..., Result], *arguments: object) -> Result:
    """Call it in another process, since a command's peak memory starts at that of this one."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def print_race(results: dict[str, list[Run]]) -> None:
    for name, runs in results.items():
        seconds = [run.seconds for run in runs]
        print(
            f"  {name:32} {statistics.median(seconds):6.2f} s"
            f" ({min(seconds):.2f} to {max(seconds):.2f})"
            f" {max(run.peak_bytes for run in runs) / MEGABYTE:6.0f} MB",
            flush=True,
        )


def describe(raster: str) -> str:
    info = json.loads(subprocess.check_output(["gdalinfo", "-json", raster]))
    pixels = info["size"][0] * info["size"][1]
    raw = pixels * sum(TYPE_BYTES.get(band["type"], 8) for band in info["bands"])
    allowed = raw + 2 * pixels + 150 * MEGABYTE
    return f"{raster}: raw samples + 2 bytes a pixel + 150 MB = {allowed / MEGABYTE:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rasters", nargs="+")
    parser.add_argument("--program", default="build/release/bin/geocluster")
    parser.add_argument("-k", default="16")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peer", action="store_true", help="also run sampling_script.py")
    parser.add_argument(
        "--also", action="append", default=[], help='options to try besides, as --also="--seed 1"'
    )
    args = parser.parse_args()

    for raster in args.rasters:
        with tempfile.TemporaryDirectory() as folder:
            job: Command = ["-k", args.k, raster, Path(folder) / "classes.tif"]
            ours: Command = [args.program, "classify", "-q", "--overwrite", *job]
            commands = {"defaults": ours} | {
                more: [*ours, *shlex.split(more)] for more in args.also
            }
            if args.peer:
                script = Path(__file__).with_name("sampling_script.py")
                commands["sampling script"] = [sys.executable, script, *job]
            results = race(commands, args.rounds)

        print(describe(raster))
        print_race(results)


if __name__ == "__main__":
    main()
