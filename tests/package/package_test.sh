#!/usr/bin/env bash
# package_test.sh moved|debian BUILD_DIR, package_test.sh fetched GIT_URL, or package_test.sh configured CHECKOUT
# Gets isogrid as a user would, and builds and runs a project outside the checkout with it. If CUDACXX names
# nvcc, `moved` and `fetched` also have that compile a part of the project.
set -euo pipefail
way=$1 origin=$2
cmake=${CMAKE:-cmake}
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
older_standard=(-DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_STANDARD_REQUIRED=ON)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$here/consumer" .

fail() {
  echo "$1" >&2
  exit 1
}

# expect TEXT COMMAND...
expect() {
  diff <(echo "$1") <("${@:2}" || echo "exit status $?") || fail "${*:2} printed something else."
}

build_and_run() {
  "$cmake" -S consumer -B build "$@"
  "$cmake" --build build
  local from_host_file="host file: auto cpu emulator"
  expect "$from_host_file" build/app

  expect 63 build/reverse with-barrier
  if build/reverse >log 2>&1; then fail "isogrid-cc --check missed the race."; fi
  grep 'shared-race.*reverse.cu:' log || fail "$(cat log)"

  if [[ -e build/host_first ]]; then
    expect "$from_host_file"$'\nnvcc file: auto cpu emulator cuda' build/host_first
    expect "$from_host_file"$'\nnvcc file: auto cpu emulator cuda' build/nvcc_first
  fi
}

# use_package PREFIX [OPTION...]
use_package() {
  if grep -rIF -e "${here%/tests/package}/" -e "$origin/" -e "$scratch/installed" "$1"; then
    fail "The package remembers where it was built or installed."
  fi
  # Every copy of NVIDIA's runtime has this name in it. Our stand-ins for its files are links or tiny.
  if find "$1" -name 'libisogrid.*' -type f -exec grep -lF cudaErrorInsufficientDriver {} + | grep . ||
    find "$1" -name 'libcudart*' -type f -size +64k | grep .; then
    fail "The package holds NVIDIA's runtime."
  fi
  build_and_run -DCMAKE_PREFIX_PATH="$1" "${@:2}"
  grep -F "isogrid_DIR:PATH=$1" build/CMakeCache.txt || fail "CMake found another isogrid."
}

# Left to itself, nvcc turns these into empty kernels without a word.
expect_nvcc_to_refuse() {
  local mistake
  for mistake in unmarked_operation calls_host_function; do
    if "$cmake" --build build --target "$mistake" >log 2>&1; then fail "nvcc accepted $mistake."; fi
    grep -E 'error.*(calling a __host__ function|isogrid:)' log || fail "$(cat log)"
  done
}

expect_the_library_alone() {
  local part
  [[ -d build/_deps/isogrid-build/src ]] || fail "FetchContent does not build the library."
  for part in tests examples bench; do
    [[ ! -e build/_deps/isogrid-build/$part ]] || fail "FetchContent builds the folder $part."
  done
}

# A project with standards of its own and no CUDA files, on a machine with a GPU that nvcc cannot compile for.
expect_cuda_to_suit_any_parent() {
  mkdir old-gpu
  printf '#!/bin/sh\necho 8.6; echo 6.1\n' >old-gpu/nvidia-smi
  chmod +x old-gpu/nvidia-smi
  PATH=$scratch/old-gpu:$PATH "$cmake" -S consumer -B parent -G Ninja -Disogrid_url="$origin" -Disogrid_commit=HEAD \
    -DFETCHCONTENT_SOURCE_DIR_ISOGRID="$origin" "${older_standard[@]}" -DCMAKE_CUDA_STANDARD=17
  grep -x CMAKE_CUDA_ARCHITECTURES:STRING=75 parent/CMakeCache.txt || fail "It compiles for a GPU that is too old."
  expect -std=c++20 grep -o -- '-std=[^ ]*' <(ninja -C parent -t commands isogrid | grep -- '-c [^ ]*fill\.cpp')
}

case $way in
  moved)
    "$cmake" --install "$origin" --prefix "$scratch/installed" >/dev/null
    mv installed "moved préfix"
    use_package "$scratch/moved préfix" "${older_standard[@]}" ${CUDACXX:+-DWITH_NVCC=ON}
    [[ -z ${CUDACXX:-} ]] || expect_nvcc_to_refuse
    ;;
  debian)
    "${CPACK:-cpack}" --config "$origin/CPackConfig.cmake" -B "$scratch"
    dpkg-deb --field isogrid_*.deb Depends | grep 'libtbb-dev.*libc6' || fail "The package lacks dependencies."
    dpkg-deb --extract isogrid_*.deb root
    use_package "$scratch/root/usr" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
    ;;
  fetched)
    # The first time, the project itself knows nothing of CUDA.
    build_and_run -Disogrid_url="$origin" -Disogrid_commit=HEAD -DBUILD_SHARED_LIBS=OFF
    build_and_run -DBUILD_SHARED_LIBS=ON ${CUDACXX:+-DWITH_NVCC=ON}
    ldd build/app | grep -F libisogrid.so || fail "The library is not shared."
    expect_the_library_alone
    ;;
  configured)
    # FetchContent as far as it goes with no build of the library. The checkout stands in for the clone.
    [[ -z ${CUDACXX:-} ]] || expect_cuda_to_suit_any_parent

    printf '#!/bin/sh\necho "Cuda compilation tools, release 12.0, V12.0.140"\n' >nvcc
    chmod +x nvcc
    export CUDACXX=$scratch/nvcc
    "$cmake" -S consumer -B build -G "Ninja Multi-Config" -Disogrid_url="$origin" -Disogrid_commit=HEAD \
      -DFETCHCONTENT_SOURCE_DIR_ISOGRID="$origin"
    expect_the_library_alone
    grep ISOGRID_CUDA:BOOL=OFF build/CMakeCache.txt || fail "An nvcc that is too old is used."

    "$cmake" --install build --prefix installed
    [[ ! -e installed ]] || fail "The project installs isogrid."
    for part in bin/isogrid-cc lib/isogrid/cuda/lib/libisogrid_{cudart,checker}.so; do
      ninja -C build -t query "_deps/isogrid-build/$part" >/dev/null || fail "$part is not in its place."
    done

    if "$cmake" build -DISOGRID_CUDA=ON >log 2>&1; then fail "An nvcc that is too old is accepted."; fi
    tr -s ' \n' ' ' <log | grep 'CUDA 12.0, and isogrid needs 12.4' || fail "$(cat log)"
    ;;
  *) fail "There is no way '$way' to get isogrid." ;;
esac
