#!/usr/bin/env bash
# Checks all code. Needs clang 22, ShellCheck, and the tools in .ci/requirements.txt.
set -euo pipefail
cd "$(dirname "$0")/.."
build=build/lint

files() { git ls-files --cached --others --exclude-standard "$@"; }

files '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs clang-format --dry-run --Werror
files '*.sh' .ci/run | xargs shellcheck
ruff format --check
ruff check
mypy

# clang-tidy needs headers that clang has precompiled, from the C++ library of the GCC in use.
cmake --preset release -B $build --log-level=WARNING -D CMAKE_CXX_COMPILER=clang++-22 \
  -D CMAKE_CXX_FLAGS=--gcc-install-dir="$(dirname "$(c++ -print-libgcc-file-name)")"
ninja -C $build -t targets all | sed -n 's/\(.*\.pch\):.*/\1/p' | xargs ninja -C $build

toolkit=$(sed -n 's|^CUDAToolkit_BIN_DIR:PATH=\(.*\)/bin$|\1|p' "$build/CMakeCache.txt")
if [[ -n $toolkit ]]; then
  # The compilation database holds nvcc's flags, which clang does not take.
  files '*.cu' | xargs -P "$(nproc)" -I '{}' clang-tidy-22 --quiet '{}' -- -std=c++20 \
    --cuda-path="$toolkit" --cuda-gpu-arch=sm_90 -Wno-unknown-cuda-version \
    -isystem "$toolkit/include/cccl" -I "$build/core/include" -I "$build/cuda/include"
  sources=('*.cpp')
else
  echo "No CUDA Toolkit, so clang-tidy leaves out cuda/" >&2
  sources=('*.cpp' ':!cuda/' ':!*_gpu.cpp')
fi
files "${sources[@]}" ':!examples/' | xargs -P "$(nproc)" -n 1 clang-tidy-22 --quiet -p $build
# The examples are a project of their own.
files "${sources[@]}" | grep '^examples/' | xargs -P "$(nproc)" -I '{}' clang-tidy-22 --quiet '{}' \
  -- -std=c++20 -I library/include -isystem "$toolkit/include"
