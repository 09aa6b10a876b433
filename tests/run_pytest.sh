#!/usr/bin/env bash
# Usage: run_pytest.sh MODULES ARGUMENT...
# Runs pytest in the first Python on the PATH that has those modules, since QGIS's come from
# its own packages and not from pip. If none has, ctest counts the tests as skipped.
set -euo pipefail
modules=$1
shift

pythons=$(type -ap python3)
# Any other would mix its GDAL with the environment's.
[[ -z ${CONDA_PREFIX:-} ]] || pythons=$CONDA_PREFIX/bin/python3

for python in $pythons; do
  if "$python" -c "import $modules" 2>/dev/null; then
    exec "$python" -B -m pytest -p no:cacheprovider "$@"
  fi
done
echo "No python3 has $modules" >&2
exit 77
