"""What is installed works away from the checkout and the build."""

import gzip
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def prefix(run, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", build, "--prefix", folder)
    return folder


@pytest.fixture
def sample(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(scene, tmp_path)).name


def with_driver(prefix):
    (driver,) = prefix.glob("**/gdal_GEOCLUSTER.so")
    return os.environ | {"GDAL_DRIVER_PATH": str(driver.parent)}


def expect_one_map(run, prefix, sample):
    environment = with_driver(prefix)
    run(prefix / "bin" / "geocluster", "classify", "-k", 5, sample, "command.tif")
    run("gdal_translate", "-oo", "K=5", f"GEOCLUSTER:{sample}", "copy.tif", env=environment)
    run("gdalbuildvrt", "-oo", "K=5", "map.vrt", f"GEOCLUSTER:{sample}", env=environment)
    run("gdalwarp", "-oo", "K=5", f"GEOCLUSTER:{sample}", "warped.tif", env=environment)
    Path("map.geocluster").write_text(json.dumps({"input": sample, "k": 5}))
    reports = [
        run("gdalinfo", "-checksum", name, env=environment)
        for name in ("command.tif", "copy.tif", "map.vrt", "warped.tif", "map.geocluster")
    ]
    assert len({re.search(r"Checksum=\d+", report)[0] for report in reports}) == 1
    assert all("Palette" in report and "NoData Value=0" in report for report in reports)
    assert all("5: Class 5" in reports[copy] for copy in (1, -1))


def test_the_program_and_the_driver_give_one_map(run, prefix, sample):
    expect_one_map(run, prefix, sample)


def test_other_programs_load_neither_the_engine_nor_cuda(run, prefix, sample, tmp_path):
    tracing = {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(tmp_path / "loaded")}
    assert "GTiff" in run("gdalinfo", sample, env=with_driver(prefix) | tracing)
    assert 'name="SEED"' in run(
        "gdalinfo", "--format", "GEOCLUSTER", env=with_driver(prefix) | tracing
    )
    loaded = "".join(file.read_text() for file in tmp_path.glob("loaded.*"))
    assert "gdal_GEOCLUSTER.so" in loaded
    assert not re.search("geocluster_engine|libcuda", loaded)


def test_rasterio_reads_it_and_exits_with_it_open(run, prefix, sample):
    rasterio = pytest.importorskip("rasterio")
    if Path(rasterio.__file__).parent.with_name("rasterio.libs").exists():
        pytest.skip("a wheel of rasterio has a GDAL of its own")
    run(
        prefix / "bin" / "geocluster",
        "classify",
        "-k",
        5,
        sample,
        "map.tif",
        "--save-model",
        "model.json",
    )
    script = f"""
import ctypes, os, rasterio
ours = rasterio.open("GEOCLUSTER:{sample}", MODEL="model.json")
expected = rasterio.open("map.tif")
os.chdir("/")
print((ours.read(1) == expected.read(1)).all())
print(ours.colormap(1)[5] == expected.colormap(1)[5], ours.crs == expected.crs)
ctypes.pythonapi.Py_IncRef(ctypes.py_object(ours))
"""
    assert run(sys.executable, "-c", script, env=with_driver(prefix)) == "True\nTrue True\n"


def test_the_example_builds_against_the_library(run, prefix, tmp_path):
    example = prefix / "share/doc/geocluster/examples/cluster_samples"
    run("cmake", "-G", "Ninja", "-S", example, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "from_host") == "1: 3 samples around 4, 2\n2: 2 samples around 5, 45\n"


def test_the_man_page_has_every_option(run, prefix):
    page = gzip.decompress((prefix / "share/man/man1/geocluster.1.gz").read_bytes()).decode()
    usage = json.loads(run(prefix / "bin" / "geocluster", "--json-usage"))
    names = {
        own["name"] for command in usage["sub_algorithms"] for own in command["input_arguments"]
    }
    assert names <= set(re.findall(r"\\fB--?([a-z-]+)", page.replace("\\-", "-")))


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("cl", "classify"),
        ("classify --metr", "--metric"),
        ("refine --metr", ""),
        ("features --method k", "kmeans kmedoids"),
        ("classify --device = cu", "cuda"),
        ("classify sce", ""),
    ],
)
def test_completion(words, offered, run, prefix):
    script = f"""source {prefix}/share/bash-completion/completions/geocluster
    COMP_WORDS=(geocluster {words}) COMP_CWORD={len(words.split())}
    _geocluster; echo "${{COMPREPLY[*]}}" """
    assert run("bash", "-c", script).strip() == offered


def test_a_system_wide_installation_links_the_driver_where_gdal_looks(run, build, tmp_path):
    run(
        "cmake",
        "--install",
        build,
        "--prefix",
        "/usr/local",
        env=os.environ | {"DESTDIR": str(tmp_path)},
    )
    (link,) = (file for file in tmp_path.glob("**/gdal_*.so") if file.is_symlink())
    assert list(Path("/", link.relative_to(tmp_path)).parent.parent.glob("libgdal.so*"))
    assert (tmp_path / link.readlink().relative_to("/")).is_file()


def test_the_debian_package(run, build, sample, tmp_path):
    if not shutil.which("dpkg-shlibdeps") or not re.search(
        " => (/usr)?/lib/.*libgdal", run("ldd", build / "bin/geocluster")
    ):
        pytest.skip("it is not built from Debian's packages")
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("geocluster_*.deb")
    assert re.search(r"libgdal\d+", run("dpkg-deb", "--field", package, "Depends"))
    run("dpkg-deb", "--extract", package, "root")
    (driver,) = Path("root").glob("**/gdal_GEOCLUSTER.so")
    assert Path("/", driver.parent.relative_to("root"), "drivers.ini").exists()
    assert Path("root/usr/share/qgis/python/plugins/geocluster/metadata.txt").exists()
    # Debian's C++ library is older than the compiler's.
    assert "libstdc++" not in run(
        "readelf", "--dynamic", "root/usr/bin/geocluster", *driver.parent.iterdir()
    )
    expect_one_map(run, tmp_path / "root/usr", sample)
