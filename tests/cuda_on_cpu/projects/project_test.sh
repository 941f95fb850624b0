#!/usr/bin/env bash
# project_test.sh PROJECT GENERATOR BUILD_DIR
# Builds and tests one of these projects through the installed toolchain file, beside a decoy of a real toolkit.
set -euo pipefail
project=$1 generator=$2 build_dir=$3
cmake=${CMAKE:-cmake}
projects=$(dirname "$(realpath "${BASH_SOURCE[0]}")")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect PATTERN: the last command printed it.
expect() { grep -qE -- "$1" log || { cat log; echo "Expected: $1"; exit 1; } >&2; }
succeed() { "$@" >log 2>&1 || { cat log; echo "Failed: $*"; exit 1; } >&2; }
fail() { ! "$@" >log 2>&1 || { cat log; echo "Should have failed: $*"; exit 1; } >&2; }

succeed "$cmake" --install "$build_dir" --prefix installed
mv installed "moved préfix"

# Any use of the decoy breaks the build.
mkdir -p decoy/{bin,include/crt,lib64}
printf '#!/bin/sh\nexit 1\n' >decoy/bin/nvcc
chmod +x decoy/bin/nvcc
echo '#error "the decoy"' | tee decoy/include/{cuda_runtime.h,device_functions.h,cublas_v2.h,crt/host_defines.h} \
  decoy/lib64/lib{cudart.so,cudart_static.a,cufft.so,curand.so} >/dev/null
ln -s lib64 decoy/lib
export PATH=$scratch/decoy/bin:$PATH CUDACXX=$scratch/decoy/bin/nvcc
export CUDA_PATH=$scratch/decoy CUDAToolkit_ROOT=$scratch/decoy CMAKE_PREFIX_PATH=$scratch/decoy

options=()
case $project in
  googletest) options=(-DISOGRID_CHECK=ON) ;;
  find_cuda) options=(-DISOGRID_LOCK_STEP=ON) ;;
esac
succeed "$cmake" -S "$projects/$project" -B build -G "$generator" "${options[@]}" \
  --toolchain "$scratch/moved préfix/share/isogrid/toolchain.cmake"
case $project in
  optional) expect 'isogrid lacks these libraries of the target program: cufft' ;;
  find_cuda) expect 'isogrid lacks these libraries of the target program: cusparse' ;;
esac
succeed "$cmake" --build build
ctest=("${cmake%cmake}ctest" --test-dir build --output-on-failure --no-tests=error)
succeed "${ctest[@]}" -E Faulty

if [[ $project == googletest ]]; then
  fail "${ctest[@]}" -R Faulty
  expect '2 tests failed out of 2'
  # In one process too, each report fails its own test and no other.
  fail build/tests --gtest_output=xml:results.xml
  expect 'PASSED  \] 2 tests'
  succeed tr -d '\n' <results.xml
  expect 'name="Race"[^>]*> *<failure message="[^"]*global-race[^"]*kernels.cu:[0-9]+'
  expect 'name="HostRead"[^>]*> *<failure message="[^"]*host-access[^"]*tests.cpp:[0-9]+'
fi

if [[ $project == optional ]]; then
  fail "$cmake" --build build --target calls_cufft
  expect 'does not support cuFFT'
fi
