#!/usr/bin/env bash
# Installs the libraries that are missing, and builds into build/release with the GCC and CMake on
# the PATH. Arguments go to `cmake --build`.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install_packages.sh ninja-build dpkg-dev file python3 gdal-bin libgdal-dev libhwy-dev \
  libtbb-dev libtiff-dev libopencv-imgproc-dev libcli11-dev libfmt-dev nlohmann-json3-dev \
  libproj-dev libgtest-dev libgmock-dev
cmake --preset release
cmake --build --preset release --parallel "$(nproc)" "$@"
