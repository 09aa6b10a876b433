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
cmake --preset release -B $build --log-level=WARNING -D GEOCLUSTER_LINT=ON \
  -D CMAKE_CXX_COMPILER=clang++-22 \
  -D CMAKE_CXX_FLAGS=--gcc-install-dir="$(dirname "$(c++ -print-libgcc-file-name)")"
ninja -C $build -t targets all | sed -n 's/\(.*\.pch\):.*/\1/p' | xargs ninja -C $build

tidy() { xargs -P "$(nproc)" -I '{}' clang-tidy-22 --quiet '{}' "$@"; }

# The units that hold a whole folder go first, so that no long one is left for the end.
sed -n 's/^ *"file": "\(.*\)",$/\1/p' $build/compile_commands.json >$build/units
{
  grep UnifiedSource $build/units
  grep '\.cpp$' $build/units | grep -v "/$build/"
} | tidy -p $build

# The database lacks the others, and has nvcc's flags for the kernels, which clang does not take.
others=('examples/*.cpp' cuda/without_cuda.cpp)
parts=(-I "$build/core/include" -I "$build/cuda/include")
toolkit=$(sed -n 's|^CUDAToolkit_BIN_DIR:PATH=\(.*\)/bin$|\1|p' "$build/CMakeCache.txt")
if [[ -n $toolkit ]]; then
  files '*.cu' | tidy -- -std=c++20 \
    --cuda-path="$toolkit" --cuda-gpu-arch=sm_90 -Wno-unknown-cuda-version \
    -isystem "$toolkit/include/cccl" "${parts[@]}"
else
  echo "No CUDA Toolkit, so clang-tidy leaves out what needs it" >&2
  others+=(':!*_gpu.cpp')
fi
files "${others[@]}" | tidy -- -std=c++20 "${parts[@]}" -I library/include -isystem "$toolkit/include"
