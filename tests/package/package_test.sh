#!/usr/bin/env bash
# package_test.sh host|nvcc SOURCE_DIR BUILD_DIR
# Installs the package, moves it, and builds and runs a project outside the checkout against it.
set -euo pipefail
compiler=$1 source_dir=$2 build_dir=$3
cmake=${CMAKE:-cmake}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "$1" >&2
  exit 1
}

prefix="$scratch/moved préfix"
"$cmake" --install "$build_dir" --prefix "$scratch/installed" >/dev/null
mv installed "$prefix"
if grep -rIF -e "$source_dir/" -e "$build_dir/" -e "$scratch/installed" "$prefix"; then
  fail "The package remembers where it was built or installed."
fi

cp -r "$source_dir/tests/package/consumer" .
if [[ $compiler == nvcc ]]; then
  options=(-DWITH_NVCC=ON)
else
  options=(-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON)
fi
"$cmake" -S consumer -B build -DCMAKE_PREFIX_PATH="$prefix" "${options[@]}"
grep -F "isogrid_DIR:PATH=$prefix" build/CMakeCache.txt || fail "CMake found another isogrid."
"$cmake" --build build
build/consumer

# Left to itself, nvcc turns these into empty kernels without a word.
if [[ $compiler == nvcc ]]; then
  for mistake in unmarked_operation calls_host_function; do
    if "$cmake" --build build --target "$mistake" >log 2>&1; then fail "nvcc accepted $mistake."; fi
    grep -E 'error.*(calling a __host__ function|isogrid:)' log || fail "$(cat log)"
  done
fi
