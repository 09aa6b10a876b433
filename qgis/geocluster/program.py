"""Finds the geocluster program, and runs it."""

import functools
import os
import re
import select
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsApplication, QgsProcessingException, QgsProcessingFeedback

from .usage import VERSION

# The name of the provider's setting, and of the variable that stands in for it.
SETTING = "GEOCLUSTER_PROGRAM"
WHERE_SET = "Settings > Options > Processing > Providers > geocluster > Program"
REMEDY = (
    f"Install geocluster {VERSION}, and give its path under {WHERE_SET}, "
    f"or in the environment variable {SETTING}."
)
# A desktop session's PATH may lack these.
USUAL_FOLDERS = ["~/.local/bin", "/usr/local/bin"]
FOLDERS_OF_GDAL = {"GDAL_DATA", "GDAL_DRIVER_PATH", "PROJ_DATA", "PROJ_LIB"}
POLL_SECONDS = 0.05
METER_STEP = 2.5  # Percent, for each dot of GDAL's meter.


def locate() -> str:
    for named, source in (
        (ProcessingConfig.getSetting(SETTING), WHERE_SET),
        (os.environ.get(SETTING), f"the environment variable {SETTING}"),
    ):
        if not named:
            continue
        if found := shutil.which(Path(named).expanduser()):
            return str(found)
        raise QgsProcessingException(
            f"There is no program at {named}, which {source} names. {REMEDY}"
        )
    usual = [str(Path(folder).expanduser()) for folder in USUAL_FOLDERS]
    folders = list(dict.fromkeys(os.get_exec_path() + usual))
    if found := shutil.which("geocluster", path=os.pathsep.join(folders)):
        return found
    raise QgsProcessingException(
        f"The geocluster program is in none of {', '.join(folders)}. {REMEDY}"
    )


def environment_for(program: str) -> dict[str, str]:
    """A QGIS from conda or the like names the folders of its own GDAL, which suit no other."""
    prefix = Path(QgsApplication.prefixPath()).resolve()
    if Path(program).resolve().is_relative_to(prefix):
        return dict(os.environ)
    return {
        name: value
        for name, value in os.environ.items()
        if not (name in FOLDERS_OF_GDAL and Path(value).is_relative_to(prefix))
    }


@functools.cache
def require_version(program: str, _modified: int) -> None:
    try:
        answer = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment_for(program),
            timeout=60,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise QgsProcessingException(f"{program} does not run: {error}. {REMEDY}") from error
    said = (answer.stdout or answer.stderr).decode(errors="replace").strip().partition("\n")[0]
    if said.split()[:2] != ["geocluster", VERSION]:
        raise QgsProcessingException(
            f'This plugin is for geocluster {VERSION}, but {program} says "{said}". {REMEDY}'
        )


def find() -> str:
    program = locate()
    require_version(program, Path(program).stat().st_mtime_ns)
    return program


def follow(process: subprocess.Popen[bytes], feedback: QgsProcessingFeedback) -> bytes:
    """Moves the progress bar until the program ends. Returns what it printed after its meter."""
    assert process.stdout is not None
    printed = b""
    while True:
        if feedback.isCanceled():
            process.terminate()  # It removes what it has begun to write.
        if select.select([process.stdout], [], [], POLL_SECONDS)[0]:
            if not (more := os.read(process.stdout.fileno(), 1 << 16)):
                return printed.partition(b"\n")[2]
            printed += more
            if ticks := re.findall(rb"(\d+)(\.+| - done)", printed.partition(b"\n")[0]):
                tens, dots = ticks[-1]
                feedback.setProgress(int(tens) + METER_STEP * dots.count(b"."))


def run(words: list[str], feedback: QgsProcessingFeedback) -> None:
    feedback.pushCommandInfo(shlex.join(words))
    with tempfile.TemporaryFile() as errors:
        # GDAL takes names in UTF-8, whatever the locale.
        encoded = [word.encode(errors="surrogateescape") for word in words]
        with subprocess.Popen(
            encoded,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=environment_for(words[0]),
        ) as process:
            summary = follow(process, feedback)
        errors.seek(0)
        messages = errors.read().decode(errors="replace").strip()
    if process.returncode != 0:
        raise QgsProcessingException(
            messages or f"geocluster was ended by signal {-process.returncode}"
        )
    for note in messages.splitlines():
        feedback.pushWarning(note.removeprefix("geocluster: note: "))
    if summary:
        feedback.pushConsoleInfo(summary.decode(errors="replace"))
