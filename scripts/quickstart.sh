#!/usr/bin/env bash
# Installs what is missing, builds the program, and classifies a sample.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh --target geocluster
set -x
build/release/bin/geocluster classify -k 8 --overwrite \
  sample_rasters/landsat7_olinda.tif build/olinda_classes.tif
