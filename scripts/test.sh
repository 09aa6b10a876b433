#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install_packages.sh python3-pytest python3-qgis python3-rasterio qgis
scripts/build.sh
ctest --preset release --parallel "$(nproc)" "$@"
