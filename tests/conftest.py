import subprocess
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--build", type=Path, default=Path("build/release"), help="the build's folder")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def build(request):
    return request.config.getoption("--build").resolve()


@pytest.fixture(scope="session")
def scene(root):
    return str(root / "sample_rasters" / "landsat7_olinda.tif")


@pytest.fixture(scope="session")
def run():
    """Returns what a command prints, and fails the test if the command fails."""

    def output_of(*words, **how):
        done = subprocess.run(
            list(map(str, words)), capture_output=True, text=True, timeout=300, **how
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return output_of
